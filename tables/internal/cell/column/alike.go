package column

import (
	"slices"

	"github.com/weir/weir/tables/internal/compute/kernel"
)

// Alike reports, for each i, whether no reader could tell row aRows.At(i) of a
// from row bRows.At(i) of b, whose fields have the same types. It runs no lazy
// formula, so rows with a lazy column are never alike.
func Alike(s *Scratch, a []Field, aRows Rows, b []Field, bRows Rows) ([]bool, error) {
	alike := s.Bools(aRows.N)
	lazy := func(f Field) bool { return f.Lazy }
	kernel.Fill(alike, !slices.ContainsFunc(a, lazy) && !slices.ContainsFunc(b, lazy))
	for k := 0; k < len(a) && slices.Contains(alike, true); k++ {
		x, err := a[k].Data.Read(s, aRows)
		if err != nil {
			return nil, err
		}
		y, err := b[k].Data.Read(s, bRows)
		if err != nil {
			return nil, err
		}
		for i := range alike {
			alike[i] = alike[i] && Same(&x, i, &y, i)
		}
	}
	return alike, nil
}
