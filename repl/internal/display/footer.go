package display

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/host/plural"
)

// footer describes the whole table, of which so many rows and columns are shown.
func footer(page *host.Page, rows, columns int) string {
	parts := []string{share(rows, page.Size, "row") + " × " + share(columns, len(page.Columns), "column"), "static"}
	if page.Live {
		parts[1] = "live"
	}
	if page.Place != "" {
		parts[1] = "on " + page.Place
	}
	if page.More {
		parts[0] = "first " + parts[0]
		parts = append(parts, "more rows not fetched")
	}
	if page.Rejected > 0 {
		parts = append(parts, plural.Count(page.Rejected, "rejected line"))
	}
	if op := page.Last; op.Name != "" {
		text := op.Name
		if len(op.Goroutines) > 0 {
			text += " on " + goroutines(op.Goroutines)
		}
		parts = append(parts, escape.Text(text, "")+" in "+rounded(op.Time).String())
	}
	return strings.Join(parts, " · ")
}

func share(shown, n int, noun string) string {
	if shown == n {
		return plural.Count(n, noun)
	}
	return fmt.Sprintf("%s (%d shown)", plural.Count(n, noun), shown)
}

// rounded keeps three significant digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// goroutines names each pool once, as in "compute-1..4,7, io-2", so that a
// machine with many cores still has a footer of one line.
func goroutines(names []string) string {
	var parts []string
	pools := map[string][]int{}
	for _, name := range names {
		dash := strings.LastIndexByte(name, '-') + 1
		if n, err := strconv.Atoi(name[dash:]); err == nil {
			pools[name[:dash]] = append(pools[name[:dash]], n)
		} else {
			parts = append(parts, name)
		}
	}
	for _, pool := range slices.Sorted(maps.Keys(pools)) {
		parts = append(parts, pool+ranges(pools[pool]))
	}
	return strings.Join(parts, ", ")
}

func ranges(numbers []int) string {
	slices.Sort(numbers)
	var parts []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		part := strconv.Itoa(numbers[0])
		if run > 2 {
			part += ".." + strconv.Itoa(numbers[run-1])
		} else {
			run = 1
		}
		parts = append(parts, part)
		numbers = numbers[run:]
	}
	return strings.Join(parts, ",")
}
