package builtin

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A SettingError is a constant argument that an Op cannot work with.
type SettingError struct {
	Arg int
	Err error
}

func (e *SettingError) Error() string { return e.Err.Error() }

// Bind gives the kernel for one use of op. Each of constants is an argument's
// value, or nil if that varies.
func (op *Op) Bind(site *Site, constants []*column.Vector) (Kernel, error) {
	run, err := op.bind(site, constants)
	if err != nil || op.Watch == nil {
		return run, err
	}
	return func(b *Batch) error {
		if op.Watch.Settled() {
			return run(b)
		}
		var varying [2]column.Vector
		shown := varying[:0]
		for k, arg := range b.Args {
			if constants[k] == nil {
				shown = append(shown, arg)
			}
		}
		op.Watch.See(shown...)
		return run(b)
	}, nil
}

func (op *Op) bind(site *Site, constants []*column.Vector) (Kernel, error) {
	run := op.Kernel
	if run == nil {
		var settings []column.Vector
		for _, k := range op.Settings {
			if constants[k] == nil || constants[k].IsNull(0) {
				return op.perSetting(site), nil
			}
			settings = append(settings, *constants[k])
		}
		var err error
		run, err = op.Make(site, settings)
		if err != nil {
			return nil, err
		}
	}
	k := slices.Index(constants, nil)
	if op.Effect != Pure || op.Result == column.Any || k < 0 || k >= len(op.Params) ||
		op.Params[k] != column.String || slices.Contains(constants[k+1:], nil) || op.SeesNulls {
		return run, nil
	}
	return (&perCode{op: op, plain: run, arg: k}).run, nil
}

// EffectOf gives op's effect with these arguments: a setting that varies may be bad.
func (op *Op) EffectOf(constants []*column.Vector) Effect {
	for _, k := range op.Settings {
		if constants[k] == nil {
			return max(op.Effect, Partial)
		}
	}
	return op.Effect
}

// perSetting gives a kernel for settings that differ from row to row. It makes
// one kernel for each distinct setting in the batch.
func (op *Op) perSetting(site *Site) Kernel {
	return func(b *Batch) error {
		kernels := map[string]Kernel{}
		row := Batch{S: b.S, Args: make([]column.Vector, len(b.Args))}
		settings := make([]column.Vector, len(op.Settings))
		var key []byte
		for i := range b.N {
			if b.Out.IsNull(i) {
				continue
			}
			for k := range b.Args {
				arg, cell := b.Cell(k, i)
				row.Args[k] = arg.Slice(cell, cell+1)
			}
			key = key[:0]
			for j, k := range op.Settings {
				settings[j] = row.Args[k]
				key = append(settings[j].AppendText(key, 0, site.Zone), 0xff)
			}
			run, made := kernels[string(key)]
			if !made {
				var err error
				run, err = op.Make(site, settings)
				if err != nil {
					return b.Fail(i, err)
				}
				kernels[string(key)] = run
			}
			if err := row.Run(op, run, 1); err != nil {
				return b.Fail(i, err)
			}
			if row.Out.IsNull(0) {
				b.SetNull(i)
			} else {
				cell := b.Out.Slice(i, i+1)
				cell.Nulls = nil
				row.Out.Nulls = nil
				cell.Put(b.S, column.Range(0, 1), &row.Out)
			}
		}
		return nil
	}
}

// perCode runs a pure kernel of one string column over that column's whole
// dictionary, and then only looks codes up. It waits until it has seen more
// rows than there are codes, so that a huge or growing dictionary at most adds
// half to the work.
type perCode struct {
	op    *Op
	plain Kernel
	arg   int

	table atomic.Pointer[codeTable]
	seen  atomic.Int64 // rows that table did not cover
	build sync.Mutex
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
		if p.seen.Add(int64(b.N)) < 2*int64(arg.Dict.Len()) {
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
