package aligned

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
)

type stream struct {
	lines.Stream
	layout  *layout
	schema  *infer.Schema
	columns []string // the schema's
}

// follow needs a row, since the header alone does not show where its names divide.
func follow(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
	s := stream{Stream: lines.Stream{SkipRows: job.SkipRows}}
	text = text[:s.Whole(text)]
	l, err := findLayout(job, text)
	if err != nil {
		return nil, codec.Table{}, err
	}
	g, err := l.grid(job, text, job.SkipRows)
	if err != nil {
		return nil, codec.Table{}, err
	}
	if len(l.names) == 0 {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	var t infer.Table
	s.schema, t, err = infer.Fix(job.Run, g, l.names, job.Typing)
	if err != nil {
		return nil, codec.Table{}, err
	}
	if t.Rows == 0 {
		return nil, codec.Table{}, codec.ErrNoRecord
	}
	s.layout = l
	for _, f := range t.Fields {
		s.columns = append(s.columns, f.Name)
	}
	return s, grid.Table(g, t), nil
}

func (s stream) Decode(job codec.Job, text []byte) (codec.Table, error) {
	g, err := s.layout.grid(job, text, 0)
	if err != nil {
		return codec.Table{}, err
	}
	t, err := s.schema.Columns(job.Run, g, g.Names, job.Typing.History)
	if i := slices.IndexFunc(g.Names, func(name string) bool { return !slices.Contains(s.columns, name) }); i >= 0 {
		t.Notices = append(t.Notices, fmt.Sprintf("the new column %q is left out; Types(%q) declares it", g.Names[i], g.Names[i]+" string"))
	}
	return grid.Table(g, t), err
}

// Restart takes the layout of a file that starts with a header, whose widths are its own.
func (s stream) Restart(text []byte) (codec.Stream, int, error) {
	start, err := s.Start(text)
	if err != nil {
		return nil, 0, err
	}
	next := takeSample(text, s.SkipRows)
	l, err := next.layout()
	switch {
	case err != nil:
		return nil, 0, err
	case len(l.words) > 0 && l.words[0] != s.layout.words[0]:
		return s, start, nil
	case len(next.rows) == 0:
		return nil, 0, codec.ErrNoRecord
	}
	s.layout = l
	return s, start, nil
}
