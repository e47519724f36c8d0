//go:build !amd64

package parquet

import "github.com/weir/weir/tables/internal/cell/decimal"

func pickBlocks32(_, _, _ []int32) int                                       { return 0 }
func pickBlocks64(_, _ []int64, _ []int32) int                               { return 0 }
func pickListedBlocks(_, _ []int64, _, _ []int32) int                        { return 0 }
func pickDecimalBlocks(_ []decimal.Value, _ []int64, _ []int32) int          { return 0 }
func pickListedDecimalBlocks(_ []decimal.Value, _ []int64, _, _ []int32) int { return 0 }
func codeBlocks(_ []uint32, _ []int32, _ int) int                            { return 0 }
func widenBlocks(_ []decimal.Value, _ []int64) int                           { return 0 }

func spreadBlocks32(entries []int32, present int, _ []bool) (left, presentLeft int) {
	return len(entries), present
}

func spreadBlocks64(entries []int64, present int, _ []bool) (left, presentLeft int) {
	return len(entries), present
}
