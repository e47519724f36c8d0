package parquet

import (
	"golang.org/x/sys/cpu"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/compute/tuning"
)

var hasAVX2 = tuning.Fast && cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT //nolint:unused // the assembly reads it

// These say, for each pattern of nulls in a block, from which 32-bit lane each lane of
// the spread block comes, or -1 under a null.
var (
	spreadLanes32 [256][8]int8
	spreadLanes64 [16][8]int8
)

func init() {
	fillLanes(spreadLanes32[:], 1)
	fillLanes(spreadLanes64[:], 2)
}

func fillLanes(table [][8]int8, lanesPerCell int) {
	for nulls := range table {
		source := int8(0)
		for lane := range table[nulls] {
			if nulls>>(lane/lanesPerCell)&1 != 0 {
				table[nulls][lane] = -1
				continue
			}
			table[nulls][lane] = source
			source++
		}
	}
}

//go:noescape
func pickBlocks32(dst, entries, indexes []int32) (done int)

//go:noescape
func pickBlocks64(dst, entries []int64, indexes []int32) (done int)

//go:noescape
func pickListedBlocks(dst, entries []int64, indexes, rows []int32) (done int)

//go:noescape
func pickDecimalBlocks(dst []decimal.Value, entries []int64, indexes []int32) (done int)

//go:noescape
func pickListedDecimalBlocks(dst []decimal.Value, entries []int64, indexes, rows []int32) (done int)

//go:noescape
func codeBlocks(dst []uint32, indexes []int32, count int) (done int)

//go:noescape
func widenBlocks(dst []decimal.Value, words []int64) (done int)

//go:noescape
func spreadBlocks32(entries []int32, present int, nulls []bool) (left, presentLeft int)

//go:noescape
func spreadBlocks64(entries []int64, present int, nulls []bool) (left, presentLeft int)
