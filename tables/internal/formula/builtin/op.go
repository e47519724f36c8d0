// Package builtin defines what formulas can do: for each operator and built-in
// function, the types that it takes and the loop that it runs. Start at Op and Batch.
// The variables functions and operators list them all.
package builtin

import (
	"reflect"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/kernel"
	"github.com/weir/weir/tables/internal/compute/numerals"
	"github.com/weir/weir/tables/internal/memory/budget"
)

// Effect says how freely an Op may be run. Each includes those before it.
type Effect uint8

// The effects.
const (
	// Pure may be tried on any values, even those under a null or a guard. If it
	// fails under a guard, it is run again on only the rows that need it.
	Pure Effect = iota
	// Partial is apt to fail, or may give a notice, so it runs only on the rows that need it.
	Partial
	// Volatile may give another result each time, so it runs for every row.
	Volatile
	// External calls out of the engine.
	External
)

// An Op is an operator or function for one list of types.
type Op struct {
	Params []column.Type
	Result column.Type
	GoType reflect.Type // of the result, if it is known and is not Result's own
	Effect Effect
	// ReadsClock, if set, reports whether a call is Volatile after all. Of its arguments, those that vary are nil.
	ReadsClock func(args []*column.Vector) bool
	// GivesNow is set for now().
	GivesNow bool

	// Chained is set if more than two arguments may be given, to be combined from the left.
	Chained bool
	// KeepsDigits is set if an int that serves as a float argument must not be
	// rounded, as when the result is that very argument.
	KeepsDigits bool
	// SeesNulls is set if the kernel works out its own nulls. Otherwise a null
	// argument gives null.
	SeesNulls bool
	// Inspects is set if the kernel reads the memory that an Any cell refers to.
	Inspects bool
	// Orders is set if the kernel orders its arguments. Watch, if set, is then shown them.
	Orders bool
	Watch  *numerals.Watch
	// Guard, if set, gives the rows for which the next argument is needed.
	Guard func(s *column.Scratch, earlier []column.Vector) []bool

	// Settings lists the arguments, such as a pattern, that Make is given.
	Settings []int
	// Make gives the kernel, unless Kernel is set.
	Make   func(site *Site, settings []column.Vector) (Kernel, error)
	Kernel Kernel
}

// A Site is what an Op may know of the formula that it is in.
type Site struct {
	Zone *time.Location
	Now  func() int64
	// Unreadable is told of a value that a conversion turned into null.
	Unreadable func(value, wanted string)
	// Meter, which may be nil, limits the memory that working out constants takes.
	Meter *budget.Meter
	// Ordering, if set, gives the Watch for text that the formula orders. name is
	// empty unless that is a column.
	Ordering func(name string) *numerals.Watch
	// OddTime is told of each time, read from text, that a zone's clocks skipped or repeated.
	OddTime func(odd when.Odd, zone *time.Location)
	// Ran is told of each script function called, and how it runs.
	Ran func(name, how string)
}

// A Kernel fills in the Out of a batch.
type Kernel func(b *Batch) error

// A Batch is one run of a kernel.
type Batch struct {
	S *column.Scratch
	N int
	// Each argument has N cells, or one that stands for every row.
	Args []column.Vector
	// Out has room for N cells. Its Nulls may be an argument's: see SetNull.
	Out column.Vector
	// Room, if set, is where Out should be.
	Room *column.Vector
	// Row is the row at which the kernel failed.
	Row int

	ownsNulls bool
}

// Run runs one of op's kernels on b.Args, for n rows. The result has one cell
// if it is the same for all of them.
func (b *Batch) Run(op *Op, run Kernel, n int) error {
	b.N = 1
	b.Row = 0
	b.ownsNulls = false
	if op.Effect >= Volatile {
		b.N = n
	}
	for i := range b.Args {
		arg := &b.Args[i]
		if arg.N == 1 && arg.IsNull(0) && !op.SeesNulls {
			b.Out = b.S.AllNull(op.Result, 1)
			return nil
		}
		b.N = max(b.N, arg.N)
	}
	if b.Room != nil && b.Room.N == b.N {
		b.Out = *b.Room
	} else {
		b.Out = b.S.Vector(op.Result, b.N)
	}
	for i := range b.Args {
		if arg := &b.Args[i]; arg.N > 1 && !op.SeesNulls {
			b.AddNulls(arg.Nulls)
		}
	}
	err := run(b)
	if err != nil {
		clear(b.Out.Strs) // the Scratch would keep them alive
	}
	return err
}

// AddNulls makes null the rows that nulls marks. It may be nil, or one for all rows.
func (b *Batch) AddNulls(nulls []bool) {
	switch {
	case nulls == nil:
	case b.Out.Nulls == nil && len(nulls) == b.N:
		b.Out.Nulls = nulls
	case b.Out.Nulls != nil && !b.ownsNulls:
		both := b.S.Bools(b.N)
		kernel.Or(both, b.Out.Nulls, nulls)
		b.Out.Nulls = both
		b.ownsNulls = true
	default:
		b.ownNulls()
		kernel.Or(b.Out.Nulls, b.Out.Nulls, nulls)
	}
}

func (b *Batch) ownNulls() {
	if !b.ownsNulls {
		nulls := b.S.Bools(b.N)
		clear(nulls[copy(nulls, b.Out.Nulls):])
		b.Out.Nulls = nulls
		b.ownsNulls = true
	}
}

// SetNull makes row i of the result null.
func (b *Batch) SetNull(i int) {
	b.ownNulls()
	b.Out.Nulls[i] = true
}

// Fail gives err as the failure of row i.
func (b *Batch) Fail(i int, err error) error {
	b.Row = i
	return err
}

// Cell gives argument k, and its cell for row i.
func (b *Batch) Cell(k, i int) (*column.Vector, int) { return &b.Args[k], min(i, b.Args[k].N-1) }

// Int gives argument k for row i.
func (b *Batch) Int(k, i int) int64 { return kernel.At(b.Args[k].Ints, i) }

// Float gives argument k for row i.
func (b *Batch) Float(k, i int) float64 { return kernel.At(b.Args[k].Floats, i) }

// Str gives argument k for row i.
func (b *Batch) Str(k, i int) string { return b.Args[k].Str(min(i, b.Args[k].N-1)) }

// Any gives argument k for row i.
func (b *Batch) Any(k, i int) any { return kernel.At(b.Args[k].Anys, i) }

// Spread gives v with n cells, if it has one that stands for them all.
func Spread(s *column.Scratch, v column.Vector, n int) column.Vector {
	if v.N == n {
		return v
	}
	zeros := s.Slots(n)
	clear(zeros)
	return v.Take(s, column.List(zeros))
}

// numbers gives the cells of v, which are of type T.
func numbers[T kernel.Number](v *column.Vector) []T {
	if cells, ok := any(&v.Ints).(*[]T); ok {
		return *cells
	}
	return *any(&v.Floats).(*[]T)
}
