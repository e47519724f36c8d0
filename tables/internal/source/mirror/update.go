package mirror

import (
	"errors"

	"github.com/weir/weir/tables/internal/cell/column"
)

// An Update takes the copy from one state of the original to another.
type Update struct {
	// Reset is set if the rows are all that the original has.
	Reset bool
	// Size is the original's afterwards.
	Size int
	// Fields are the original's, with a Reset. They may be more than it had before.
	Fields []column.Field

	batches []Batch
	// These describe the latest row, so that the order can be checked.
	lastKey string
	adding  bool // the removed rows are over
}

// A Batch is some rows of an update, with a vector for each field of the latest reset.
type Batch struct {
	Cells   []column.Vector
	Keys    []string // from Key
	Removed []bool
}

// Add appends a batch. Removed rows must come before the rest, and each kind in order.
func (u *Update) Add(b Batch) error {
	for i, key := range b.Keys {
		if !b.Removed[i] && !u.adding {
			u.adding = true
			u.lastKey = ""
		}
		isLateRemoval := b.Removed[i] && u.adding
		if key <= u.lastKey || isLateRemoval {
			return errors.New("the rows of an update are out of order")
		}
		u.lastKey = key
	}
	u.batches = append(u.batches, b)
	return nil
}

// Key gives the order key for a row that has this one in the original.
//
// No key may be a prefix of another, and an original that was made afresh knows
// nothing of its earlier keys. So each eight bytes are padded, and followed by
// how many are in use, or by nine if there are more. That keeps their order.
func Key(original []byte) string {
	const group = 8
	key := make([]byte, 0, 8*(group+1))
	for ; len(original) > group; original = original[group:] {
		key = append(key, original[:group]...)
		key = append(key, group+1)
	}
	var last [group + 1]byte
	copy(last[:], original)
	last[group] = byte(len(original))
	return string(append(key, last[:]...))
}
