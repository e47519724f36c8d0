package jsontext

// Invariants of a survey:
//   - The catalog's mu guards it and the survey's columns.
//   - While workers run, columns are only added, and a column's plan never changes.
//     A worker's cells thus suit the column, whatever others have found since.
//   - A column that is added while workers run is taken from every segment that has
//     values of its key. One that is added afterwards may be in any.

import (
	"errors"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/structlog"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/work"
)

// errSequence ends the survey of lines that have proved to be a sequence.
var errSequence = errors.New("an object spans lines, or shares one")

func openLarge(job codec.Job, file *io.SectionReader, keep segment.Keep) (codec.Opened, error) {
	if err := checkOptions(job.Options); err != nil {
		return codec.Opened{}, err
	}
	start, err := window.Skip(file, job.SkipRows)
	if err != nil {
		return codec.Opened{}, err
	}
	f := largeFile{file, start}
	l, head, err := f.layout(job.PieceBytes)
	if err != nil {
		return codec.Opened{}, err
	}
	size := window.Size(job.PieceBytes, job.Run.ChunkRows, head)
	opened, err := f.open(job, l, size, keep)
	if errors.Is(err, errSequence) {
		return f.open(job, asSequence, size, keep)
	}
	return opened, err
}

// open types the file in segments of about size bytes.
func (f largeFile) open(job codec.Job, l layout, size int, keep segment.Keep) (codec.Opened, error) {
	recogniseHead := func(head []byte) (*structlog.Log, int) { return recognise(job, l, head) }
	log, err := structlog.RecogniseFile(f.SectionReader, f.start, recogniseHead)
	if err != nil {
		return codec.Opened{}, err
	}
	c := newCatalog(job, l, log)
	text, err := f.segments(c, l, size)
	if err != nil {
		return codec.Opened{}, err
	}
	s := &survey{
		splitter: splitter{catalog: c, file: f, layout: l},
		types:    infer.NewSurvey(text, infer.Verbatim(job.Typing.Zone), keep),
		byKey:    map[key]*surveyedColumn{},
		scanned:  make([]bool, text.Len()),
	}
	columns, err := s.settle()
	if err != nil {
		return codec.Opened{}, err
	}
	return s.finish(columns)
}

// A splitter finds the records of a large file's segments.
type splitter struct {
	*catalog
	file   largeFile
	layout layout
}

// source gives the records of a window, and any text in it that is none.
func (s splitter) source(run *work.Run, w *window.Window) (*source, []cells.Reject, error) {
	src := &source{catalog: s.catalog, text: w.Text, start: w.Start, line: w.Line}
	if s.layout == asLines {
		src.pieces = []piece{{end: len(w.Text), room: s.roomFor(w.Text, w.Lines)}}
		return src, nil, nil
	}
	job := s.job
	job.Run = run
	d := newDocument(job, w.Text)
	d.line = w.Line
	d.isPart = !w.AtEnd()
	err := d.cut(s.layout, 0, w.Start > s.file.start)
	src.pieces = d.pieces
	return src, d.rejects, err
}

// A survey finds the columns of a large file. Each key's class is guessed from the
// first segment that has it, and the column is read again only if that was wrong.
type survey struct {
	splitter
	types *infer.Survey

	columns []*surveyedColumn
	byKey   map[key]*surveyedColumn
	scanned []bool // by segment; only the worker that has a segment touches its element
}

// A surveyedColumn is a plan that an infer.Survey carries out.
type surveyedColumn struct {
	plan
	cells *infer.Column
}

// passOf gives the cells of some columns, and the column of each.
func passOf(src *source, columns []*surveyedColumn) (*pass, []*infer.Column) {
	plans := make([]plan, len(columns))
	targets := make([]*infer.Column, len(columns))
	for i, c := range columns {
		plans[i] = c.plan
		targets[i] = c.cells
	}
	return newPass(src, plans), targets
}

// settle gives the columns, with their final types.
func (s *survey) settle() ([]*surveyedColumn, error) {
	err := s.types.Run(s.job.Run, s.visit)
	if slices.Contains(s.scanned, false) || s.types.Rows() > column.MaxRows {
		return nil, err
	}
	// Any other error is the guess's fault, or else it will come again.
	plans, err := s.plans(s.types.Rows())
	if err != nil {
		return nil, err
	}
	if err := checkDensity(plans, s.types.Rows(), int(s.file.Size())); err != nil {
		return nil, err
	}
	s.adopt(plans)
	if err := s.types.Run(s.job.Run, s.visit); err != nil {
		return nil, err
	}
	for _, c := range s.columns {
		if l := c.loaded(); l.hidesEmpty() {
			c.Class = infer.Text
			c.cells.Change(c.Known)
		}
	}
	return s.columns, s.types.Run(s.job.Run, s.visit)
}

