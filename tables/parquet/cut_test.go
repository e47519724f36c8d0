package parquet

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
)

// A page's memory is reused once its segments have had it, in whatever order they come.
func TestSharedPagesOutlastTheirReaders(t *testing.T) {
	const rows, readers = 120_000, 4
	floats := generate(rows, rand.New(rand.NewPCG(1, 2)).Float64)
	job := newJob(t, time.UTC)
	field := column.Field{Name: "f", Type: column.Float, Data: &column.Vector{Type: column.Float, N: rows, Floats: floats}}
	file := written(job, []column.Field{field}, sizes{rows / 4, 10_000, 1 << 20})
	job.Run.ChunkRows = 100
	source := must(open(job, section(file), segment.Keep{})).Source
	starts := []int{0}
	for i, s := range source.Layout().Segments {
		starts = append(starts, starts[i]+s.Rows)
	}
	var all sync.WaitGroup
	for reader := range uint64(readers) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(reader, 0))
			index := 0
			for range 200 {
				index = (index + random.IntN(3)) % (len(starts) - 1)
				got, err := segment.Cells(must(source.Decode(t.Context(), index, []int{0}))[0], starts[index+1]-starts[index])
				if err != nil || !slices.Equal(got.Floats, floats[starts[index]:starts[index+1]]) {
					t.Errorf("segment %d differs: %v", index, err)
					return
				}
			}
		})
	}
	all.Wait()
}
