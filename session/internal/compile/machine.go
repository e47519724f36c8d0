package compile

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/weir/weir/tables/host"
)

// A Thread is the goroutine that compiled code runs on. Its methods may panic to stop the code.
type Thread interface {
	// Poll is called every few thousand calls and iterations.
	Poll()
	// Allocating is called before text is made, once that adds up to more than a mebibyte.
	Allocating(bytes int)
}

// A Caller is what compiled code needs from whoever calls it.
type Caller struct {
	Thread Thread
	// Depth is how many calls may nest, this one included.
	Depth int
	// Captured has the address of each variable that [Compile] listed.
	Captured []unsafe.Pointer
}

// A Failure is a panic in compiled code.
type Failure struct {
	Value any
	Stack []Place // innermost first
}

// A Place is the line that a call has reached.
type Place struct {
	Code *Linked
	Line int
}

// Overflow is the Value of a Failure whose calls nest too deeply.
type Overflow struct{}

const (
	stepsPerPoll = 4096
	bytesPerStep = 64 // of text that is searched or made
	bytesPerAsk  = 1 << 20
)

// A machine is the memory of one call from outside. Only one goroutine has it at a time.
type machine struct {
	Caller
	root    frame
	top     *frame // the last frame in use
	current *frame // the one that last did something that may panic
	steps   int    // left until the next poll
	made    int    // bytes of text since room was last asked for
	epoch   uint64 // see memo
	memo    *memo  // nil until a batch needs it

	_ [64]byte // keeps another worker's machine off its cache lines
}

// A frame is one call. A call takes its frame before its arguments are evaluated,
// so the frame below it need not be its caller's.
type frame struct {
	slots   []slot
	base    unsafe.Pointer // to the first slot
	machine *machine
	code    *Linked // nil if no call has used the frame
	caller  *frame
	above   *frame
	depth   int
	line    int
}

var machines = sync.Pool{New: func() any { return new(machine) }}

func (l *Linked) start(caller Caller) *machine {
	m := machines.Get().(*machine)
	m.Caller = caller
	m.top = &m.root
	m.current = &m.root
	m.steps = stepsPerPoll
	m.made = 0
	m.root.machine = m
	m.root.depth = 1
	m.root.line = 0
	m.root.prepare(l)
	return m
}

func (f *frame) prepare(code *Linked) {
	f.code = code
	if len(f.slots) < code.slots {
		f.slots = make([]slot, code.slots, code.slots+2) // the spare ones keep other workers off its cache lines
		f.base = unsafe.Pointer(&f.slots[0])
	}
}

// finish is deferred. It turns a panic into a Failure, and lets go of the script's memory.
func (m *machine) finish(failure **Failure) {
	if cause := recover(); cause != nil {
		*failure = &Failure{Value: cause, Stack: m.stack()}
	}
	for f := &m.root; f != nil && f.code != nil; f = f.above {
		clear(f.slots)
		f.code = nil
	}
	m.Caller = Caller{}
	machines.Put(m)
}

func (m *machine) stack() (places []Place) {
	for f := m.current; f != nil; f = f.caller {
		places = append(places, Place{f.code, f.line})
	}
	return places
}

// reach must come before anything that may panic.
func (f *frame) reach(line int) {
	f.line = line
	f.machine.current = f
}

// step counts a call or an iteration, and reports whether it is time to poll.
func (m *machine) step() bool {
	m.steps--
	return m.steps < 0
}

func (f *frame) poll(line int) {
	f.reach(line)
	f.machine.steps = stepsPerPoll
	f.machine.epoch++ // other code may take a turn
	f.machine.Thread.Poll()
}

// makeText counts bytes toward the memory limit.
func (f *frame) makeText(bytes, line int) {
	m := f.machine
	m.steps -= bytes / bytesPerStep
	m.made += bytes
	if m.made > bytesPerAsk {
		f.reach(line)
		m.Thread.Allocating(m.made)
		m.made = 0
	}
}

// Call calls the function once, and sets results.
func (l *Linked) Call(caller Caller, args, results []reflect.Value) (failure *Failure) {
	m := l.start(caller)
	defer m.finish(&failure)
	for k, arg := range args {
		m.root.slots[l.results+k].set(arg)
	}
	l.body(&m.root)
	for k, result := range results {
		m.root.slots[k].copyTo(result)
	}
	return nil
}

// CallEach calls the function for each row of b, whose cells must suit its parameters and its one result.
func (l *Linked) CallEach(caller Caller, b *host.Batch) (failure *Failure) {
	m := l.start(caller)
	defer m.finish(&failure)
	f := &m.root
	body := l.body
	result := &f.slots[0]
	params := f.slots[1 : 1+len(b.Args)]
	memo := m.memoFor(b)
	for row := 0; row < b.Rows; row++ {
		if memo != nil && memo.netMisses < mostNetMisses {
			row = memo.recall(b, row, m.epoch)
			if row == b.Rows {
				break
			}
		}
		if b.Skipped != nil && b.Skipped[row] {
			continue
		}
		b.Row = row
		if m.step() {
			f.poll(0)
		}
		for k := range params {
			params[k].setCell(&b.Args[k], row)
		}
		body(f)
		switch out := &b.Results; {
		case out.Floats != nil:
			out.Floats[row] = result.float
		case out.Ints != nil:
			out.Ints[row] = result.int
		case out.Bools != nil:
			out.Bools[row] = result.bool
		default:
			out.Strings[row] = result.text
		}
	}
	return nil
}

func (s *slot) setCell(cells *host.Cells, row int) {
	switch {
	case cells.Floats != nil:
		s.float = cells.Floats[min(row, len(cells.Floats)-1)]
	case cells.Ints != nil:
		s.int = cells.Ints[min(row, len(cells.Ints)-1)]
	case cells.Bools != nil:
		s.bool = cells.Bools[min(row, len(cells.Bools)-1)]
	default:
		s.text = cells.Strings[min(row, len(cells.Strings)-1)]
	}
}
