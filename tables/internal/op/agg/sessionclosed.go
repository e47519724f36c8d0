package agg

import (
	"fmt"
	"slices"

	"github.com/tidwall/btree"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/graph/watermark"
)

// closedSessions appends each session once the watermark is more than the gap past its end, and forgets it.
//
// A row is late if it is behind the watermark, unless an open session has begun by its time and
// reaches it. So no row that is let in is near a closed session. Sessions close in the order
// of their ends, and are given in that order, which does not depend on the cycles.
//
// After a restart, the rows seen before are all let in, but for those that Saved lists as late. The
// other late ones are near no open session, so they end in closed ones, which are not given again.
type closedSessions struct {
	*sessions
	// queue has each session, by an end that is no later than its true one.
	queue *btree.BTreeG[dueSession]
	given int64 // sessions that closed by this watermark were given before a restart

	// late is the late rows that may be near an open session, in order.
	late []lateRow
	// lateBefore is the numbers of the late rows that a restart has yet to meet again.
	lateBefore []int64
	// oldest is no later than the first row of any session, and was exact at the last sweep.
	oldest     int64
	untilSweep int // falls with each row and closed session

	// These are of the chunk in hand.
	times *column.Vector
	marks []int64
}

type dueSession struct {
	end    int64
	number int32
}

func (a dueSession) less(b dueSession) bool {
	return a.end < b.end || a.end == b.end && a.number < b.number
}

type lateRow struct{ number, time int64 }

func newClosedSessions(all *sessions) *closedSessions {
	op := &closedSessions{sessions: all, given: watermark.None}
	op.queue = btree.NewBTreeGOptions(dueSession.less, btree.Options{NoLocks: true})
	if saved := op.Watermark.Resume; saved != nil {
		op.given = saved.Mark
		for _, back := range saved.Late {
			if back <= saved.Rows {
				op.lateBefore = append(op.lateBefore, saved.Rows-back)
			}
		}
	}
	return op
}

// Step implements graph.Operator.
func (op *closedSessions) Step(s *graph.Step) error {
	change := op.Watermark.Begin(s)
	if err := op.take(s, change, op); err != nil {
		return err
	}
	held, dropped := op.changes()
	for _, number := range dropped {
		op.dequeue(number)
	}
	for _, number := range held {
		if session := &op.index.all[number]; !session.queued || session.end < session.due {
			op.enqueue(number)
		}
	}

	mark, _, err := op.Watermark.Advance(s)
	if err != nil {
		return err
	}
	replaying := op.Watermark.SeenBefore(op.Watermark.Rows())
	var closed []int32
	if !replaying {
		closed = op.close(mark)
	}
	wasGiven := func(number int32) bool { return op.closedBy(op.index.all[number].end, op.given) }
	fresh := slices.DeleteFunc(slices.Clone(closed), wasGiven)
	if err := op.appendInOrder(s, fresh, true); err != nil {
		return err
	}
	renumbered := op.free(append(dropped, closed...))
	if renumbered {
		op.queue.Clear()
		for number := range op.index.all {
			op.enqueue(int32(number))
		}
	}

	op.untilSweep -= change.Added.Len() + len(closed)
	if op.untilSweep <= 0 && !replaying {
		op.sweep(mark)
	}
	next := int64(watermark.Ended)
	if first, ok := op.queue.Min(); ok && !replaying {
		next = clock.Add(clock.Add(first.end, op.index.gap), 1)
	}
	op.Watermark.Sleep(s, next)
	return nil
}

// closedBy reports whether a session with this end is closed at a watermark.
func (op *closedSessions) closedBy(end, mark int64) bool {
	return mark == watermark.Ended || op.index.apart(end, mark)
}

func (op *closedSessions) observe(s *column.Scratch, slots column.Rows, times *column.Vector) (err error) {
	op.times = times
	op.marks, err = op.Watermark.Observe(s, slots, times)
	return err
}

func (op *closedSessions) admits(s *column.Scratch, i, slot int, key int32) bool {
	row := op.number(i)
	seenBefore := op.Watermark.SeenBefore(row)
	if op.times.IsNull(i) {
		if !seenBefore {
			op.Rejects.AddNull(s, slot, op.Times)
		}
		return false
	}
	t := op.times.Ints[i]
	mark := op.marks[i]
	if seenBefore {
		return op.admitsAgain(row, t)
	}
	if t >= mark {
		return true
	}
	before, after := op.index.neighbours(key, t)
	if before != noSession && !op.closedBy(op.index.all[before].end, mark) {
		return true
	}
	if after != noSession || !op.closedBy(t, mark) {
		op.late = append(op.late, lateRow{number: row, time: t})
	}
	op.Rejects.Add(s, slot, func() string {
		return fmt.Sprintf("%s is too late: it is before %s, and in no open session", op.Rejects.Format(t), op.Rejects.Format(mark))
	})
	return false
}

func (op *closedSessions) admitsAgain(row, t int64) bool {
	if len(op.lateBefore) == 0 || op.lateBefore[0] != row {
		return true
	}
	op.lateBefore = op.lateBefore[1:]
	op.late = append(op.late, lateRow{number: row, time: t})
	return false
}

func (op *closedSessions) dequeue(number int32) {
	if session := &op.index.all[number]; session.queued {
		op.queue.Delete(dueSession{end: session.due, number: number})
		session.queued = false
	}
}

func (op *closedSessions) enqueue(number int32) {
	op.dequeue(number)
	session := &op.index.all[number]
	session.due = session.end
	session.queued = true
	op.queue.Set(dueSession{end: session.due, number: number})
}

// close drops the sessions that are closed at a watermark, and gives them.
func (op *closedSessions) close(mark int64) (closed []int32) {
	for {
		first, ok := op.queue.Min()
		if !ok || !op.closedBy(first.end, mark) {
			return closed
		}
		session := &op.index.all[first.number]
		if !op.closedBy(session.end, mark) {
			op.enqueue(first.number)
			continue
		}
		op.dequeue(first.number)
		op.index.drop(first.number)
		closed = append(closed, first.number)
		if op.rows == nil {
			continue
		}
		for _, row := range op.rows.of(session) {
			op.rows.forget(row)
		}
	}
}

// sweep finds the oldest row that an open session has, and forgets the late rows that
// are near none. It visits every session, so it waits until as much other work has been done.
func (op *closedSessions) sweep(mark int64) {
	var starts []int64
	op.oldest = op.Watermark.Rows()
	for i := range op.index.all {
		session := &op.index.all[i]
		if !session.indexed {
			continue
		}
		op.oldest = min(op.oldest, session.first)
		if len(op.late) > 0 {
			starts = append(starts, session.start)
		}
	}
	slices.Sort(starts)
	op.late = slices.DeleteFunc(op.late, func(row lateRow) bool {
		next, _ := slices.BinarySearch(starts, row.time)
		nearOpen := next < len(starts) && !op.index.apart(row.time, starts[next])
		return !nearOpen && op.closedBy(row.time, mark)
	})
	op.untilSweep = op.queue.Len() + len(op.late)
}

// Save implements watermark.Closer.
func (op *closedSessions) Save() watermark.Saved {
	saved := op.Watermark.Save()
	saved.Needed = op.oldest
	for _, row := range op.late {
		saved.Late = append(saved.Late, saved.Rows-row.number)
	}
	for _, number := range op.lateBefore {
		saved.Late = append(saved.Late, saved.Rows-number)
	}
	return saved
}
