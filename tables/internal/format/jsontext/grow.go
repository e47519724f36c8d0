package jsontext

import (
	"maps"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// grow adds the columns of new keys to the stream, which must not be shared yet, and to
// the table of a source that has been scanned.
func (s *stream) grow(src *source, t *codec.Table) error {
	plans, extra := s.latePlans(src)
	var columns []loadedColumn
	if len(plans) > 0 {
		var err error
		columns, err = src.load(plans)
		if err != nil {
			return err
		}
		if err := src.reloadWithEmpty(columns); err != nil {
			return err
		}
		late, err := src.table(columns)
		if err != nil {
			return err
		}
		t.Fields = append(t.Fields, late.Fields...)
		t.Notices = append(t.Notices, late.Notices...)
		for i := range columns {
			t.Rejects = append(t.Rejects, columns[i].Misfits...)
		}
		s.add(src, columns)
	}
	if len(extra) == 0 {
		return nil
	}
	return addExtra(src, extra, t)
}

// latePlans gives a plan for each key that is new, or has its first values, and then
// the keys that the limit leaves without a column.
func (s *stream) latePlans(src *source) (plans []plan, extra map[key]target) {
	extra = map[key]target{}
	var taken []string
	for _, seen := range src.keysInOrder() {
		_, hasColumn := s.targets[seen.key]
		_, isDeclared := s.declaredAbsent[seen.label()]
		name, isUntyped := s.untyped[seen.key]
		isEmptyParent := seen.kinds&^(kindNull|kindObject) == 0 && s.parents[seen.name]
		isParent := seen.isOnlyParent() || isEmptyParent
		staysUntyped := isUntyped && !seen.hasValues()
		if hasColumn || isDeclared || isParent || staysUntyped {
			continue
		}
		if !isUntyped {
			if taken == nil {
				taken = s.takenNames()
			}
			if len(taken) > column.MostKeys+len(s.aliases) {
				extra[seen.key] = target{column: nowhere, isExtra: true}
				continue
			}
			name = header.Names(append(taken, seen.numbered()))[len(taken)]
			taken = append(taken, name)
		}
		p := src.guessPlan(seen)
		p.Name = name
		if p.Declared != nil && p.Declared.Name != name {
			p.Known = infer.Known{Name: name, Class: classOf(seen.kinds)}
		}
		plans = append(plans, p)
	}
	return plans, extra
}

// takenNames gives those that no new column may have.
func (s *stream) takenNames() []string {
	names := slices.AppendSeq(slices.Clone(s.names), maps.Values(s.untyped))
	for _, a := range s.aliases {
		names = append(names, a.Role.Alias())
	}
	return append(names, column.Extra)
}

// addExtra gives the table a column in which some keys are a JSON object.
func addExtra(src *source, keys map[key]target, t *codec.Table) error {
	ps := &pass{source: src, targets: keys, width: 1}
	typed, err := infer.Classed(src.job.Run, ps, []infer.Known{{Name: column.Extra}}, src.job.Typing, false)
	if err != nil {
		return err
	}
	t.Fields = append(t.Fields, column.Field{Name: column.Extra, Type: column.String, Data: typed[0].Vector})
	t.Notices = append(t.Notices, structlog.ExtraNotice())
	return nil
}

// add gives columns to the stream, which must not be shared yet.
func (s *stream) add(src *source, columns []loadedColumn) {
	s.columns = slices.Clip(s.columns)
	s.names = slices.Clip(s.names)
	s.targets = writableCopy(s.targets)
	s.declaredAbsent = writableCopy(s.declaredAbsent)
	s.untyped = writableCopy(s.untyped)
	s.parents = writableCopy(s.parents)
	var typed []infer.Typed
	for _, c := range columns {
		if c.isUntyped() {
			s.untyped[c.key] = c.Name
			continue
		}
		s.addFixed(fixedColumn{plan: c.plan, typ: c.Vector.Type, element: elementType(c.kinds, true)})
		typed = append(typed, c.Typed)
	}
	for _, seen := range src.seen {
		if seen.kinds.has(kindParent) {
			s.parents[seen.name] = true
		}
	}
	s.schema = s.schema.With(typed)
	s.aliases = slices.Concat(s.aliases, s.log.Aliases(s.takenNames()))
}

func (s *stream) addFixed(c fixedColumn) {
	t := c.target(len(s.columns))
	s.columns = append(s.columns, c)
	s.names = append(s.names, c.Name)
	if !c.absent {
		s.targets[c.key] = t
		delete(s.untyped, c.key)
		return
	}
	s.declaredAbsent[c.Name] = t
	for at := range len(c.Name) {
		if c.Name[at] == '.' {
			s.parents[c.Name[:at]] = true
		}
	}
}

// writableCopy gives a copy of a map, even of a nil one.
func writableCopy[K comparable, V any](m map[K]V) map[K]V {
	own := make(map[K]V, len(m))
	maps.Copy(own, m)
	return own
}
