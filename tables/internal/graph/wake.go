package graph

import "weak"

// CancelWake takes back what WakeAt asked for.
func (s *Step) CancelWake() {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.alarms, s.node.self)
}

// WakeAt asks for a step in the first cycle at or after a time on the engine's
// clock, in place of any earlier request.
func (s *Step) WakeAt(nanos int64) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	g.alarms[s.node.self] = nanos
}

// Waker gives a function that any goroutine may call to ask for a step in the
// next cycle. It does not keep the node alive.
func (s *Step) Waker() func() {
	g := s.node.graph
	self := s.node.self
	return func() { g.wake(self) }
}

// CycleTrigger gives a function by which a woken source asks that the next cycle begin
// without waiting for its time.
func (s *Step) CycleTrigger() func() {
	triggered := s.node.graph.triggered
	return func() {
		select {
		case triggered <- struct{}{}:
		default:
		}
	}
}

func (g *Graph) wake(n weak.Pointer[Node]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.woken) == 0 && g.config.ManualClock {
		g.wakeWaiters()
	}
	g.woken[n] = struct{}{}
}
