package parquet

import (
	"fmt"
	"sync/atomic"
)

// A file may unpack to freeBytes, and mostGrowth times its own size.
const (
	freeBytes  = 1 << 30
	mostGrowth = 10_000
)

func limitFor(fileSize int64) int64 { return freeBytes + mostGrowth*fileSize }

// A budget is the bytes that a file may yet unpack to. It is safe for concurrent use.
type budget struct{ left atomic.Int64 }

func newBudget(limit int64) *budget {
	b := new(budget)
	b.left.Store(limit)
	return b
}

// spend charges for count things of size bytes each.
func (b *budget) spend(count, size int64) error {
	left := b.left.Add(-count * size)
	if left < 0 {
		return fmt.Errorf("the file claims to unpack to more than the limit of %d GiB and %d times its size", freeBytes>>30, mostGrowth)
	}
	return nil
}

// What a budget is charged for an entry, for each list around it, and for a page.
const flatBytes, boxedBytes, pageBytes = 8, 32, 128
