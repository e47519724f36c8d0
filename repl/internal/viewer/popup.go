package viewer

import (
	"slices"

	"github.com/weir/weir/repl/internal/viewer/layout"
	"github.com/weir/weir/tables/host"
)

// A popup is a record, or the list of keys, shown in place of the grid.
type popup struct {
	fields []host.Field // nil for the keys

	lines  []string
	width  int // that lines were laid out for
	top    int
	height int
}

// update replaces the fields, and keeps the place in them.
func (p *popup) update(fields []host.Field) {
	if !slices.Equal(p.fields, fields) {
		p.fields = fields
		p.width = 0
	}
}

func (p *popup) draw(canvas layout.Canvas, height int, search string) []string {
	if p.width != canvas.Width {
		p.lines = p.layOut(canvas, search)
		p.width = canvas.Width
	}
	p.height = height
	p.top = max(min(p.top, len(p.lines)-height), 0)
	return p.lines[p.top:min(p.top+height, len(p.lines))]
}

func (p *popup) layOut(canvas layout.Canvas, search string) []string {
	if p.fields == nil {
		return canvas.Keys(keyList)
	}
	fields := make([]layout.Field, len(p.fields))
	for i, field := range p.fields {
		fields[i] = layout.Field{Name: field.Name, Cell: field.Cell}
	}
	return canvas.Record(fields, search)
}

func (p *popup) scroll(key string) (used bool) {
	switch key {
	case up, "k":
		p.top--
	case down, "j":
		p.top++
	case pageUp, "b":
		p.top -= p.height
	case pageDown, " ":
		p.top += p.height
	case home, "g":
		p.top = 0
	case end, "G":
		p.top = len(p.lines)
	default:
		return false
	}
	return true
}
