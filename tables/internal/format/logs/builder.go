package logs

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/infer"
)

var errManyKeys = fmt.Errorf("there are more keys than the limit of %d columns; Format(\"text\") gives plain lines", cells.MaxColumns)

// A builder adds rows to a block. A row has at most one cell in a column, so a
// name that it repeats is told apart as k_2, k_3 and so on.
type builder struct {
	*block
	columnsByKey map[string]int32 // of the columns, by key and by name
	uses         []use            // by column
	row          int              // counts from 1
	err          error
}

// A use is the last row that had a column, and how often it had the name.
type use struct{ row, repeats int }

func newBuilder(b *block, fixed []columnInfo) builder {
	w := builder{block: b, columnsByKey: map[string]int32{}, row: 1}
	for _, h := range fixed {
		w.columnFor(h.name)
	}
	return w
}

// columnFor gives the column of a key, and adds one if the key is new.
func (w *builder) columnFor(key string) int32 {
	if c, isKnown := w.columnsByKey[key]; isKnown {
		return c
	}
	key = strings.Clone(key)
	name := header.Names([]string{key})[0]
	if name == column.Extra {
		name += "_2"
	}
	c, isKnown := w.columnsByKey[name]
	if !isKnown {
		c = int32(len(w.columns))
		w.columns = append(w.columns, columnInfo{name: name})
		w.uses = append(w.uses, use{})
		w.columnsByKey[name] = c
	}
	if len(w.columns) > cells.MaxColumns {
		w.err = errManyKeys
	}
	w.columnsByKey[key] = c
	return c
}

// reserve keeps the row's later keys out of a column, and gives that column. If the row has
// it already, it reserves and gives the column for the next repeat of the name.
func (w *builder) reserve(first int32) int32 {
	c := first
	for w.uses[c].row == w.row {
		w.uses[first].repeats++
		c = w.columnFor(w.columns[first].name + "_" + strconv.Itoa(w.uses[first].repeats))
	}
	w.uses[c] = use{row: w.row, repeats: 1}
	return c
}

// put adds a cell to the row. A nil value is a null.
func (w *builder) put(c int32, value []byte, class infer.Class) {
	c = w.putHidden(c, value, class)
	w.columns[c].traits |= shown
}

// putHidden is put for a value that need not be shown. It gives the column that took it.
func (w *builder) putHidden(c int32, value []byte, class infer.Class) int32 {
	c = w.reserve(c)
	w.columns[c].traits |= present
	if value != nil {
		w.columns[c].traits |= traitOf(class)
		w.cells = append(w.cells, cell{w.span(value), c})
	}
	return c
}

// rowCells gives the cells of the current row.
func (w *builder) rowCells() []cell {
	if len(w.rows) == 0 {
		return w.cells
	}
	return w.cells[w.rows[len(w.rows)-1].endCell:]
}

// extend adds text to the row's cell in a column. If that is null, it leaves out any line ends at the start.
func (w *builder) extend(c int32, more []byte) {
	own := w.rowCells()
	i := slices.IndexFunc(own, func(own cell) bool { return own.column == c })
	if i < 0 {
		w.cells = append(w.cells, cell{w.span(bytes.TrimLeft(more, "\n")), c})
		return
	}
	start := len(w.text) + 1 + len(w.made)
	w.made = append(w.made, w.at(own[i].Span)...)
	w.made = append(w.made, more...)
	own[i].Span = cells.Span{Start: uint32(start), End: uint32(len(w.text) + 1 + len(w.made))}
}

// endRow finishes the row of text[start:end].
func (w *builder) endRow(start, end int) {
	w.rows = append(w.rows, row{w.recordAt(start, end), len(w.cells)})
	w.row++
}

func (w *builder) reject(start, end int, reason string) {
	w.rejects = append(w.rejects, cells.Reject{Record: w.recordAt(start, end), Reason: reason})
}

func (w *builder) recordAt(start, end int) cells.Record {
	return cells.Record{Start: w.offset + start, End: w.offset + end}
}
