package xlsx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/header"
)

// A table may have cellsPerValue cells for each value, or fewCells if that is more.
const fewCells, cellsPerValue = 1 << 24, 64

// A layout is where on a sheet its table is.
type layout struct {
	top, left int      // the first row, the header if there is one, and column
	header    []string // a cell for each column, all empty if there is no header
	body      []row
	notices   []string
}

func (s *sheet) findLayout(o codec.Options) (l layout, err error) {
	rows := s.rows
	for len(rows) > 0 && rows[0].number <= o.SkipRows {
		rows = rows[1:]
	}
	if len(rows) == 0 {
		return l, nil
	}
	if !o.NoHeader && o.SkipRows == 0 {
		if head := s.findHeader(rows); head > 0 {
			l.notices = append(l.notices, fmt.Sprintf("skipped the title %.60q and took row %d as the header; SkipRows or NoHeader chooses otherwise",
				s.at(s.cells[rows[0].start].span), rows[head].number))
			rows = rows[head:]
		}
	}
	left, right := s.extent(rows)
	width := right - left + 1
	values := len(s.cells) - rows[0].start
	if len(rows)*width > max(fewCells, cellsPerValue*values) {
		return l, fmt.Errorf("the range %s:%s is nearly all empty, and passes the limit of %d cells for each value",
			cellName(left, rows[0].number), cellName(right, rows[len(rows)-1].number), cellsPerValue)
	}
	l.top = rows[0].number
	l.left = left
	l.header = make([]string, width)
	l.body = rows
	if o.NoHeader {
		return l, nil
	}
	for _, c := range s.cellsOf(rows[0]) {
		l.header[int(c.column)-left] = string(s.at(c.span))
	}
	if shape := s.shape(rows[0], left, right); shape.Figures == shape.Width {
		l.notices = append(l.notices, fmt.Sprintf("row %d is taken as the header but looks like data; NoHeader() reads it as a row", l.top))
	}
	l.body = rows[1:]
	return l, nil
}

// extent gives the first and last columns in which rows have values.
func (s *sheet) extent(rows []row) (left, right int) {
	left = maxColumns
	for _, r := range rows {
		left = min(left, int(s.cells[r.start].column))
		right = max(right, int(s.cells[r.end-1].column))
	}
	return left, right
}

// findHeader gives the index of the header in rows. A sheet's rows have no width
// of their own, so it tries that of the widest and then, in case a note stands
// beside the table, that of a middling one.
func (s *sheet) findHeader(rows []row) int {
	const mostRows = 100
	rows = rows[:min(len(rows), mostRows)]
	lone := slices.IndexFunc(rows, func(r row) bool { return r.end-r.start > 1 })
	if lone < 0 {
		return 0
	}
	var ends []int
	for _, r := range rows[lone:] {
		ends = append(ends, int(s.cells[r.end-1].column))
	}
	slices.Sort(ends)
	left, widest := s.extent(rows[lone:])
	for _, right := range slices.Compact([]int{widest, ends[len(ends)/2]}) {
		shapes := make([]header.Row, len(rows))
		for i, r := range rows {
			if i < lone { // a title may stand over any column
				shapes[i].Add(string(s.at(s.cells[r.start].span)))
				shapes[i].Width = max(right-left+1, 1)
			} else {
				shapes[i] = s.shape(r, left, right)
			}
			shapes[i].AfterGap = i > 0 && r.number > rows[i-1].number+1
		}
		if head := header.Find(shapes); head > 0 {
			return head
		}
	}
	return 0
}

// shape describes the columns of a row from left to right.
func (s *sheet) shape(r row, left, right int) (shape header.Row) {
	values := s.cellsOf(r)
	for column := left; column <= right; column++ {
		switch {
		case len(values) == 0 || int(values[0].column) != column:
			shape.Add("")
			continue
		case values[0].kind&(whole|fraction|duration) != 0:
			shape.Add("0") // a figure, however it is spelled
		default:
			shape.Add(string(s.at(values[0].span)))
		}
		values = values[1:]
	}
	return shape
}

// totalNotices speak of a last row that would be counted twice in a sum.
func (s *sheet) totalNotices(l layout) []string {
	if len(l.body) < 2 {
		return nil
	}
	last := l.body[len(l.body)-1]
	label := string(s.at(s.cells[last.start].span))
	if !slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.ToLower(strings.TrimSuffix(label, ":"))) {
		return nil
	}
	return []string{fmt.Sprintf("the last row, %d, starts with %q but is read as data; Head(%d) leaves it out", last.number, label, len(l.body)-1)}
}

// mergeNotices speak of the merged ranges within the table.
func (s *sheet) mergeNotices(l layout) []string {
	within := slices.DeleteFunc(s.merges, func(m merge) bool {
		return m.bottom < l.top || m.right < l.left || m.left >= l.left+len(l.header)
	})
	if len(within) == 0 {
		return nil
	}
	m := within[0]
	others := ""
	if len(within) > 1 {
		others = fmt.Sprintf(", as are %d more ranges", len(within)-1)
	}
	return []string{fmt.Sprintf("cells %s:%s are merged%s; only the first cell of a merged range has its value",
		cellName(m.left, m.top), cellName(m.right, m.bottom), others)}
}
