package layout

import (
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables/host"
)

// Roles names the columns of a log. A name is "" if there is no such column.
type Roles struct{ Time, Level, Message string }

func (r Roles) isLog() bool { return r != Roles{} }

// usualOrder gives the indexes of columns, with those that matter most in a log first.
func usualOrder(columns []host.Column, roles Roles) []int {
	first := []string{roles.Time, roles.Level, roles.Message}
	isAccessLog := roles.Time != "" && roles.Message == "" && indexOf(columns, "method") >= 0 && indexOf(columns, "path") >= 0
	if isAccessLog {
		first = append(first, "status", "method", "path")
	}
	order := make([]int, 0, len(columns))
	for _, name := range first {
		if i := indexOf(columns, name); i >= 0 && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	leading := order
	for i := range columns {
		if !slices.Contains(leading, i) {
			order = append(order, i)
		}
	}
	return order
}

// requestColumns gives the indexes of an access log's status, if it has one, method and path, or nil.
func requestColumns(columns []host.Column) []int {
	method := indexOf(columns, "method")
	path := indexOf(columns, "path")
	status := indexOf(columns, "status")
	switch {
	case method < 0 || path < 0:
		return nil
	case status < 0:
		return []int{method, path}
	}
	return []int{status, method, path}
}

// shown gives a row's cell or, in place of a missing message, its request, such as "200 GET /cart".
func (d *drawing) shown(row []host.Cell, index int) host.Cell {
	if index != d.message || !row[index].Null {
		return row[index]
	}
	var parts []string
	for _, i := range d.request {
		if !row[i].Null {
			parts = append(parts, head(row[i].Text, searchedBytes))
		}
	}
	return host.Cell{Text: strings.Join(parts, " "), Null: parts == nil}
}

// indexOf gives -1 for a name that is empty or no column's.
func indexOf(columns []host.Column, name string) int {
	return slices.IndexFunc(columns, func(c host.Column) bool { return name != "" && c.Name == name })
}

// timeLayout is how a log's times are written on a screen so wide. Each says which day.
func timeLayout(width int, fractions, years bool) string {
	layout := "2006-01-02 15:04:05"
	switch {
	case years && width < 60:
		return "2006-01-02 15:04"
	case years && width < 100:
		return layout
	case years:
	case width < 60:
		return "02 15:04:05"
	case width < 100:
		return "Jan 02 15:04:05"
	case width < 160:
		layout = "Jan 02 15:04:05"
	}
	if fractions {
		layout += ".000"
	}
	return layout
}

// shortTime writes a cell of the type time in a layout, in the zone that it has.
func shortTime(cell host.Cell, layout string) host.Cell {
	if t, err := time.Parse(time.RFC3339Nano, cell.Text); err == nil {
		cell.Text = t.Format(layout)
	}
	return cell
}

func isError(severity string) bool { return severity == "error" || severity == "fatal" }

// severityStyles gives the styles of a record's level and of its message.
func (c Canvas) severityStyles(severity string) (level, message style) {
	switch severity {
	case "fatal":
		return bold.and(c.colour(red, plain)), bold.and(c.colour(red, plain))
	case "error":
		return bold.and(c.colour(red, plain)), c.colour(red, bold)
	case "warn":
		return c.colour(yellow, plain), c.colour(yellow, plain)
	case "info":
		return c.colour(green, plain), plain
	case "debug", "trace":
		return dim, plain
	}
	return plain, plain
}