// visit shows a window to the columns. On the first visit it also adds those of the window's new keys.
func (s *survey) visit(run *work.Run, w *window.Window) error {
	src, rejects, err := s.source(run, w)
	if err != nil {
		return err
	}
	s.mu.Lock()
	known := s.columns
	s.mu.Unlock()
	if err := s.take(run, w, src, known); err != nil {
		return err
	}
	if s.scanned[w.Segment] {
		return nil
	}
	rejects = append(src.rejects(), rejects...)
	if err := s.checkForSequence(w, rejects); err != nil {
		return err
	}
	s.types.Reject(w, rejects)
	if err := s.take(run, w, src, s.addColumns(src, len(known))); err != nil {
		return err
	}
	s.scanned[w.Segment] = true
	return nil
}

func (s *survey) take(run *work.Run, w *window.Window, src *source, columns []*surveyedColumn) error {
	ps, targets := passOf(src, columns)
	return s.types.Take(run, w, ps, targets)
}

// checkForSequence gives errSequence if a line was rejected only for being taken alone.
func (s *survey) checkForSequence(w *window.Window, rejects []cells.Reject) error {
	if s.layout != asLines || s.log != nil {
		return nil
	}
	for _, r := range rejects {
		starts, err := s.file.startsSequence(w.Text[r.Start:], w.Start+r.Start)
		if err != nil {
			return err
		}
		if starts {
			return errSequence
		}
	}
	return nil
}

// addColumns guesses a column for each new key of a source that has been scanned.
// It gives all the columns but the first known, with any that other workers have added.
func (s *survey) addColumns(src *source, known int) []*surveyedColumn {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range src.pieces {
		for _, seen := range src.pieces[i].seen {
			if s.byKey[seen.key] == nil && seen.hasValues() && len(s.columns) < manyKeys {
				s.add(s.guessPlan(seen))
			}
		}
	}
	return s.columns[known:]
}

func (s *survey) add(p plan) *surveyedColumn {
	c := &surveyedColumn{plan: p, cells: s.types.Add(p.Known)}
	s.columns = append(s.columns, c)
	if !p.absent {
		s.byKey[p.key] = c
	}
	return c
}

// adopt puts the final plans in place of the guesses.
func (s *survey) adopt(plans []plan) {
	guessed := s.byKey
	s.columns = nil
	s.byKey = map[key]*surveyedColumn{}
	for _, p := range plans {
		c := guessed[p.key]
		if c == nil || p.absent {
			s.addLate(p)
			continue
		}
		delete(guessed, p.key)
		c.plan = p
		c.cells.Change(p.Known)
		s.columns = append(s.columns, c)
	}
	for _, c := range guessed {
		c.cells.Drop()
	}
}

// addLate adds a column that no segment has been read for.
func (s *survey) addLate(p plan) {
	c := s.add(p)
	if !p.hasValues() {
		return
	}
	for segment := range s.scanned {
		c.cells.Need(segment)
	}
}

// loaded gives the column as Read would, but with no rows.
func (c *surveyedColumn) loaded() loadedColumn {
	return loadedColumn{c.plan, infer.Typed{Vector: &column.Vector{Type: c.cells.Type()}, Notice: c.cells.Notice()}}
}

func (s *survey) finish(columns []*surveyedColumn) (codec.Opened, error) {
	typed := make([]loadedColumn, len(columns))
	targets := make([]*infer.Column, len(columns))
	byTarget := map[*infer.Column]*surveyedColumn{}
	for i, c := range columns {
		typed[i] = c.loaded()
		targets[i] = c.cells
		byTarget[c.cells] = c
	}
	rejects, err := s.types.Rejects(s.job.Run, targets)
	if err != nil {
		return codec.Opened{}, err
	}
	notices := s.columnNotices(typed)
	s.job.Run = nil
	split := func(run *work.Run, w *window.Window, wanted []*infer.Column) (infer.Source, []*infer.Column, error) {
		own := make([]*surveyedColumn, len(wanted))
		for i, target := range wanted {
			own[i] = byTarget[target]
		}
		src, _, err := s.source(run, w)
		ps, _ := passOf(src, own)
		return ps, wanted, err
	}
	texts, pages := s.types.Source(targets, split)
	source := newListSource(texts, typed)
	pages = slices.DeleteFunc(pages, func(p segment.Page) bool { return source.isList(p.Field) })
	return codec.Opened{Source: s.log.Aliased(source), Records: texts, Rejects: rejects, Notices: notices, Pages: pages}, nil
}
