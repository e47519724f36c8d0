package flight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/codes"

	"github.com/weir/weir/session"
)

const evalAction = "eval"

func (*service) ListActions(_ *flight.Empty, stream flight.FlightService_ListActionsServer) error {
	return stream.Send(&flight.ActionType{Type: evalAction, Description: "Runs the Go code in the body, and returns its output"})
}

func (s *service) DoAction(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	switch {
	case action.Type != evalAction:
		return failure(codes.NotFound, fmt.Sprintf("there is no action %.80q; the only one is %q", action.Type, evalAction))
	case !utf8.Valid(action.Body):
		return failure(codes.InvalidArgument, "the code is not UTF-8")
	}
	ctx, interrupt := context.WithCancelCause(stream.Context())
	defer interrupt(nil)
	out := newOutbox(interrupt)
	client := s.config.Session.Admit(clientOf(ctx).User(), session.Outlets{
		Stdout:     out,
		Stderr:     out,
		Display:    s.config.Display(out),
		Data:       out,
		DataFormat: cmp.Or(s.config.DataFormat, "csv"),
		Notice:     func(message string) { fmt.Fprintln(out, message) },
	})
	result := make(chan error, 1)
	go func() {
		defer out.close()
		err := s.runScript(client.Context(ctx), string(action.Body))
		client.Leave()
		result <- err
	}()
	out.deliver(func(text []byte) error { return stream.Send(&flight.Result{Body: text}) })
	return finalStatus(stream.Context(), ctx, <-result)
}

// runScript runs code, and then the calls that it deferred. After an interrupt those are left to Leave.
func (s *service) runScript(ctx context.Context, code string) error {
	err := s.config.Session.Eval(ctx, evalAction, 1, code)
	if ctx.Err() != nil {
		return err
	}
	recovered, deferredErr := s.config.Session.RunDeferred(ctx, err != nil)
	if recovered {
		return deferredErr
	}
	return errors.Join(err, deferredErr)
}
