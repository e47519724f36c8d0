package build

import "errors"

// Announced reports whether err is a live table's failure, just as Notice was given it or as Wait returned it.
func (e *Engine) Announced(err error) bool {
	return errors.Is(e.Graph.Failure(), err) || errors.As(err, new(awaitedFailure))
}

// An awaitedFailure is a live table's failure that has ended a Wait.
type awaitedFailure struct{ error }

func (f awaitedFailure) Unwrap() error { return f.error }

// WaitForSources is the public Wait.
func (e *Engine) WaitForSources() error {
	err := e.Idle(e.Graph.Wait)
	if err != nil && e.Announced(err) {
		return awaitedFailure{err}
	}
	return err
}
