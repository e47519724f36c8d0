package rt

import "reflect"

// Select is reflect.Select, except that waiting ends the caller's turn and can be interrupted.
func (r *Runtime) Select(cases []reflect.SelectCase, hasDefault bool) (chosen int, received reflect.Value, ok bool) {
	n := len(cases)
	cases = append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})
	chosen, received, ok = reflect.Select(cases)
	if chosen < n || hasDefault {
		return chosen, received, ok
	}
	return r.AwaitCase(cases[:n]...)
}

// AwaitCase is Select for cases of which none was ready a moment ago.
func (r *Runtime) AwaitCase(cases ...reflect.SelectCase) (chosen int, received reflect.Value, ok bool) {
	func() {
		ctx, resume := r.Yield()
		defer resume()
		chosen, received, ok = reflect.Select(append(cases,
			reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())},
			reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(r.life.Done())}))
	}()
	r.StopIfInterrupted()
	return chosen, received, ok
}
