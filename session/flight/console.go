package flight

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/weir/weir/tables/host/wire"
)

// A console is a DoExchange whose descriptor is this command and a version. It
// carries a stream of bytes each way, in the messages' metadata.
const consoleCommand = "weir console "

// Consoles says how to answer weir --connect.
type Consoles struct {
	// Version names what the bytes mean. A client with another is refused.
	Version string
	// Attend talks to one client. It must return once ctx ends, even if a read of
	// conn is under way. A client that does not read ends ctx, and fails the writes.
	Attend func(ctx context.Context, user string, conn io.ReadWriter) error
}

func isConsole(d *flight.FlightDescriptor) bool {
	return d.GetType() == flight.DescriptorCMD && strings.HasPrefix(string(d.Cmd), consoleCommand)
}

func (s *service) console(d *flight.FlightDescriptor, stream flight.FlightService_DoExchangeServer) error {
	consoles := s.config.Consoles
	version := string(d.Cmd[len(consoleCommand):])
	if version != consoles.Version || consoles.Attend == nil {
		return failure(codes.FailedPrecondition, fmt.Sprintf(
			"the server's console protocol is %q and this client's is %.20q; use the same release of weir for both", consoles.Version, version))
	}
	ctx, end := context.WithCancelCause(stream.Context())
	defer end(nil)
	out := newOutbox(end)
	out.binary = true
	result := make(chan error, 1)
	go func() {
		defer out.close()
		result <- consoles.Attend(ctx, clientOf(ctx).User(), duplex{&metadataReader{from: stream}, out})
	}()
	out.deliver(func(b []byte) error { return stream.Send(&flight.FlightData{AppMetadata: b}) })
	return finalStatus(stream.Context(), ctx, <-result)
}

// OpenConsole starts a console on a server. It lasts as long as ctx, and a
// refusal comes as the error of the first read.
func OpenConsole(ctx context.Context, server grpc.ClientConnInterface, version string) (io.ReadWriter, error) {
	stream, err := flight.NewFlightServiceClient(server).DoExchange(ctx)
	if err != nil {
		return nil, err
	}
	// If this fails, Recv gives the reason.
	_ = stream.Send(&flight.FlightData{FlightDescriptor: &flight.FlightDescriptor{Type: flight.DescriptorCMD, Cmd: []byte(consoleCommand + version)}})
	return duplex{&metadataReader{from: stream}, metadataWriter{stream}}, nil
}

type duplex struct {
	io.Reader
	io.Writer
}

type metadataReader struct {
	from   flight.DataStreamReader
	unread []byte
}

func (r *metadataReader) Read(b []byte) (int, error) {
	for len(r.unread) == 0 {
		data, err := r.from.Recv()
		if err != nil {
			return 0, err
		}
		r.unread = data.AppMetadata
	}
	n := copy(b, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

type metadataWriter struct{ to flight.DataStreamWriter }

func (w metadataWriter) Write(b []byte) (n int, err error) {
	for n < len(b) {
		part := b[n:min(n+wire.MaxMessage/2, len(b))]
		if err := w.to.Send(&flight.FlightData{AppMetadata: part}); err != nil {
			return n, err
		}
		n += len(part)
	}
	return n, nil
}
