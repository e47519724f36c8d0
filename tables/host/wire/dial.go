package wire

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
)

// TokenVariable is the environment variable that holds the token.
const TokenVariable = "WEIR_TOKEN"

// Token gives the token in the environment, or "".
func Token() (string, error) {
	token := strings.TrimSpace(os.Getenv(TokenVariable))
	if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", errors.New(TokenVariable + " must be printable ASCII, as it goes in a header")
	}
	return token, nil
}

// Dial prepares a connection whose calls carry the token. It connects at the first call.
func Dial(address string) (*grpc.ClientConn, error) {
	dial, err := Dialer(address)
	if err != nil {
		return nil, err
	}
	return dial()
}

// Dialer checks the address and reads the token now, and gives the rest of Dial.
func Dialer(address string) (func() (*grpc.ClientConn, error), error) {
	u, err := url.Parse(address)
	if err != nil || !isHostAndPort(u) {
		u = new(url.URL) // and the error does not repeat what may hold a token
	}
	security := insecure.NewCredentials()
	switch host := u.Hostname(); u.Scheme {
	case "grpc+tls":
		security = credentials.NewTLS(nil)
	case "grpc", "grpc+tcp":
		if host != "localhost" && !net.ParseIP(host).IsLoopback() {
			return nil, fmt.Errorf("%s is not a loopback address, so the token would go in the clear; use grpc+tls://%s", host, u.Host)
		}
	default:
		return nil, errors.New("the address must be grpc://HOST:PORT or grpc+tls://HOST:PORT")
	}
	token, err := Token()
	if err != nil {
		return nil, err
	}
	if token == "" {
		return nil, errors.New("set " + TokenVariable + " to the server's token")
	}
	retries := backoff.DefaultConfig
	retries.BaseDelay = 100 * time.Millisecond
	retries.MaxDelay = 2 * time.Second
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(security), grpc.WithPerRPCCredentials(bearer(token)),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessage)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retries, MinConnectTimeout: 5 * time.Second}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 15 * time.Second, Timeout: 15 * time.Second}),
	}
	return func() (*grpc.ClientConn, error) { return grpc.NewClient("passthrough:///"+u.Host, options...) }, nil
}

// isHostAndPort reports whether u has a port, and nothing besides its scheme and host.
func isHostAndPort(u *url.URL) bool {
	hasExtras := u.User != nil || u.RawQuery != "" || u.Fragment != "" || strings.Trim(u.Path, "/") != ""
	return u.Port() != "" && !hasExtras
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }

// Explain gives the error of a call to the server at address in a user's terms.
func Explain(address string, err error) error {
	s, ok := status.FromError(err)
	switch {
	case !ok || err == nil:
		return err
	case s.Code() == codes.Unauthenticated:
		return fmt.Errorf("%s refused the token in %s", address, TokenVariable)
	case s.Code() == codes.Unavailable:
		return fmt.Errorf("cannot reach %s: %s", address, s.Message())
	}
	return errors.New(s.Message())
}
