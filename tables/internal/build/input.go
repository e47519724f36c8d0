package build

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/formula"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/input"
)

// An Input checks a program's writes before it queues them, so that a bad one
// is refused whole and never fails the table.
type Input struct {
	engine    *Engine
	node      *graph.Node
	source    *input.Input
	keyFields []column.Field

	mu     sync.Mutex             // guards orders
	orders map[string]*when.Order // of the times that were given as text, by column
}

// NewInput makes an input from declarations such as "Sym string key".
func (o *Op) NewInput(declarations []string) (*Input, *graph.Table, error) {
	o.describe(declarations...)
	if len(declarations) == 0 {
		return nil, nil, errors.New(`declare a column, as in NewInput("Sym string key", "Px float")`)
	}
	in := &Input{engine: o.engine, orders: map[string]*when.Order{}}
	var fields []column.Field
	var keyColumns []int
	for i, text := range declarations {
		field, isKey, err := parseDeclaration(text)
		if err != nil {
			return nil, nil, err
		}
		if isKey {
			if err := keys.Check(field); err != nil {
				return nil, nil, err
			}
			keyColumns = append(keyColumns, i)
			in.keyFields = append(in.keyFields, field)
		}
		fields = append(fields, field)
	}
	if err := checkDistinct(fields); err != nil {
		return nil, nil, err
	}
	source, spec := input.New(fields, keyColumns)
	t, err := o.add(spec)
	if err != nil {
		return nil, nil, err
	}
	in.source = source
	in.node = t.Node()
	return in, t, nil
}

// inputScale is that of a decimal that is declared with none. No values are there yet to tell it.
const inputScale = 2

func parseDeclaration(text string) (field column.Field, isKey bool, err error) {
	words := strings.Fields(text)
	isKey = len(words) > 2 && words[len(words)-1] == "key"
	if isKey {
		words = words[:len(words)-1]
	}
	if len(words) < 2 {
		return field, false, fmt.Errorf(`%q is not a name and a type, such as "Px float" or "Sym string key"`, text)
	}
	field.Name = formula.ParseName(strings.Join(words[:len(words)-1], " "))
	field.Type, err = column.ParseType(words[len(words)-1])
	if field.Type == column.Decimal {
		field.Type = column.DecimalOf(inputScale)
	}
	return field, isKey, err
}

// Add queues one row.
func (in *Input) Add(values []any) error {
	cells, err := in.row(in.source.Fields, values)
	if err != nil {
		return err
	}
	for i, f := range in.source.Fields {
		if f.Type == column.Time {
			in.orderTimes(f.Name, &cells[i], func(int) any { return values[i] })
		}
	}
	in.source.Add(cells)
	return nil
}

// Delete queues the removal of the row with this key.
func (in *Input) Delete(key []any) error {
	cells, err := in.row(in.keyFields, key)
	if err == nil {
		in.source.Delete(cells)
	}
	return err
}

// AddAll queues the rows that from has now.
func (in *Input) AddAll(from *graph.Node) error {
	have := from.Table().Shown()
	want := in.source.Fields
	if len(have) > len(want) {
		return fmt.Errorf("the table has columns %s, but the input has only %s", joinNames(have), joinNames(want))
	}
	cells, err := in.rows(in.source.Fields, from)
	if err == nil {
		in.source.Add(cells)
	}
	return err
}

// DeleteAll queues the removal of the rows whose keys from has now.
func (in *Input) DeleteAll(from *graph.Node) error {
	cells, err := in.rows(in.keyFields, from)
	if err == nil {
		in.source.Delete(cells)
	}
	return err
}

func (in *Input) check(fields []column.Field) error {
	if len(fields) == 0 {
		return errors.New(`the input has no key, so rows can only be added; declare one, as in "Sym string key"`)
	}
	if !in.node.Status().Live {
		return errors.New("the input's table has been closed")
	}
	return nil
}

// row gives the values as one cell for each field.
func (in *Input) row(fields []column.Field, values []any) ([]column.Vector, error) {
	if err := in.check(fields); err != nil {
		return nil, err
	}
	if len(values) != len(fields) {
		return nil, fmt.Errorf("got %s, but need %d: %s", plural.Count(len(values), "value"), len(fields), joinNames(fields))
	}
	cells := make([]column.Vector, len(fields))
	for i, f := range fields {
		cells[i] = (*column.Scratch)(nil).Vector(f.Type, 1)
		if err := cells[i].Set(0, cellValue(values[i], f.Type), in.engine.Zone); err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
	}
	return cells, nil
}

