package parquet

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
)

func TestScheduleGivesTheSameErrorInAnyOrder(t *testing.T) {
	const leaves, groups, workers = 5, 7, 4
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var pieces []*piece
		for i := range leaves {
			pieces = append(pieces, &piece{leaf: &leaf{index: i}, chunks: make([]chunk, groups)})
		}
		s := newSchedule(pieces, workers)
		taken := map[[2]int]bool{}
		owners := map[[2]int]int{}
		for range leaves * groups {
			worker := r.IntN(workers)
			next, isNeeded := s.take(worker)
			taken[[2]int{next.piece.index, next.group}] = true
			turn := [2]int{next.piece.index, next.turn}
			if owner, isOwned := owners[turn]; isOwned && owner != worker || next.turn >= workers {
				t.Fatalf("worker %d was given turn %d", worker, next.turn)
			}
			owners[turn] = worker
			if isNeeded && next.piece.index+next.group >= 7 {
				s.finish(next, fmt.Errorf("leaf %d of group %d", next.piece.index, next.group))
			}
		}
		if len(taken) != leaves*groups || s.err.Error() != "leaf 4 of group 3" {
			t.Fatalf("%d chunks were taken, and the error is %v", len(taken), s.err)
		}
	}
}

func TestManyUniqueStringsAreLoadedWhole(t *testing.T) {
	const rows = 700_000 // enough that they are no longer looked up
	want := column.Vector{Type: column.String, N: rows, Strs: make([]string, rows), Nulls: make([]bool, rows)}
	for i := range rows {
		switch i % 100 {
		case 0:
			want.Nulls[i] = true
		case 1: // it is empty
		case 2:
			want.Strs[i] = strings.Repeat("é", i/100%30) + strconv.Itoa(i)
		default:
			want.Strs[i] = strconv.Itoa(i)
		}
	}
	job := jobOn(t, 1, time.UTC)
	file := written(job, []column.Field{{Name: "s", Type: column.String, Data: &want}}, sizes{100_000, 30_000, 1 << 20})
	got := must(load(job, section(file))).Fields[0].Data.(*column.Vector)
	for i := range rows {
		if got.IsNull(i) != want.IsNull(i) || got.Str(i) != want.Str(i) {
			t.Fatalf("row %d is %q, want %q", i, got.Str(i), want.Str(i))
		}
	}
}

func TestPlainStringsThatAreCutShortAreRefused(t *testing.T) {
	page := appendString(appendString(nil, strings.Repeat("a", 40)), "bc")
	for size := range len(page) {
		if err := pileUp(new(column.Pile), page[:size], make([]uint32, 2)); err == nil {
			t.Errorf("%d of %d bytes were taken", size, len(page))
		}
	}
}
