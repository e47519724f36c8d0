package watermark

import (
	"fmt"
	"math"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/reject"
)

const (
	// remindEvery is the least time between two notices of one operator's rejects.
	remindEvery = int64(10 * time.Second)
	never       = math.MaxInt64
)

// Rejects is the rows that an operator left out of their windows. It belongs to the operator's steps.
type Rejects struct {
	// Ledger is what Rejects() shows of the result.
	Ledger *reject.Ledger

	name     *string // the operation's; its address is the operator's key in deferred
	deferred *PendingNotices
	fields   []column.Field
	zone     *time.Location
	notice   func(string)

	pending []reject.Reject
	full    bool // later rejects are only counted
	// unreported counts the rejects since the last notice, and reason is the first one's.
	unreported int
	reason     string
	next       int64           // the engine's time before which there is no notice
	noticed    map[string]bool // the topics of Once
}

// NewRejects takes the operation's name, and the columns by which a reject shows its row.
func NewRejects(name string, fields []column.Field, zone *time.Location, notice func(string), deferred *PendingNotices) *Rejects {
	return &Rejects{
		Ledger:   reject.NewLedger(nil),
		name:     &name,
		deferred: deferred,
		fields:   fields,
		zone:     zone,
		notice:   notice,
		next:     math.MinInt64,
		noticed:  map[string]bool{},
	}
}

// Add notes the row at a slot of the input. Reason is called only if there is a use for it.
func (r *Rejects) Add(s *column.Scratch, slot int, reason func() string) {
	const mostPending = 1024
	if r.unreported == 0 {
		r.reason = reason()
	}
	r.unreported++
	switch {
	case !r.full:
		r.pending = append(r.pending, reject.Reject{Text: r.text(s, slot), Reason: reason()})
	case len(r.pending) == 0:
		r.pending = append(r.pending, reject.Reject{})
	default:
		r.pending[0].More++
	}
	if len(r.pending) == mostPending {
		r.record()
	}
}

// AddNull is Add for a row that has no time.
func (r *Rejects) AddNull(s *column.Scratch, slot int, times column.Field) {
	r.Add(s, slot, func() string { return fmt.Sprintf("%q is null, so the row is in no window", times.Name) })
}

// text gives a row as name=value pairs. It leaves out nulls, and cells that cannot be read.
func (r *Rejects) text(s *column.Scratch, slot int) string {
	var text []byte
	for _, f := range r.fields {
		cell, err := f.Data.Read(s, column.Range(slot, slot+1))
		if err != nil || cell.IsNull(0) {
			continue
		}
		if len(text) > 0 {
			text = append(text, ' ')
		}
		text = append(text, f.Name+"="...)
		text = cell.AppendText(text, 0, r.zone)
	}
	return string(text)
}

func (r *Rejects) record() {
	if len(r.pending) == 0 {
		return
	}
	keptAll := r.Ledger.Add(r.pending)
	if !keptAll {
		r.full = true
		r.Once("full", "Rejects() is full; later rejects are only counted")
	}
	r.pending = nil
}

// Format gives a time as tables show it.
func (r *Rejects) Format(t int64) string {
	cell := column.Vector{Type: column.Time, N: 1, Ints: []int64{t}}
	return string(cell.AppendText(nil, 0, r.zone))
}

// Once gives a notice, unless there has been one on this topic.
func (r *Rejects) Once(topic, text string) {
	if !r.noticed[topic] {
		r.noticed[topic] = true
		r.notice(*r.name + ": " + text)
	}
}

// Flush ends a step of an operator that has no Watermark.
func (r *Rejects) Flush(s *graph.Step) {
	if r.unreported > 0 {
		wakeAt(s, r.report(s, s.Progress() == graph.Ended))
	}
}

// report records the step's rejects, and gives a notice if one is due. It gives the time for the next.
func (r *Rejects) report(s *graph.Step, last bool) int64 {
	r.record()
	switch {
	case r.unreported == 0:
		return never
	case s.Now < r.next && !last:
		r.deferred.put(r.name, r.summary())
		return r.next
	}
	r.deferred.put(r.name, "")
	r.notice(r.summary())
	r.unreported = 0
	r.next = s.Now + remindEvery
	return never
}

func (r *Rejects) summary() string {
	if r.unreported == 1 {
		return fmt.Sprintf("%s: 1 row rejected: %s; see Rejects()", *r.name, r.reason)
	}
	return fmt.Sprintf("%s: %d rows rejected, the first: %s; see Rejects()", *r.name, r.unreported, r.reason)
}

func wakeAt(s *graph.Step, at int64) {
	if at == never {
		s.CancelWake()
	} else {
		s.WakeAt(at)
	}
}
