package viewer

import (
	"context"
	"errors"
	"slices"

	"github.com/weir/weir/tables/host"
)

var (
	errNoRow      = errors.New("the cursor is on no row")
	errNoColumn   = errors.New("the cursor is on no column")
	errLastColumn = errors.New("the only column cannot be hidden")
)

// A plan is how to make a sheet, and where to put its cursor.
type plan struct {
	parent *sheet
	steps  []host.Step
	meaning

	row          host.Row // if it is in the new table; may be nil
	line         int      // of the screen, for that row
	following    bool     // as in cursor
	column       int      // as in sheet
	wantedColumn string   // as in sheet
}

// nextPlan gives a plan that adds to the shown sheet and keeps the cursor where it is.
func (v *Viewer) nextPlan(steps ...host.Step) plan {
	s := v.sheet()
	p := plan{parent: s, steps: steps, meaning: s.meaning, following: s.cursor.following, column: s.column, wantedColumn: s.columnName()}
	if s.cursor.holdsRow {
		p.row = s.row()
		p.line = s.line()
	}
	return p
}

// build runs in a job. It alone makes a table, from the steps that it adds to the chain.
func (p plan) build(ctx context.Context, report host.Report) (outcome, error) {
	s := &sheet{table: p.parent.table, steps: slices.Concat(p.parent.steps, p.steps), meaning: p.meaning, column: p.column, wantedColumn: p.wantedColumn}
	if len(p.steps) > 0 {
		table, err := p.parent.table.Apply(ctx, p.steps, report)
		if err != nil {
			return outcome{}, err
		}
		s.table = table
		s.parent = p.parent
	}
	s.cursor.following = p.following
	if p.row == nil {
		return outcome{sheet: s}, nil
	}
	found, err := s.table.Locate(ctx, p.row)
	if err != nil {
		s.drop()
		return outcome{}, err
	}
	if found != nil {
		s.cursor = cursor{position: found.Position, top: max(found.Position-p.line, 0), holdsRow: true, anchor: found.Row}
	}
	return outcome{sheet: s}, nil
}

func (v *Viewer) carryOut(p plan) { v.begin(spell(p.steps), p.build) }

func (v *Viewer) where(formula string) {
	v.carryOut(v.nextPlan(host.Where(formula)))
}

// filter keeps, or leaves out, the rows with the cursor's value.
func (v *Viewer) filter(keep bool) error {
	return v.filterBy(v.nextPlan(), v.sheet().columnName(), keep)
}

func (v *Viewer) filterBy(p plan, column string, keep bool) error {
	row := v.sheet().row()
	if row == nil {
		return errNoRow
	}
	v.begin("filtering by "+column, func(ctx context.Context, report host.Report) (outcome, error) {
		step, err := row.Filter(ctx, column, keep)
		if err != nil {
			return outcome{}, err
		}
		p.steps = []host.Step{step}
		return p.build(ctx, report)
	})
	return nil
}

// ask gives the plan for a question about the cursor's column.
func (v *Viewer) ask(q host.Question) (plan, error) {
	s := v.sheet()
	if len(s.columnNames()) == 0 {
		return plan{}, errNoColumn
	}
	steps, err := s.table.Steps(q, s.columnName())
	return v.nextPlan(steps...), err
}

// lastSteps gives those that s added to its parent's.
func (s *sheet) lastSteps() []host.Step {
	if s.parent == nil {
		return nil
	}
	return s.steps[len(s.parent.steps):]
}

func isOne(steps []host.Step, method host.Method) bool {
	return len(steps) == 1 && steps[0].Method == method
}

// sort replaces a sort that came just before.
func (v *Viewer) sort(q host.Question) error {
	p, err := v.ask(q)
	if err != nil {
		return err
	}
	s := v.sheet()
	last := s.lastSteps()
	if n := len(last); n > 0 && last[n-1].Method == host.SortMethod {
		p.parent = s.parent
		p.steps = slices.Concat(last[:n-1], p.steps)
	}
	p.sorted = p.wantedColumn
	p.descending = q == host.SortDown
	p.row = nil
	p.following = false
	v.carryOut(p)
	return nil
}

// hide adds to a Drop that came just before.
func (v *Viewer) hide() error {
	s := v.sheet()
	if len(s.columnNames()) == 1 {
		return errLastColumn
	}
	p, err := v.ask(host.Hide)
	if err != nil {
		return err
	}
	if last := s.lastSteps(); isOne(last, host.DropMethod) && isOne(p.steps, host.DropMethod) {
		p.parent = s.parent
		p.steps = []host.Step{{Method: host.DropMethod, Args: slices.Concat(last[0].Args, p.steps[0].Args)}}
	}
	p.wantedColumn = ""
	v.carryOut(p)
	return nil
}

func (v *Viewer) count() error {
	p, err := v.ask(host.Count)
	if err != nil {
		return err
	}
	v.carryOut(plan{parent: p.parent, steps: p.steps, meaning: meaning{counted: p.parent, countedBy: p.wantedColumn}})
	return nil
}

func (v *Viewer) describe() error {
	p, err := v.ask(host.Describe)
	if err != nil {
		return err
	}
	v.carryOut(plan{parent: p.parent, steps: p.steps, meaning: meaning{described: true}})
	return nil
}

// hasCounts reports whether s still has both a counted value and its count.
func (s *sheet) hasCounts() bool {
	return s.counted != nil && s.frame != nil && len(s.frame.Columns) == 2
}

// open shows the cursor's record or, among counts, the rows that it counts.
func (v *Viewer) open() error {
	s := v.sheet()
	if s.hasCounts() {
		rows := s.counted
		p := plan{parent: rows, meaning: rows.meaning, following: rows.cursor.following, wantedColumn: s.countedBy}
		return v.filterBy(p, s.countedBy, true)
	}
	row := s.row()
	if row == nil {
		return errNoRow
	}
	s.pause()
	v.begin("reading the record", func(ctx context.Context, _ host.Report) (outcome, error) {
		fields, err := row.Record(ctx)
		return outcome{record: fields}, err
	})
	return nil
}

// neighbours shows the cursor's row with no filter or sort. Hidden columns stay hidden.
func (v *Viewer) neighbours() error {
	s := v.sheet()
	row := s.row()
	if row == nil {
		return errNoRow
	}
	p := plan{parent: v.sheets[0], row: row, line: s.cursor.rows / 2, column: s.column, wantedColumn: s.columnName()}
	if s.counted != nil {
		return errors.New("a count has no neighbours; Enter goes to its rows")
	}
	for _, step := range s.steps {
		if step.Method == host.DropMethod {
			p.steps = append(p.steps, step)
		}
	}
	if len(p.steps) == len(s.steps) {
		v.notice = "there is no filter"
		return nil
	}
	s.pause()
	v.begin("finding the row", func(ctx context.Context, report host.Report) (outcome, error) {
		made, err := p.build(ctx, report)
		if err != nil {
			return outcome{}, err
		}
		if !made.sheet.cursor.holdsRow {
			made.sheet.drop()
			return outcome{}, errors.New("the row has left the table")
		}
		made.sheet.amongNeighbours = true
		return made, nil
	})
	return nil
}
