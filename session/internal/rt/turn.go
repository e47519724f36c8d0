package rt

import (
	"context"
	"time"

	"github.com/weir/weir/tables/host"
)

// grace is how long interrupted code waits for a turn in which to unwind.
const grace = 200 * time.Millisecond

// takeTurn gives up only if the thread is interrupted and someone else keeps the turn.
func (t *thread) takeTurn() {
	t.waiting.Add(1)
	defer t.waiting.Add(-1)
	select {
	case t.turn <- struct{}{}:
	case <-t.ctx.Done():
		select {
		case t.turn <- struct{}{}:
		case <-time.After(grace):
			return
		}
	}
	t.hasTurn = true
	t.waitedSince = time.Time{}
}

func (t *thread) endTurn() {
	if t.hasTurn {
		t.hasTurn = false
		<-t.turn
	}
}

// Yield ends the caller's turn, if it has one, until resume is called.
func (r *Runtime) Yield() (ctx context.Context, resume func()) {
	t := r.current()
	if t == nil || !t.hasTurn {
		return r.Context(), func() {}
	}
	t.endTurn()
	return t.ctx, t.takeTurn
}

func (t *thread) keepsOthersWaiting() bool { return t.hasTurn && t.waiting.Load() > 0 }

// isOverdue reports whether t works for a listener's call that has taken too long.
func (t *thread) isOverdue() bool {
	select {
	case <-host.ListenerCallIn(t.ctx).Overdue:
		return true
	default:
		return false
	}
}

// shareTurn lets those who are waiting go first, once they have waited for a while.
func (t *thread) shareTurn(now time.Time) {
	if t.waitedSince.IsZero() {
		t.waitedSince = now
	} else if now.Sub(t.waitedSince) > longLoop {
		t.endTurn()
		t.takeTurn()
	}
}
