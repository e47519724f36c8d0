package connect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/host/secret"
)

var errSessionLost = errors.New("the session has expired or the cluster has restarted; call Spark again, and make the table anew")

// explain puts an error of gRPC's in the user's terms.
func (s *Session) explain(ctx context.Context, err error) error {
	failure, remote := status.FromError(err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case s.closed.Load():
		return errors.New("the session is closed")
	case !remote:
		return err
	}
	server := "the cluster at " + s.Address()
	message := s.hide(failure.Message())
	switch code := failure.Code(); {
	case code == codes.Unauthenticated && s.address.token == "":
		return errors.New(server + " wants a token; set SPARK_CONNECT_AUTHENTICATE_TOKEN")
	case code == codes.Unauthenticated:
		return errors.New(server + " refused the token")
	case code == codes.DeadlineExceeded:
		return errors.New(server + " does not answer")
	case code == codes.Unavailable:
		cause := transportNoise.ReplaceAllString(message, "")
		return fmt.Errorf("%s cannot be reached: %s", server, strings.TrimRight(cause, `"`))
	case code == codes.Unimplemented:
		return fmt.Errorf("%s is not a Spark Connect server of version 4", s.Address())
	case strings.HasPrefix(message, "[INVALID_HANDLE.SESSION_"):
		return errSessionLost
	}
	causes := s.causes(ctx, failure)
	return errors.New(summarize(append([]string{message}, causes...)))
}

// hide masks the token, and any other header that is long enough to be one.
func (s *Session) hide(message string) string {
	if s.address.token != "" {
		message = strings.ReplaceAll(message, s.address.token, secret.Mask)
	}
	for i := 1; i < len(s.address.headers); i += 2 {
		if value := s.address.headers[i]; len(value) >= 8 {
			message = strings.ReplaceAll(message, value, secret.Mask)
		}
	}
	return secret.Redact(message)
}

// causes gives the messages of a Java exception and its causes, outermost first, if the server kept them.
func (s *Session) causes(ctx context.Context, failure *status.Status) (chain []string) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	for _, detail := range failure.Details() {
		info, ok := detail.(*errdetails.ErrorInfo)
		if !ok || info.GetMetadata()["errorId"] == "" {
			continue
		}
		response, err := s.call(ctx, "FetchErrorDetails", object{"errorId": info.GetMetadata()["errorId"]})
		if err != nil {
			continue
		}
		for _, cause := range messages(get(response, "errors")) {
			chain = append(chain, s.hide(get(cause, "message").String()))
		}
	}
	return chain
}

var (
	transportNoise = lazyregexp.New(`^connection error: desc = "|transport: |Error while dialing: dial tcp \S+ (connect: )?`)
	raised         = lazyregexp.New(`(?s)\[USER_RAISED_EXCEPTION\] (.*?) SQLSTATE: P0001`)
	preamble       = lazyregexp.New(`^(Job aborted due to stage failure: .*?executor [^)]*\): )?([a-z]+\.[\w.$]+(Exception|Error): )?(\[[A-Z_.\d]+\] )?`)
	trailer        = lazyregexp.New(`(?s)\s*(SQLSTATE: \w{5}|\n\s*at |\n== |;\n|\n\n).*`)
)

// summarize gives the first and the last of a chain of messages, without codes, plans or stacks.
func summarize(chain []string) string {
	for _, message := range chain {
		if m := raised.FindStringSubmatch(message); m != nil {
			return m[1]
		}
	}
	outer := shorten(chain[0])
	inner := shorten(chain[len(chain)-1])
	if strings.Contains(outer, inner) {
		return outer
	}
	return outer + ": " + inner
}

func shorten(message string) string {
	const limit = 500
	message = strings.TrimSpace(message)
	message = preamble.ReplaceAllString(message, "")
	message = trailer.ReplaceAllString(message, "")
	message = strings.ReplaceAll(message, "\n", " ")
	message = strings.TrimSuffix(message, ".")
	if len(message) > limit {
		return strings.ToValidUTF8(message[:limit], "") + "…"
	}
	return message
}
