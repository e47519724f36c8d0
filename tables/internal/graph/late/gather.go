package late

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A Gatherer brings late keys to a merge of parts. The merge's fields are those of one
// part, whose carriers lead only to that part's sources. The late cells of other sources,
// which may be unknown until a later part comes, are copied to Columns of the merge's own.
type Gatherer struct {
	fields []column.Field
	// copies has Columns for each group of carriers. Its carrier is in that group.
	copies map[int]*Columns
}

// NewGatherer adds a carrier to each group that like has. If it has none, mayGain asks for one.
func NewGatherer(like []column.Field, mayGain bool) *Gatherer {
	g := &Gatherer{copies: map[int]*Columns{}}
	carriers := countCarriers(like)
	addCarrier := func(group int) {
		columns := NewColumns(nil, true)
		f := columns.fields[0]
		f.Name = carrierName(carriers + len(g.copies))
		f.Late = &carrier{registry: columns.registry, group: group}
		g.fields = append(g.fields, f)
		g.copies[group] = columns
	}
	for _, f := range like {
		g.fields = append(g.fields, Keep(f)) // other parts may have it when this one has not
		if c, isCarrier := f.Late.(*carrier); isCarrier && g.copies[c.group] == nil {
			addCarrier(c.group)
		}
	}
	if mayGain && len(g.copies) == 0 {
		addCarrier(0)
	}
	return g
}

// Fields gives the merge's fields: like's, and the added carriers.
func (g *Gatherer) Fields() []column.Field { return g.fields }

// Recycle implements column.Recycler.
func (g *Gatherer) Recycle(slots column.Rows, limit int) {
	for _, columns := range g.copies {
		columns.Recycle(slots, limit)
	}
}

// shares reports whether a part's field is one of the merge's carriers.
func (g *Gatherer) shares(f column.Field) bool {
	at := column.IndexOf(g.fields, f.Name)
	return at >= 0 && SameSource(f, g.fields[at])
}

// Brings reports whether a part's column of this name is a late key that the merge gains.
func (g *Gatherer) Brings(part []column.Field, name string) bool {
	_, isCopied := g.earlyGroup(part, name)
	return isCopied && len(g.copies) > 0 || g.sharesKey(part, name)
}

// sharesKey reports whether a key of this name has come in a source that the merge and the part share.
func (g *Gatherer) sharesKey(part []column.Field, name string) bool {
	return slices.ContainsFunc(part, func(f column.Field) bool {
		if !g.shares(f) {
			return false
		}
		r, awaits := awaiting(g.fields[column.IndexOf(g.fields, f.Name)], name)
		return awaits && r.find() != nil
	})
}

// earlyGroup finds the group for a column that a part had when it came, and the merge has not.
// It is that of the first carrier after the column, of those that lead to other sources.
func (g *Gatherer) earlyGroup(part []column.Field, name string) (group int, found bool) {
	at := column.IndexOf(part, name)
	if part[at].Hidden || column.IndexOf(g.fields, name) >= 0 || g.sharesKey(part, name) {
		return 0, false
	}
	for _, f := range slices.Concat(part[at:], part[:at]) {
		if c, isCarrier := f.Late.(*carrier); isCarrier && !g.shares(f) {
			return g.groupFor(c), true
		}
	}
	return 0, false
}

func (g *Gatherer) groupFor(c *carrier) int {
	if g.copies[c.group] == nil {
		return 0
	}
	return c.group
}

// A Part is what a Gatherer copies from one part.
type Part struct {
	carriers []column.Field         // that the merge does not share
	early    map[int][]column.Field // by group: see earlyGroup
}

// Part is given the fields that a part has when it comes.
func (g *Gatherer) Part(fields []column.Field) Part {
	var p Part
	for _, f := range fields {
		if IsCarrier(f) && !g.shares(f) {
			p.carriers = append(p.carriers, f)
		}
	}
	if len(p.carriers) == 0 {
		return p
	}
	p.early = map[int][]column.Field{}
	for _, f := range fields {
		if group, found := g.earlyGroup(fields, f.Name); found {
			p.early[group] = append(p.early[group], f)
		}
	}
	return p
}

// Write copies the late cells at some slots of a part to slots that the merge has just
// added. It must be called for all of those. The notices are as for Columns.Write.
func (g *Gatherer) Write(run *work.Run, p Part, from, to column.Rows) (notices []string, err error) {
	if len(g.copies) == 0 {
		return nil, p.refuseKeys()
	}
	for group, columns := range g.copies {
		carriers := slices.DeleteFunc(slices.Clone(p.carriers), func(f column.Field) bool {
			return g.groupFor(f.Late.(*carrier)) != group
		})
		fields := slices.Concat(p.early[group], columns.expect(carriers))
		for i, f := range fields {
			cells, err := f.Data.Read(nil, from)
			if err != nil {
				return nil, err
			}
			fields[i].Data = &cells
			fields[i].Late = nil
		}
		more, err := columns.Write(run, to, []Batch{{Fields: fields, Rows: to.N}})
		if err != nil {
			return nil, err
		}
		notices = append(notices, more...)
	}
	return notices, nil
}

// newKeys gives the keys that have come to some carriers and add a column, one of each name.
func newKeys(carriers []column.Field) (keys []*key) {
	listed := map[string]bool{}
	for _, f := range carriers {
		c := f.Late.(*carrier)
		for _, k := range c.registry.keys.Load().all[c.seen:] {
			if name := k.field.Name; !listed[name] && !c.hasTaken(name) {
				listed[name] = true
				keys = append(keys, k)
			}
		}
	}
	return keys
}

// expect gives a field for each new key of some carriers. A key that reveals a hidden column does so in c too.
func (c *Columns) expect(carriers []column.Field) (fields []column.Field) {
	for _, k := range newKeys(carriers) {
		name := k.field.Name
		f := (&placeholder{references(carriers, name)}).field()
		f.Name = name
		f.Hidden = k.field.Hidden
		f.Late = nil
		if k.reveals && c.byName[name] == nil {
			c.register(c.add(name, f), true)
		}
		f.Data = Await(carriers, f, ownZone)
		fields = append(fields, f)
	}
	return fields
}

// refuseKeys is for a merge that was made when no part could gain columns.
func (p Part) refuseKeys() error {
	for _, k := range newKeys(p.carriers) {
		if !k.field.Hidden {
			return fmt.Errorf("a part has gained the column %q, which other parts cannot; Select the columns to merge", k.field.Name)
		}
	}
	return nil
}
