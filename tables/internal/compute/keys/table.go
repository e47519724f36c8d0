package keys

import "math/bits"

// A table is open addressing with linear probing, for a caller that keeps and
// compares the keys. An entry is a hash's high half, its tag, and then a
// nonzero id; 0 is vacant. The tag's high bits give the entry's home, so growth
// needs no key, and reads and writes memory in order.
type table struct {
	entries []uint64
	shift   uint // turns a hash or an entry into its home
	held    int
}

const idMask = 1<<32 - 1

// newTable gives a table with room for n entries.
func newTable(n int) table {
	size := max(4, bits.Len(uint(2*n)))
	return table{entries: make([]uint64, 1<<size), shift: uint(64 - size)}
}

func (t *table) home(hash uint64) int { return int(hash >> (t.shift % 64)) }

func (t *table) next(at int) int { return (at + 1) & (len(t.entries) - 1) }

func sameTag(entry, hash uint64) bool { return entry^hash <= idMask }

// likelyIDs writes, for each hash, an id with its tag from the first two entries that a probe
// would try, or 0. It has no branch to wait on.
func (t *table) likelyIDs(ids []int32, hashes []int64) {
	entries := t.entries
	shift := t.shift % 64
	last := uint64(len(entries) - 1)
	ids = ids[:len(hashes)]
	for i, hash := range hashes {
		home := uint64(hash) >> shift
		tag := uint64(hash) &^ idMask
		id := min(entries[home]^tag, entries[(home+1)&last]^tag)
		if id > idMask {
			id = 0
		}
		ids[i] = int32(id)
	}
}

// add puts in an id whose key is not there.
func (t *table) add(hash uint64, id uint32) {
	t.place(hash&^idMask | uint64(id))
	t.held++
	if t.isCrowded() {
		t.grow()
	}
}

// isCrowded keeps a table that fits the cache emptier, as collisions are its main cost.
func (t *table) isCrowded() bool {
	const cached = 1 << 13 // entries in use
	if t.held < cached {
		return 4*t.held > len(t.entries)
	}
	return 2*t.held > len(t.entries)
}

func (t *table) grow() {
	old := t.entries
	t.entries = make([]uint64, 2*len(old))
	t.shift--
	for _, entry := range old {
		if entry != 0 {
			t.place(entry)
		}
	}
}

func (t *table) place(entry uint64) {
	at := t.home(entry)
	for t.entries[at] != 0 {
		at = t.next(at)
	}
	t.entries[at] = entry
}

// remove takes out an id that is there, and closes the gap.
func (t *table) remove(hash uint64, id uint32) {
	gap := t.home(hash)
	mask := len(t.entries) - 1
	for uint32(t.entries[gap]) != id {
		if t.entries[gap] == 0 {
			panic("keys: removal of a group that does not exist")
		}
		gap = t.next(gap)
	}
	for at := t.next(gap); t.entries[at] != 0; at = t.next(at) {
		pastHome := (at - t.home(t.entries[at])) & mask
		pastGap := (at - gap) & mask
		if pastHome >= pastGap {
			t.entries[gap] = t.entries[at]
			gap = at
		}
	}
	t.entries[gap] = 0
	t.held--
}
