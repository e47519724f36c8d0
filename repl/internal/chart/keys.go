package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/tables/host"
)

// mostLines is how many lines a chart by keys draws. Each has a look of its own.
const mostLines = 20

// A line is one y, for one key. Its name is escaped.
type line struct {
	name         string
	xs, ys, gaps []float64
}

// linesOf gives the lines of a plot, in order of key and then of y.
func linesOf(p *host.Points) (lines []line) {
	if len(p.By) == 0 {
		breaks := gaps(p.X.Values)
		for _, y := range p.Y {
			lines = append(lines, line{printable(y.Name), p.X.Values, y.Values, breaks})
		}
		return lines
	}
	keys := drawnKeys(p)
	place := slices.Repeat([]int{-1}, len(p.Keys))
	for i, key := range keys {
		place[key] = i
	}
	split := func(values []float64) [][]float64 {
		parts := make([][]float64, len(keys))
		for row, key := range p.KeyOf {
			if at := place[key]; at >= 0 {
				parts[at] = append(parts[at], values[row])
			}
		}
		return parts
	}
	xs := split(p.X.Values)
	ys := make([][][]float64, len(p.Y))
	for j, y := range p.Y {
		ys[j] = split(y.Values)
	}
	for i, key := range keys {
		breaks := gaps(xs[i])
		for j, y := range p.Y {
			name := keyName(p.Keys[key])
			if len(p.Y) > 1 {
				name += ": " + printable(y.Name)
			}
			lines = append(lines, line{name, xs[i], ys[j][i], breaks})
		}
	}
	return lines
}

// mostKeys is how many keys have room for their lines.
func mostKeys(p *host.Points) int { return max(mostLines/len(p.Y), 1) }

// drawnKeys gives the indexes of the keys with the most rows, in order.
func drawnKeys(p *host.Points) []int {
	rows := make([]int, len(p.Keys))
	keys := make([]int, len(p.Keys))
	for _, key := range p.KeyOf {
		rows[key]++
	}
	for i := range keys {
		keys[i] = i
	}
	slices.SortStableFunc(keys, func(a, b int) int { return cmp.Compare(rows[b], rows[a]) })
	keys = keys[:min(len(keys), mostKeys(p))]
	slices.Sort(keys)
	return keys
}

// keyName quotes text that would look like nothing, or like a null.
func keyName(key []host.Cell) string {
	parts := make([]string, len(key))
	for i, cell := range key {
		parts[i] = display.CellText(cell)
		if !cell.Null && strings.TrimSpace(cell.Text) == "" {
			parts[i] = `"` + parts[i] + `"`
		}
	}
	return strings.Join(parts, ", ")
}

// hasLegend reports whether the lines need names.
func hasLegend(p *host.Points) bool { return len(p.By) > 0 || len(p.Y) > 1 }
