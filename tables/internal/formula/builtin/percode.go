package builtin

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
)

// perCode runs a pure kernel of one string column over that column's whole
// dictionary, and then only looks codes up. It waits until it has seen more
// rows than there are codes, so that a huge or growing dictionary at most adds
// half to the work.
type perCode struct {
	op    *Op
	plain Kernel
	arg   int

	table atomic.Pointer[codeTable] // a table never changes once it is stored
	seen  atomic.Int64              // rows that table did not cover
	build sync.Mutex                // lets one worker make the table
}

type codeTable struct {
	dict    *column.Dict
	results column.Vector // one for each code
}

const maxCodes = 1 << 20

func (t *codeTable) covers(dict *column.Dict) bool {
	return t != nil && t.dict.Agrees(dict) && dict.Len() <= t.results.N
}

func (p *perCode) run(b *Batch) error {
	arg := &b.Args[p.arg]
	if arg.Dict == nil || arg.Dict.Len() > maxCodes {
		return p.plain(b)
	}
	table := p.table.Load()
	if !table.covers(arg.Dict) {
		seen := p.seen.Add(int64(b.N))
		if seen < 2*int64(arg.Dict.Len()) {
			return p.plain(b)
		}
		var err error
		table, err = p.tabulate(b)
		if err != nil {
			p.seen.Store(math.MinInt64) // the rows may fit in memory where the whole dictionary does not
			return p.plain(b)
		}
	}
	switch results := &table.results; results.Type.Storage() {
	case column.InBools:
		lookUp(b.Out.Bools, results.Bools, arg.Codes)
	case column.InFloats:
		lookUp(b.Out.Floats, results.Floats, arg.Codes)
	case column.InStrings:
		b.Out.Strs = nil
		b.Out.Dict = results.Dict
		b.Out.Codes = lookUp(b.S.Codes(b.N), results.Codes, arg.Codes)
	case column.InInts:
		lookUp(b.Out.Ints, results.Ints, arg.Codes)
	case column.InAnys:
		lookUp(b.Out.Anys, results.Anys, arg.Codes)
	case column.InDecimals:
		lookUp(b.Out.Decimals, results.Decimals, arg.Codes)
	}
	if table.results.Nulls != nil {
		b.AddNulls(lookUp(b.S.Bools(b.N), table.results.Nulls, arg.Codes))
	}
	return nil
}

func (p *perCode) tabulate(b *Batch) (*codeTable, error) {
	p.build.Lock()
	defer p.build.Unlock()
	dict := b.Args[p.arg].Dict
	if table := p.table.Load(); table.covers(dict) {
		return table, nil
	}
	all := Batch{S: b.S.Apart(), Args: slices.Clone(b.Args)}
	all.Args[p.arg] = all.S.Vector(column.String, dict.Len())
	for code := range dict.Len() {
		all.Args[p.arg].Strs[code] = dict.At(uint32(code))
	}
	if err := all.Run(p.op, p.plain, dict.Len()); err != nil {
		return nil, err
	}
	results := column.NewStore(p.op.Result, false) // codes strings
	if err := results.WriteWithin(all.S, column.Range(0, dict.Len()), &all.Out); err != nil {
		return nil, err
	}
	table := &codeTable{dict: dict, results: results.Cells()}
	p.table.Store(table)
	p.seen.Store(0)
	return table, nil
}

func lookUp[T any](dst, table []T, codes []uint32) []T {
	dst = dst[:len(codes)]
	for i, code := range codes {
		dst[i] = table[code]
	}
	return dst
}
