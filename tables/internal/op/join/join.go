// Package join matches the rows of two tables by equal keys and by inequalities.
// It copies no cells: a result is an index into each input.
//
// A static right table is hashed once, and left rows look themselves up in
// parallel. A live one needs lists of both sides' rows by key, so that a
// change to the right finds the left rows that it concerns. With inequalities,
// the rows of each key are searched: in a rangeIndex if static, or else in a forest.
//
// Start at Join.Spec, which chooses the operator: lookup or expansion for a static
// right table, and live for one that changes.
package join

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/compute/keys"
	"github.com/weir/weir/tables/internal/graph"
)

// A Kind says what becomes of a left row with no match, or with several.
type Kind uint8

// Inner and Outer give a row for each match, whose order key is the left's and
// then the right's. The rest keep the left's order key.
const (
	Inner  Kind = iota // drops a row with no match
	Outer              // gives it nulls
	Lookup             // gives it nulls, and refuses several matches
	Exact              // refuses all but one match
	In                 // keeps the rows with a match
	NotIn              // keeps the rows with none
	Full               // is no single node: see Unmatched
)

// A Join describes a join. Its key columns give the same cells at every read.
type Join struct {
	Kind        Kind
	Left, Right *graph.Table
	// LeftKeys and RightKeys lie over each table's slots, and agree in type.
	LeftKeys, RightKeys []column.Field
	// Inequalities must hold too. Lookup and Exact have none.
	Inequalities []Inequality
	// NullsMatch makes null a key like any other.
	NullsMatch bool
	// Add is the columns, over the right's slots, that follow the left's.
	Add []column.Field
	// Shown is the left keys as errors show them, with times in Zone.
	Shown []column.Field
	Zone  *time.Location
	// Shared may be set if the right table is static.
	Shared *Shared
}

// Spec describes the join as a node.
func (j *Join) Spec() graph.Spec { return j.keeping(j.Left.Fields) }

// keeping is Spec for a result that begins with these columns over the left's slots.
func (j *Join) keeping(kept []column.Field) graph.Spec {
	j.Inequalities = arranged(j.Inequalities)
	givesNulls := j.Kind == Outer || j.Kind == Lookup
	out := indexes{left: new(column.Index), right: &column.Index{Outer: givesNulls}}
	spec := graph.Spec{
		Inputs:    []*graph.Table{j.Left, j.Right},
		Shape:     j.Left.Shape,
		Identity:  j.Left.Identity,
		Recyclers: []column.Recycler{out.left, out.right},
	}
	if j.pairs() && j.Right.Identity.Strip != nil { // nothing marks where the right's key starts
		spec.Identity.Lost = true
	}
	added := j.Add
	if j.Right.Shape == graph.Static {
		spec.Op = &expansion{Join: j, indexes: out}
		spec.Holds = graph.HoldsThrough(out.left)
		spec.SameRows = j.looksUp()
		if spec.SameRows {
			spec.Op = &lookup{Join: j, index: out.right}
			spec.Holds = graph.HoldsNothing
		}
	} else {
		op := newLive(j, out)
		spec.Op = op
		spec.SameRows = op.sameRows
		spec.Shape = graph.General
		if op.sameRows {
			spec.Shape = max(j.Left.Shape, graph.AppendOnly)
		}
		added = op.aliases.index.Gather(added)
		spec.Recyclers = append(spec.Recyclers, op.aliases)
	}
	if !spec.SameRows {
		kept = out.left.Gather(kept)
	}
	spec.Fields = slices.Concat(kept, out.right.Gather(added))
	return spec
}

// Unmatched describes the right rows that match no left row, as these columns over the
// right's slots. A full join is an Outer one, and then those.
func (j *Join) Unmatched(fields []column.Field) graph.Spec {
	mirror := &Join{Kind: NotIn, Left: j.Right, Right: j.Left, LeftKeys: j.RightKeys, RightKeys: j.LeftKeys, Zone: j.Zone}
	for _, in := range j.Inequalities {
		mirror.Inequalities = append(mirror.Inequalities, Inequality{Left: in.Right, Right: in.Left, Sign: in.Sign.mirrored()})
	}
	return mirror.keeping(fields)
}

// indexes map the result's slots to each side. They are allocated apart from
// the operator, so that a static result does not keep its hash table.
type indexes struct{ left, right *column.Index }

func (j *Join) looksUp() bool  { return j.Kind == Lookup || j.Kind == Exact }
func (j *Join) compares() bool { return len(j.Inequalities) > 0 }
func (j *Join) pairs() bool    { return j.Kind == Inner || j.Kind == Outer }

// width gives the number of result rows for a left row with so many matches.
func (j *Join) width(matches int32) int32 {
	switch j.Kind {
	case Inner:
		return matches
	case Outer:
		return max(matches, 1)
	case In:
		return min(matches, 1)
	case NotIn:
		return 1 - min(matches, 1)
	}
	return 1
}

// pairKey gives the order key of a matched pair, and unmatchedKey that of a left row
// without a match. The byte between keeps one from being a prefix of the other.
func pairKey(left, right string) string { return left + "\x01" + right }
func unmatchedKey(left string) string   { return left + "\x00" }

// checkProduct refuses a cross product that is too large, without reading a row.
func (j *Join) checkProduct(s *graph.Step) error {
	if !j.pairs() || len(j.LeftKeys) > 0 || j.compares() {
		return nil
	}
	return checkSize(s, s.In(0).Len()*s.In(1).Len())
}

const fewerPairs = "join on more keys, or filter either table first"

func checkSize(s *graph.Step, rows int) error {
	const pairBytes = 8
	if err := s.CheckSize(rows); err != nil {
		return fmt.Errorf("%w; %s", err, fewerPairs)
	}
	if err := s.CheckRoom(rows, pairBytes); err != nil {
		return fmt.Errorf("with %d rows, %w", rows, err)
	}
	return nil
}

func (j *Join) newGrouper() *keys.Grouper { return keys.GrouperOf(j.LeftKeys) }

func readKeys(s *column.Scratch, fields []column.Field, slots column.Rows) ([]column.Vector, error) {
	cells := make([]column.Vector, len(fields))
	for k, f := range fields {
		var err error
		cells[k], err = f.Data.Read(s, slots)
		if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// setNullsAside takes right rows with a null key out of their groups. Left rows
// with one then need no test, as their groups have nothing to match.
func (j *Join) setNullsAside(cells []column.Vector, groups []int32) {
	if j.NullsMatch {
		return
	}
	for k := range cells {
		for i, null := range cells[k].Nulls {
			if null {
				groups[i] = column.Missing
			}
		}
	}
}
