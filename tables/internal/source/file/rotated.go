package file

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// A Rotation is what a path's name says of its place in a rotated log.
type Rotation struct {
	// Base is the path that the log's writer uses: app.log for app.log.2.gz.
	Base string
	// Unpacked is the path without an extension for compression.
	Unpacked string
	number   string // higher is older
	date     string // with any time or counter after it; higher is newer
	packed   bool
}

const (
	numberSuffix = `\.(0|[1-9]\d{0,3}|old|bak)`
	dateSuffix   = `[-._]((?:19|20)\d\d[-._]?[01]\d[-._]?[0-3]\d(?:[-._:T]?\d)*|1\d{9})`
)

// The groups of each are the name, the number or date, and the extension.
var (
	numberedName = lazyregexp.New(`^(.+)` + numberSuffix + `(\.log)?$`)
	datedName    = lazyregexp.New(`^(.+?)` + dateSuffix + `(\.[A-Za-z]\w*)?$`)
)

// RotationOf knows the names app.log.1, app.1.log, app.log.old, app.log-20260304 and
// app-2026-03-04T10-00-00.log, and the like. Any other path is its own base.
func RotationOf(path string) Rotation {
	r := Rotation{Unpacked: path, packed: IsPacked(path)}
	if r.packed {
		r.Unpacked = strings.TrimSuffix(path, filepath.Ext(path))
	}
	r.Base = r.Unpacked
	folder, name := filepath.Split(r.Unpacked)
	if m := datedName.FindStringSubmatch(name); m != nil {
		r.Base = folder + m[1] + m[3]
		r.date = m[2]
	} else if m := numberedName.FindStringSubmatch(name); m != nil {
		r.Base = folder + m[1] + m[3]
		r.number = m[2]
	}
	return r
}

// IsBase reports whether the path is the one that the log's writer uses.
func (r Rotation) IsBase() bool { return r.number == "" && r.date == "" && !r.packed }

// Compare orders two files of one log, the older first.
func (r Rotation) Compare(other Rotation) int {
	return cmp.Or(
		trueFirst(r.number != "", other.number != ""),
		compareNumerals(other.number, r.number),
		trueFirst(r.date != "", other.date != ""),
		compareDates(r.date, other.date),
		trueFirst(r.packed, other.packed),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func compareNumerals(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// compareDates goes by the day, and then by each number after it.
func compareDates(a, b string) int {
	return slices.CompareFunc(dateNumerals(a), dateNumerals(b), compareNumerals)
}

// dateNumerals cuts the day out of a longer first numeral, so that 2026030423 comes before 20260305.
func dateNumerals(date string) []string {
	const dayDigits = 8
	numerals := strings.FieldsFunc(date, func(c rune) bool { return c < '0' || c > '9' })
	if len(numerals) == 0 || len(numerals[0]) <= dayDigits {
		return numerals
	}
	return slices.Concat([]string{numerals[0][:dayDigits], numerals[0][dayDigits:]}, numerals[1:])
}

// SortRotated sorts paths by name, and then the files of each rotated log among
// themselves, the oldest first.
func SortRotated(paths []string) {
	slices.Sort(paths)
	type member struct {
		path string
		Rotation
	}
	members := map[string][]member{}
	places := map[string][]int{}
	for i, path := range paths {
		r := RotationOf(path)
		members[r.Base] = append(members[r.Base], member{path, r})
		places[r.Base] = append(places[r.Base], i)
	}
	for base, set := range members {
		if len(set) == 1 || !isLog(base) {
			continue
		}
		slices.SortStableFunc(set, func(a, b member) int { return a.Compare(b.Rotation) })
		for i, place := range places[base] {
			paths[place] = set[i].path
		}
	}
}

// isLog tells the base of a rotated log from that of numbered parts, such as data.1
// and data.2, which count the other way.
func isLog(base string) bool {
	_, err := os.Lstat(base)
	return err == nil || strings.HasSuffix(base, ".log")
}
