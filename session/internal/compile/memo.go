package compile

import "github.com/weir/weir/tables/host"

const (
	memoBits = 10
	// A batch gives up its memo once it has had this many more misses than hits.
	mostNetMisses = 256
)

// A memo spares the calls of a batch that would repeat one, where the only argument is an int.
//
// A compiled function has no effects, so its result depends only on its argument and the
// memory that it reads. An entry holds for one epoch of the machine, which ends whenever
// other code may have written that memory, or a call has depended on the order of a map.
type memo struct {
	entries   [1 << memoBits]memoEntry
	netMisses int
}

type memoEntry struct {
	argument int64
	epoch    uint64 // in which the call began
	row      int    // which has its result
}

// memoFor gives the machine's memo, or nil if it would not serve b.
func (m *machine) memoFor(b *host.Batch) *memo {
	const fewestRows = 64
	if b.Rows < fewestRows || len(b.Args) != 1 || len(b.Args[0].Ints) != b.Rows {
		return nil
	}
	if m.memo == nil {
		m.memo = new(memo)
	}
	m.memo.netMisses = 0
	m.epoch++
	return m.memo
}

// recall fills in the results from row on, for as long as it has them. It gives the
// first row that needs a call, which it notes, or b.Rows.
func (m *memo) recall(b *host.Batch, row int, epoch uint64) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	for arguments := b.Args[0].Ints; row < len(arguments); row++ {
		if b.Skipped != nil && b.Skipped[row] {
			continue
		}
		argument := arguments[row]
		e := &m.entries[uint64(argument)*goldenRatio>>(64-memoBits)]
		if e.argument != argument || e.epoch != epoch {
			*e = memoEntry{argument: argument, epoch: epoch, row: row}
			m.netMisses++
			break
		}
		m.netMisses--
		switch out := &b.Results; {
		case out.Floats != nil:
			out.Floats[row] = out.Floats[e.row]
		case out.Ints != nil:
			out.Ints[row] = out.Ints[e.row]
		case out.Bools != nil:
			out.Bools[row] = out.Bools[e.row]
		default:
			out.Strings[row] = out.Strings[e.row]
		}
	}
	return row
}
