package flight

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/tables/host/secret"
	"github.com/weir/weir/tables/host/wire"
)

// asStatus gives err as a gRPC error with the same message.
func asStatus(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return status.FromContextError(ctx.Err()).Err()
	case errors.Is(err, wire.ErrRefused):
		return failure(codes.InvalidArgument, err.Error())
	}
	// Not status.Convert, since a script's error may wrap that of another server.
	return failure(codes.Unknown, err.Error())
}

// finalStatus is asStatus for a call that ran a script under the context script. If the
// server ended that while the call was alive, the status gives the cause.
func finalStatus(call, script context.Context, err error) error {
	if call.Err() == nil && script.Err() != nil {
		return failure(codes.Aborted, context.Cause(script).Error())
	}
	return asStatus(script, err)
}

// failure cuts the middle out of a long message. It travels in a header, where a
// byte may take three, and clients drop headers of over 8 KiB.
func failure(code codes.Code, message string) error {
	const half = 1250
	message = secret.Redact(message)
	if len(message) > 2*half {
		message = message[:half] + " … " + message[len(message)-half:]
	}
	return status.Error(code, strings.ToValidUTF8(message, "\uFFFD"))
}
