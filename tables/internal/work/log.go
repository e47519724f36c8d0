package work

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/graph/clock"
	"github.com/weir/weir/tables/internal/source/reject"
	"github.com/weir/weir/tables/internal/state"
)

// A Phase says why work ran.
type Phase uint8

// The phases: first evaluation, an update cycle, and a read of a lazy column.
const (
	Init Phase = iota
	Tick
	Read
)

func (p Phase) String() string { return [...]string{"init", "tick", "read"}[p] }

// A Log is the work done for one operation that a user called. It refers to no
// table, so a trace keeps no rows alive. Its methods are safe for concurrent use.
type Log struct {
	Name      string // "Where"
	Arguments string // as typed
	Sequence  int64  // operations are numbered as they are made
	Lazy      bool   // the operation's work is done by its readers

	// Source is set, before its node is made, for one that reads files or a broker.
	Source Source
	// Rejects is set, before its node is made, for a source that reads text.
	Rejects *reject.Ledger
	// Step is set, before the operation returns, if a restart can go on with it.
	Step *state.Step

	passes atomic.Int64          // the jobs that the first evaluation has begun
	tally  atomic.Pointer[tally] // of the latest of those

	mu        sync.Mutex // guards the rest
	inputs    []*Log
	clock     *clock.Replay
	entries   []Entry
	functions []string
	latest    Summary
	cycle     int64 // the one that latest describes
}

// An Entry totals one goroutine's work in one phase.
type Entry struct {
	Phase     Phase
	Goroutine string
	Rows      int
	Time      time.Duration
}

// A Summary is an operation's latest first evaluation or cycle.
type Summary struct {
	Phase      Phase
	Goroutines []string
	Time       time.Duration
}

// String gives the operation as it was called.
func (l *Log) String() string { return l.Name + "(" + l.Arguments + ")" }

// NoteFunction records how a script function in the operation's formulas is run.
func (l *Log) NoteFunction(name, how string) {
	note := name + ": " + how
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.functions, note) {
		l.functions = append(l.functions, note)
	}
}

// Title gives the operation's name, and how its script functions are run.
func (l *Log) Title() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.functions) == 0 {
		return l.Name
	}
	return l.Name + " (" + strings.Join(l.functions, ", ") + ")"
}

// After notes that the operation takes the result of another.
func (l *Log) After(input *Log) {
	inherited := input.Clock()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clock = cmp.Or(l.clock, inherited)
	if input != l && !slices.Contains(l.inputs, input) {
		l.inputs = append(l.inputs, input)
	}
}

// Clock gives the clock of the nearest replay behind the operation, or nil.
func (l *Log) Clock() *clock.Replay {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.clock
}

// SetClock makes the operation a replay.
func (l *Log) SetClock(c *clock.Replay) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clock = c
}

// Record adds work that the calling goroutine has done. A nil Log ignores it.
func (l *Log) Record(phase Phase, rows int, took time.Duration) {
	if l == nil {
		return
	}
	name := exec.GoroutineName()
	l.mu.Lock()
	defer l.mu.Unlock()
	if phase != Read && !slices.Contains(l.latest.Goroutines, name) {
		l.latest.Goroutines = append(l.latest.Goroutines, name)
	}
	// Anonymous goroutines come and go without end; past a few, they share an entry.
	const mostEntries = 256
	if len(l.entries) >= mostEntries && strings.HasPrefix(name, "goroutine-") {
		name = "goroutine-*"
	}
	i := slices.IndexFunc(l.entries, func(e Entry) bool { return e.Phase == phase && e.Goroutine == name })
	if i < 0 {
		i = len(l.entries)
		l.entries = append(l.entries, Entry{Phase: phase, Goroutine: name})
	}
	l.entries[i].Rows += rows
	l.entries[i].Time += took
}

// BeginCycle starts a new Summary, unless this cycle has done so already.
func (l *Log) BeginCycle(cycle int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cycle != cycle {
		l.cycle = cycle
		l.latest = Summary{Phase: Tick}
	}
}

// Elapse adds wall time to the Summary, and reports whether any goroutine has
// recorded work in it.
func (l *Log) Elapse(took time.Duration) (recorded bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest.Time += took
	return len(l.latest.Goroutines) > 0
}

// Latest gives the Summary, with its goroutines sorted.
func (l *Log) Latest() Summary {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest := l.latest
	latest.Goroutines = slices.SortedFunc(slices.Values(latest.Goroutines), compareNames)
	return latest
}

// Entries gives the totals by phase and goroutine.
func (l *Log) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.SortedFunc(slices.Values(l.entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Phase, b.Phase), compareNames(a.Goroutine, b.Goroutine))
	})
}

// compareNames puts compute-2 before compute-10.
func compareNames(a, b string) int {
	const digits = "0123456789"
	byPool := cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits))
	return cmp.Or(byPool, cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// Lineage gives l and every operation behind it, oldest first.
func (l *Log) Lineage() []*Log {
	logs := []*Log{l}
	seen := map[*Log]bool{l: true}
	for i := 0; i < len(logs); i++ {
		log := logs[i]
		log.mu.Lock()
		for _, input := range log.inputs {
			if !seen[input] {
				seen[input] = true
				logs = append(logs, input)
			}
		}
		log.mu.Unlock()
	}
	slices.SortFunc(logs, func(a, b *Log) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return logs
}
