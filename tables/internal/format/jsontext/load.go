package jsontext

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A loadedColumn is a plan that has been carried out.
type loadedColumn struct {
	plan
	infer.Typed
}

func (c *loadedColumn) isText() bool { return c.Vector.Type == column.String }

// hidesEmpty reports whether "" has passed for null among times or durations.
func (c *loadedColumn) hidesEmpty() bool {
	return c.Class == infer.Strings && c.kinds.has(kindEmpty) && !c.isText()
}

// manyKeys or more may be data, so they are counted before memory is spent on their columns.
const manyKeys = 1000

// guess reads the columns that a sample shows, and so learns all the keys.
func (s *source) guess() ([]loadedColumn, error) {
	if err := s.sample(); err != nil {
		return nil, err
	}
	dense := s.rows()*len(s.seen) <= len(s.text)
	if len(s.seen) < manyKeys || dense {
		// An error here is the guess's fault, or else it will come again.
		columns, err := s.loadSeen()
		if err == nil {
			return columns, nil
		}
	}
	return nil, s.scanAllKeys()
}

// loadSeen reads the columns of the keys that have been seen so far.
func (s *source) loadSeen() ([]loadedColumn, error) {
	plans, err := s.plans(s.rows())
	if err != nil {
		return nil, err
	}
	return s.load(plans)
}

// settle gives the columns, reading only those that were not guessed right.
func (s *source) settle(guessed []loadedColumn) ([]loadedColumn, error) {
	plans, err := s.plans(s.rows())
	if err != nil {
		return nil, err
	}
	if err := checkDensity(plans, s.rows(), len(s.text)); err != nil {
		return nil, err
	}
	byName := make(map[string]*loadedColumn, len(guessed))
	for i := range guessed {
		byName[guessed[i].Name] = &guessed[i]
	}
	columns := make([]loadedColumn, len(plans))
	var wrong []int
	for i, p := range plans {
		columns[i].plan = p
		if g := byName[p.Name]; g != nil && g.readsAs(&p) {
			columns[i].Typed = g.Typed
		} else {
			wrong = append(wrong, i)
		}
	}
	if err := s.reload(columns, wrong); err != nil {
		return nil, err
	}
	return columns, s.reloadWithEmpty(columns)
}

// reloadWithEmpty reads again, as text, the columns in which "" has passed for null.
func (s *source) reloadWithEmpty(columns []loadedColumn) error {
	var wrong []int
	for i := range columns {
		if c := &columns[i]; c.hidesEmpty() {
			c.Class = infer.Text
			wrong = append(wrong, i)
		}
	}
	return s.reload(columns, wrong)
}

// reload reads again the columns at these indexes.
func (s *source) reload(columns []loadedColumn, which []int) error {
	if len(which) == 0 {
		return nil
	}
	plans := make([]plan, len(which))
	for i, at := range which {
		plans[i] = columns[at].plan
	}
	fresh, err := s.load(plans)
	for i, c := range fresh {
		columns[which[i]] = c
	}
	return err
}

func (s *source) load(plans []plan) ([]loadedColumn, error) {
	typed, err := infer.Classed(s.job.Run, newPass(s, plans), knownOf(plans), s.job.Typing, s.growing)
	columns := make([]loadedColumn, len(typed))
	for i := range typed {
		columns[i] = loadedColumn{plans[i], typed[i]}
	}
	return columns, err
}

// table finishes the columns, of which lists are still JSON text.
func (s *source) table(columns []loadedColumn) (codec.Table, error) {
	t := codec.Table{Rows: s.rows(), Records: s.records(), Rejects: s.rejects()}
	for i := range columns {
		c := &columns[i]
		field := column.Field{Name: c.Name, Type: c.Vector.Type, Untyped: s.growing && c.isUntyped(), Data: c.Vector}
		if c.isList() {
			var err error
			field, err = decodeLists(s.job.Run, field, elementType(c.kinds, s.growing))
			if err != nil {
				return t, err
			}
		}
		t.Fields = append(t.Fields, field)
		t.Rejects = append(t.Rejects, c.Misfits...)
	}
	t.Notices = s.columnNotices(columns)
	return t, nil
}