// rows gives the cells that a table has now, in the order and types of fields.
func (in *Input) rows(fields []column.Field, from *graph.Node) ([]column.Vector, error) {
	if err := in.check(fields); err != nil {
		return nil, err
	}
	cells := make([]column.Vector, len(fields))
	return cells, in.engine.Wait(func(ctx context.Context) error {
		have, size, err := snapshot(ctx, from.Name(), -1)
		if err != nil {
			return err
		}
		room := in.source.Room(size)
		if err := in.engine.Graph.Meter().Afford(room); err != nil {
			return err
		}
		for i, f := range fields {
			at, err := column.Find(have, f.Name)
			if err != nil {
				return err
			}
			cells[i], err = in.read(ctx, have[at], size)
			if err != nil {
				return err
			}
			given := cells[i]
			cells[i], err = in.convert(&given, f.Type)
			if err != nil {
				return fmt.Errorf("column %q: %w", f.Name, err)
			}
			if f.Type == column.Time && !given.Type.Temporal() {
				in.orderTimes(f.Name, &cells[i], func(row int) any { return given.Value(row, in.engine.Zone) })
			}
		}
		return in.affordText(cells, room)
	})
}

// read gives the first rows of f. A formula takes a chunk at a time, which keeps its temporaries small.
func (in *Input) read(ctx context.Context, f column.Field, rows int) (column.Vector, error) {
	scratch := &column.Scratch{Ctx: ctx, Meter: in.engine.Graph.Meter()}
	if !f.Lazy {
		return f.Data.Read(scratch, column.Range(0, rows))
	}
	store := column.NewStore(f.Type, false)
	store.Reserve(rows)
	done := 0
	err := in.engine.eachChunk(ctx, []column.Field{f}, rows, func(chunk []column.Vector, n int) error {
		slots := column.Range(done, done+n)
		done += n
		return store.WriteWithin(scratch, slots, &chunk[0])
	})
	return store.Cells(), err
}

// affordText refuses cells whose text does not fit beside room, if the input has
// a key. It then copies each cell's text, first to its queue and then to its table.
func (in *Input) affordText(cells []column.Vector, room int64) error {
	if len(in.keyFields) == 0 {
		return nil
	}
	var text int64
	for i := range cells {
		if cells[i].Type == column.String {
			text += cells[i].TextSize()
		}
	}
	if text == 0 {
		return nil
	}
	return in.engine.Graph.Meter().Afford(room + 2*text)
}

// convert gives cells as another type, by the rules of Add.
func (in *Input) convert(cells *column.Vector, to column.Type) (column.Vector, error) {
	if cells.Type == to {
		return *cells, nil
	}
	if common, meet := column.Common(cells.Type, to); meet && common == to {
		wide, row, err := cells.Widen(nil, to, in.engine.Zone)
		if err != nil {
			return wide, fmt.Errorf("row %d: %w", row, err)
		}
		return wide, nil
	}
	converted := (*column.Scratch)(nil).Vector(to, cells.N)
	for i := range cells.N {
		if err := converted.Set(i, cellValue(cells.Value(i, in.engine.Zone), to), in.engine.Zone); err != nil {
			return converted, fmt.Errorf("row %d: %w", i, err)
		}
	}
	return converted, nil
}

// orderTimes tells of skipped and repeated times among cells that were given as
// text. Without a key, rows have an order, which the repeated ones then follow.
func (in *Input) orderTimes(name string, cells *column.Vector, given func(row int) any) {
	zone := in.engine.Zone
	if zone == time.UTC {
		return
	}
	clock := when.Reader{Zone: zone}
	for row := range cells.N {
		if text, isText := given(row).(string); isText {
			_, _ = clock.ReadISO(row, text) // it has been read once
		}
	}
	times := when.Column{Times: cells.Ints, Nulls: cells.Nulls, Odd: clock.Odd, Zone: zone}
	in.mu.Lock()
	if in.orders[name] == nil {
		in.orders[name] = new(when.Order)
	}
	take := in.orders[name].Continue
	if len(in.keyFields) > 0 {
		take = in.orders[name].Ignore
	}
	remark := take(times)
	in.mu.Unlock()
	if remark != "" {
		in.engine.Notice(fmt.Sprintf("the input's column %q %s", name, remark))
	}
}

// cellValue readies a value for a column of type t, which takes a clock time as a file's would.
func cellValue(value any, t column.Type) reflect.Value {
	if text, isText := value.(string); isText && t == column.Duration {
		if d, isClock := infer.ClockDuration(text); isClock {
			return reflect.ValueOf(d)
		}
	}
	return reflect.ValueOf(value)
}
