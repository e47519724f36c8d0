package merge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/graph/late"
)

// Parts gives the table that each slot of a directory holds, and its name for messages.
type Parts interface {
	Part(slot int) *graph.Node
	Name(slot int) string
}

// OfParts stacks the tables of a directory's rows, as those come and go. Their
// columns are like these. A row's order key is that of its table's row in the
// directory, then its own. Unless live is set, directory and parts are static.
func OfParts(directory *graph.Table, parts Parts, like []column.Field, live bool, zone *time.Location, notice func(string)) graph.Spec {
	op := &partMerger{parts: parts, notice: notice, members: map[*graph.Node]member{}, sorted: map[string]graph.Identity{}}
	spec := graph.Spec{Op: op, Inputs: []*graph.Table{directory}}
	var l layout = &op.stack
	if live {
		l = &op.mixture
		spec.Shape = graph.General
		spec.Recyclers = []column.Recycler{&op.mixture}
	}
	gatherer := late.NewGatherer(like, live && anyMayGain(directory, parts))
	if live {
		spec.Recyclers = append(spec.Recyclers, gatherer)
		spec.Identity.Strip = op.strip
	}
	fields := through(l, gatherer.Fields())
	for i, f := range gatherer.Fields() {
		if column.IndexOf(like, f.Name) < 0 { // a carrier of the gatherer's
			fields[i].Data = f.Data
		}
	}
	op.columns = schema{fields, gatherer, zone}
	spec.Fields = op.columns.fields
	return spec
}

// anyMayGain reports whether a part may gain columns, as far as a static directory shows.
func anyMayGain(directory *graph.Table, parts Parts) bool {
	if directory.Shape != graph.Static {
		return false
	}
	for slot := range directory.Len() {
		if slices.ContainsFunc(parts.Part(slot).Table().Fields, late.IsCarrier) {
			return true
		}
	}
	return false
}

type partMerger struct {
	parts   Parts
	notice  func(string)
	columns schema
	stack   stack   // if static
	mixture mixture // if live
	members map[*graph.Node]member
	most    int // of members, for graph.Shrink
	// sorted has the parts whose rows can move, by the prefix of their keys.
	sorted map[string]graph.Identity
}

// strip is for graph.Identity.
func (op *partMerger) strip(key string) string {
	for size := 0; size < len(key) && len(op.sorted) > 0; size++ {
		if part, found := op.sorted[key[:size]]; found {
			return key[:size] + part.Of(key[size:])
		}
	}
	return key
}

// A member is a table that is merged: more than once, if a transform gave it for several keys.
type member struct {
	from     *source
	late     late.Part
	prefixes map[string]struct{}
}

func (op *partMerger) Step(s *graph.Step) error {
	change := s.Change(0)
	if s.First {
		if err := op.settleSchema(change.Added.Slots); err != nil {
			return err
		}
	}
	for i, prefix := range change.Removed.Keys {
		op.leave(s, prefix, op.parts.Part(change.Removed.Slots.At(i)))
	}
	for part, changed := range s.AdoptedChanges() {
		m := op.members[part]
		for prefix := range m.prefixes {
			if err := op.apply(s, prefix, m, changed); err != nil {
				return err
			}
		}
	}
	if err := op.checkSize(s, change.Added.Slots); err != nil {
		return err
	}
	for i := range change.Added.Len() {
		if err := op.enter(s, change.Added.Key(i), change.Added.Slots.At(i)); err != nil {
			return err
		}
	}
	return nil
}

// settleSchema makes the result's columns able to hold those of the parts at these slots.
func (op *partMerger) settleSchema(slots column.Rows) error {
	for i := range slots.N {
		slot := slots.At(i)
		if err := op.columns.widen(op.parts.Part(slot).Table().Fields); err != nil {
			return fmt.Errorf("%s %w", op.parts.Name(slot), err)
		}
	}
	return nil
}

// checkSize refuses to add the parts at these slots if their rows are too many.
func (op *partMerger) checkSize(s *graph.Step, slots column.Rows) error {
	rows := s.Out().Len()
	for i := range slots.N {
		rows += op.parts.Part(slots.At(i)).Status().Size
	}
	if s.Out().Shape == graph.General {
		return s.CheckRoom(rows, mixedBytes)
	}
	return graph.CheckSize(rows)
}

func (op *partMerger) leave(s *graph.Step, prefix string, part *graph.Node) {
	s.RemoveUnder(prefix)
	s.Disown(part)
	delete(op.sorted, prefix)
	delete(op.members[part].prefixes, prefix)
	if len(op.members[part].prefixes) == 0 {
		delete(op.members, part)
		op.members = graph.Shrink(op.members, &op.most)
	}
}

func (op *partMerger) enter(s *graph.Step, prefix string, slot int) error {
	if err := s.Ctx.Err(); err != nil {
		return err
	}
	part := op.parts.Part(slot)
	t, err := s.Adopt(part)
	if err != nil {
		return fmt.Errorf("%s: %w", op.parts.Name(slot), err)
	}
	from, err := op.columns.source(t.Fields)
	if err != nil {
		return fmt.Errorf("%s %w", op.parts.Name(slot), err)
	}
	if s.Out().Shape == graph.Static {
		op.stack.push(from, t.Len())
		s.Append(t.Len())
		return from.checkWidened(s, t.Slots(0, t.Len()))
	}
	if _, known := op.members[part]; !known {
		op.members[part] = member{from, op.columns.gatherer.Part(t.Fields), map[string]struct{}{}}
	}
	op.members[part].prefixes[prefix] = struct{}{}
	if t.Identity.Strip != nil {
		op.sorted[prefix] = t.Identity
	}
	return op.apply(s, prefix, op.members[part], graph.Change{Added: t.Slice(0, t.Len())})
}

func (op *partMerger) apply(s *graph.Step, prefix string, m member, change graph.Change) error {
	added, err := op.mixture.apply(s, prefix, m.from, change)
	if err != nil {
		return err
	}
	notices, err := op.columns.gatherer.Write(s.Alone(nil), m.late, change.Added.Slots, added)
	for _, message := range notices {
		op.tell(s, "Merge: "+message)
	}
	return err
}

// tell gives a notice at once in a first step, and otherwise after the cycle.
func (op *partMerger) tell(s *graph.Step, message string) {
	if s.First {
		op.notice(message)
		return
	}
	s.After(func(context.Context) error {
		op.notice(message)
		return nil
	})
}
