package column

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/weir/weir/tables/internal/memory/pages"
)

const (
	// ShortBytes is the length of the longest string that a StringKey holds whole.
	ShortBytes = 16
	// DictBatch is the number of strings that a DictBuilder looks up together.
	DictBatch = 64
)

// A StringKey is an entry of a stringTable, or a string to look for in one. A short string
// is held whole, so finding it takes one cache miss. A long one takes a second.
type StringKey struct {
	// low and high are a short string's bytes, padded with zeros. For a long string, low is
	// its hash, and in an entry high is where the dictionary has its bytes.
	low, high uint64
	length    uint32
	// code is 0 in a vacant entry. In a key to look for, it is the hash that gives its home.
	code uint32
}

// SetShort makes k the key of the first n bytes of window, with no branch on n.
func (k *StringKey) SetShort(window *[ShortBytes]byte, n uint32) {
	k.low = binary.LittleEndian.Uint64(window[:8]) & (1<<(8*n) - 1)
	k.high = binary.LittleEndian.Uint64(window[8:]) & (math.MaxUint64 >> (128 - 8*n))
	k.length = n
}

func (k *StringKey) matches(other *StringKey) bool {
	return k.low == other.low && k.high == other.high && k.length == other.length
}

// A stringTable finds the codes of a dictionary's strings, by open addressing with linear
// probing. Its hashes are seeded at random, so no choice of strings makes it slow.
type stringTable struct {
	entries   []StringKey // as many as a power of two
	held      int
	shortSeed [2]uint64
	longSeed  maphash.Seed
}

// cachedEntries is the size up to which a table stays in the cache.
const cachedEntries = 1 << 10

func newStringTable() stringTable {
	return stringTable{
		entries:   make([]StringKey, 8),
		shortSeed: [2]uint64{rand.Uint64(), rand.Uint64()},
		longSeed:  maphash.MakeSeed(),
	}
}

// size gives the bytes that the table takes.
func (t *stringTable) size() int { return len(t.entries) * int(unsafe.Sizeof(StringKey{})) }

func (t *stringTable) hash(key *StringKey) uint32 {
	high, low := bits.Mul64(key.low^t.shortSeed[0], key.high^t.shortSeed[1])
	return uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
}

// setKey makes the key to look for s by. It reads a short string in loads that overlap.
func (t *stringTable) setKey(key *StringKey, s string) {
	text := unsafe.Slice(unsafe.StringData(s), len(s))
	n := len(text)
	var low, high uint64
	switch {
	case n > ShortBytes:
		low = maphash.String(t.longSeed, s)
	case n >= 8:
		low = binary.LittleEndian.Uint64(text)
		high = binary.LittleEndian.Uint64(text[n-8:]) >> uint(8*(16-n))
	case n >= 4:
		last := uint64(binary.LittleEndian.Uint32(text[n-4:]))
		low = uint64(binary.LittleEndian.Uint32(text)) | last<<uint(8*(n-4))
	case n > 0:
		low = uint64(text[0]) | uint64(text[n/2])<<uint(8*(n/2)) | uint64(text[n-1])<<uint(8*(n-1))
	}
	key.low = low
	key.high = high
	key.length = uint32(min(uint64(n), math.MaxUint32))
	key.code = t.hash(key)
}

// prepare makes the keys of strs, and loads into the cache what find will read for them.
// It does that by copying to sink, in loops with no branch to wait on.
func (t *stringTable) prepare(keys []StringKey, strs []string, dict *Dict, sink []uint32) {
	longest := 0
	for i, s := range strs {
		t.setKey(&keys[i], s)
		longest = max(longest, len(s))
	}
	if len(t.entries) <= cachedEntries {
		return
	}
	if longest <= ShortBytes {
		t.loadHomes(keys, sink)
	} else {
		t.loadTexts(keys, dict.bytes, sink)
	}
}

func (t *stringTable) loadHomes(keys []StringKey, sink []uint32) {
	entries := t.entries
	sink = sink[:len(keys)]
	for i := range keys {
		home := &entries[keys[i].code&uint32(len(entries)-1)]
		sink[i] = home.code ^ uint32(home.low)
	}
}

// loadTexts loads each key's home and the entry after it, and both ends of the long string that either has for it.
func (t *stringTable) loadTexts(keys []StringKey, text []byte, sink []uint32) {
	t.loadHomes(keys, sink)
	entries := t.entries
	mask := uint32(len(entries) - 1)
	var starts [DictBatch]uint64
	for i := range keys {
		key := &keys[i]
		home := &entries[key.code&mask]
		next := &entries[(key.code+1)&mask]
		var atHome, atNext uint64 // set with no branch
		if home.low == key.low {
			atHome = 1
		}
		if next.low == key.low {
			atNext = 1
		}
		starts[i] = home.high&-atHome | next.high&-atNext
	}
	last := uint64(len(text) - 1) // a short string's start is any number
	for i := range keys {
		first := min(starts[i], last)
		sink[i] = uint32(text[first]) + uint32(text[min(first+uint64(keys[i].length), last)])
	}
}

// find gives the entry of s, which has this key, or the vacant one where it belongs.
func (t *stringTable) find(key *StringKey, s string, dict *Dict) *StringKey {
	for at := key.code; ; at++ {
		entry := &t.entries[at&uint32(len(t.entries)-1)]
		switch {
		case entry.low != key.low || entry.length != key.length:
			if entry.code == 0 {
				return entry
			}
		case len(s) <= ShortBytes:
			if entry.high == key.high {
				return entry
			}
		case string(dict.bytes[entry.high:][:len(s)]) == s:
			return entry
		}
	}
}

// findShort is DictBuilder.CodeShort.
func (t *stringTable) findShort(keys []StringKey, codes []uint32) (missing uint64) {
	for i := range keys {
		keys[i].code = t.hash(&keys[i])
	}
	entries := t.entries
	if len(entries) > cachedEntries {
		t.loadHomes(keys, codes)
	}
	codes = codes[:len(keys)]
	mask := uint32(len(entries) - 1)
	for i := range keys {
		key := &keys[i]
		at := key.code & mask
		for !entries[at].matches(key) && entries[at].code != 0 {
			at = (at + 1) & mask
		}
		codes[i] = entries[at].code
		if codes[i] == 0 {
			missing |= 1 << (uint(i) % DictBatch)
		}
	}
	return missing
}

// fill puts a key in the vacant entry that find gave, with its code and where its bytes start.
func (t *stringTable) fill(vacant, key *StringKey, code uint32, start int64) {
	*vacant = *key
	vacant.code = code
	if key.length > ShortBytes {
		vacant.high = uint64(start)
	}
	t.held++
}

// isFull reports whether the table must grow.
func (t *stringTable) isFull() bool { return 2*t.held > len(t.entries) }

// spread grows a small table until few keys collide. That is worth its memory where strings come in bulk.
func (t *stringTable) spread() {
	const small = 1 << 15 // entries
	if len(t.entries) < small && 4*t.held > len(t.entries) {
		t.grow()
	}
}

func (t *stringTable) grow() {
	old := t.entries
	entries := pages.Make[StringKey](2 * len(old))
	mask := uint32(len(entries) - 1)
	for i := range old {
		if old[i].code == 0 {
			continue
		}
		key := old[i]
		if key.length > ShortBytes {
			key.high = 0
		}
		at := t.hash(&key) & mask
		for entries[at].code != 0 {
			at = (at + 1) & mask
		}
		entries[at] = old[i]
	}
	t.entries = entries
}
