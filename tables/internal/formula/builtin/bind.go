package builtin

import (
	"slices"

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
	arg, hasSoleText := op.soleVaryingText(constants)
	canTabulate := op.Effect == Pure && op.Result != column.Any && !op.SeesNulls
	if !hasSoleText || !canTabulate {
		return run, nil
	}
	return (&perCode{op: op, plain: run, arg: arg}).run, nil
}

// soleVaryingText gives the one argument that is not constant, if there is just one and it is text.
func (op *Op) soleVaryingText(constants []*column.Vector) (arg int, found bool) {
	arg = slices.Index(constants, nil)
	if arg < 0 || slices.Contains(constants[arg+1:], nil) {
		return 0, false
	}
	return arg, arg < len(op.Params) && op.Params[arg] == column.String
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
