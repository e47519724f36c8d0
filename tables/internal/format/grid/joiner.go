package grid

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/work"
)

// A joiner matches the columns of windows by name. While its survey runs, mu guards
// byName and nameless; afterwards nothing changes.
type joiner struct {
	job    codec.Job // with no Run
	files  []Large
	parts  []window.Part
	size   int
	survey *infer.Survey

	mu       sync.Mutex
	byName   map[string]*joinedColumn
	nameless [][]*joinedColumn // by file: its last columns, whose names are made up
}

// A joinedColumn is one column of the whole.
type joinedColumn struct {
	*infer.Column
	name   string
	first  place
	isKept bool // some file names it, or has a value in it or to its right
}

// A place is a cell of a segment's rows.
type place struct{ segment, cell int }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.segment, other.segment), cmp.Compare(p.cell, other.cell))
}

// typeColumns gives the typed columns in order of first appearance, and then the other declared ones.
func (j *joiner) typeColumns(run *work.Run) (columns []*infer.Column, notices []string, err error) {
	if err := j.survey.Run(run, j.visit); err != nil {
		return nil, nil, err
	}
	var names []string
	for _, c := range slices.SortedFunc(maps.Values(j.byName), func(a, b *joinedColumn) int { return a.first.compare(b.first) }) {
		names = append(names, c.name)
		columns = append(columns, c.Column)
	}
	if err := infer.CheckDensity(j.survey.Rows(), len(names), j.size); err != nil {
		return nil, nil, err
	}
	known, absent, err := j.job.Typing.Plan(names)
	if err != nil {
		return nil, nil, err
	}
	for i, k := range known {
		columns[i].Change(k) // among all the names, a declaration may mean another column
	}
	if err := j.survey.Run(run, j.visit); err != nil {
		return nil, nil, err
	}
	notices = j.survey.Notices(columns)
	for _, d := range absent {
		columns = append(columns, j.survey.Add(infer.Known{Name: d.Name, Declared: &d}))
		notices = append(notices, infer.AbsenceNotice(d.Name, names))
	}
	return columns, notices, nil
}

func (j *joiner) grid(run *work.Run, w *window.Window) (Grid, error) {
	job := j.job
	job.Run = run
	return j.files[w.File].Grid(job, w)
}

// visit shows a window's cells to the survey.
func (j *joiner) visit(run *work.Run, w *window.Window) error {
	g, err := j.grid(run, w)
	if err != nil {
		return err
	}
	columns, err := j.columnsOf(w, g)
	if err != nil {
		return err
	}
	room := 0
	for _, rows := range g.Room() {
		room += rows
	}
	if err := infer.CheckDensity(room, len(columns), j.size); err != nil {
		return err
	}
	if err := j.survey.Take(run, w, g, columns); err != nil {
		return err
	}
	if rejects := g.Rejects(); len(rejects) > 0 { // a later visit may not have scanned it all
		j.survey.Reject(w, rejects)
	}
	return nil
}

// columnsOf gives the columns of a window's grid, and adds those that are new.
func (j *joiner) columnsOf(w *window.Window, g Grid) ([]*infer.Column, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	columns := make([]*infer.Column, len(g.Names))
	var nameless []*joinedColumn
	for i, name := range g.Names {
		here := place{w.Segment, i}
		c := j.byName[name]
		if c == nil {
			c = &joinedColumn{Column: j.survey.Add(j.provisionalPlan(name)), name: name, first: here}
			j.byName[name] = c
		}
		if len(j.byName) > cells.MaxColumns {
			return nil, cells.ErrManyColumns
		}
		if here.compare(c.first) < 0 {
			c.first = here
		}
		if i < len(g.Names)-g.Nameless {
			c.isKept = true
		} else {
			nameless = append(nameless, c)
		}
		columns[i] = c.Column
	}
	j.nameless[w.File] = nameless
	return columns, nil
}

// provisionalPlan gives what Types would say of a column that was the only one.
func (j *joiner) provisionalPlan(name string) infer.Known {
	known, _, err := j.job.Typing.Plan([]string{name})
	if err != nil { // it comes again among all the names, if it is real
		return infer.Known{Name: name, Class: infer.Guessed}
	}
	return known[0]
}

// unpadded drops the last columns of each file that have neither name nor text.
func (j *joiner) unpadded(columns []*infer.Column) []*infer.Column {
	for _, last := range j.nameless {
		isKept := false
		for _, c := range slices.Backward(last) {
			isKept = isKept || c.Type() != column.String || c.HasText()
			c.isKept = c.isKept || isKept
		}
	}
	isPadding := map[*infer.Column]bool{}
	for _, c := range j.byName {
		isPadding[c.Column] = !c.isKept
	}
	return slices.DeleteFunc(columns, func(c *infer.Column) bool { return isPadding[c] })
}

// split is an infer.Splitter.
func (j *joiner) split(run *work.Run, w *window.Window, _ []*infer.Column) (infer.Source, []*infer.Column, error) {
	g, err := j.grid(run, w)
	if err != nil {
		return nil, nil, err
	}
	columns := make([]*infer.Column, len(g.Names))
	for i, name := range g.Names {
		columns[i] = j.byName[name].Column
	}
	return g, columns, nil
}
