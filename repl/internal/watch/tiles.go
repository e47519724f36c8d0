package watch

// The sizes of a pane, with its title.
const (
	comfortableWidth, comfortableHeight = 60, 14
	leastWidth, leastHeight             = 20, 4
)

// A tile is the place of one pane.
type tile struct{ pane, width, height int }

// arrange fills a screen with rows of tiles, which have a column between them.
// It gives nil if so many do not fit.
func arrange(panes, width, height int) (rows [][]tile) {
	across := 0
	best := 0.0
	for n := 1; n <= panes; n++ {
		w := (width - (n - 1)) / n
		h := height / ((panes + n - 1) / n)
		comfort := min(float64(w)/comfortableWidth, float64(h)/comfortableHeight)
		if w >= leastWidth && h >= leastHeight && comfort > best {
			across = n
			best = comfort
		}
	}
	if across == 0 {
		return nil
	}
	rows = make([][]tile, (panes+across-1)/across)
	for r := range rows {
		first := r * across
		n := min(across, panes-first)
		for i := range n {
			rows[r] = append(rows[r], tile{first + i, share(width-(n-1), n, i), share(height, len(rows), r)})
		}
	}
	return rows
}

// share gives the size of part i, when total is cut into so many that are nearly equal.
func share(total, parts, i int) int { return total*(i+1)/parts - total*i/parts }
