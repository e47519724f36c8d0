// Package flight serves a session over Arrow Flight. It serves the weir command
// alone, and may change in any release; the calls that it answers stay.
//
// Start with server.go. The calls are in tables.go, eval.go and console.go.
package flight

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"github.com/weir/weir/session"
	"github.com/weir/weir/tables/host/wire"
)

// An Endpoint says where to listen.
type Endpoint struct {
	Address           string // HOST:PORT
	CertFile, KeyFile string // both or neither
}

// Check refuses an endpoint at which the token could be overheard.
func (e Endpoint) Check() error {
	_, err := e.resolve()
	return err
}

func (e Endpoint) resolve() (*net.TCPAddr, error) {
	if (e.CertFile == "") != (e.KeyFile == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	address, err := net.ResolveTCPAddr("tcp", e.Address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--serve wants HOST:PORT, such as 127.0.0.1:10000: %w", err)
	case !address.IP.IsLoopback() && e.CertFile == "":
		return nil, fmt.Errorf("%s is not a loopback address, so it needs --tls-cert and --tls-key", e.Address)
	}
	return address, nil
}

// Config describes a server.
type Config struct {
	Endpoint
	Token   string
	Session *session.Session
	// Display gives what prints the tables of an eval to w.
	Display func(w io.Writer) session.Display
	// DataFormat is that of the path "-" in an eval; csv if empty.
	DataFormat string
	// Consoles answers weir --connect.
	Consoles Consoles
}

// A Server answers calls until Stop.
type Server struct {
	// URL is where clients reach it.
	URL string

	grpc    *grpc.Server
	stopped chan struct{}
}

// Start listens, and answers on goroutines of its own.
func Start(c Config) (*Server, error) {
	address, err := c.resolve()
	if err != nil {
		return nil, err
	}
	scheme := "grpc"
	options := []grpc.ServerOption{
		grpc.InTapHandle(requireToken(c.Token)),
		grpc.MaxRecvMsgSize(wire.MaxMessage),
		grpc.WaitForHandlers(true),
		grpc.ConnectionTimeout(handshakeTimeout),
		grpc.WriteBufferSize(writeBuffer),
		grpc.ForceServerCodecV2(wire.Codec()),
		// Pings find the clients that went without closing their connection.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 30 * time.Second, Timeout: 30 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	}
	if c.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		scheme = "grpc+tls"
		options = append(options, grpc.Creds(credentials.NewServerTLSFromCert(&certificate)))
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	s := &Server{URL: scheme + "://" + listener.Addr().String(), grpc: grpc.NewServer(options...), stopped: make(chan struct{})}
	flight.RegisterFlightServiceServer(s.grpc, &service{config: c})
	go func() {
		defer close(s.stopped)
		_ = s.grpc.Serve(listener) // it retries whatever can pass, so only Stop ends it
	}()
	return s, nil
}

// writeBuffer is large so that a snapshot takes few system calls.
const writeBuffer = 256 << 10

// handshakeTimeout also bounds how long a silent connection delays Stop.
const handshakeTimeout = 5 * time.Second

// Stop cancels every call, and returns when all have ended.
func (s *Server) Stop() {
	s.grpc.Stop()
	<-s.stopped
}
