package parquet

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/memory/pages"
)

// A sharedPage is what has been decoded of a page that several segments need.
type sharedPage struct {
	page  *page
	taken int // entries, under the chunk's lock
	slots [2]slot
	// holders counts the parts that are still being decoded, and the chunk while it lists the page.
	holders atomic.Int32
	buffer  []byte // borrowed, and given back by the last holder; the body is in it
}

// drop ends one holder's use of the page.
func (s *sharedPage) drop() {
	if s.holders.Add(-1) == 0 {
		pages.GiveBack(s.buffer)
	}
}

// dropShared must be called once for the parts that partsOf gave, when they have been decoded.
func dropShared(parts []part) {
	for _, p := range parts {
		if p.shared != nil {
			p.shared.drop()
		}
	}
}

// The slots of a sharedPage: a data page's body or a dictionary, and a scaled dictionary.
const (
	asStoredSlot = iota
	scaledSlot
)

// A slot holds a value that is built once, under its lock.
type slot struct {
	mu    sync.Mutex
	value any
}

// slot gives nil for a nil page.
func (s *sharedPage) slot(i int) *slot {
	if s == nil {
		return nil
	}
	return &s.slots[i]
}

// once gives the value in s, and builds it if there is none. A nil slot keeps nothing.
func once[T any](s *slot, build func() (T, error)) (T, error) {
	if s == nil {
		return build()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if value, ok := s.value.(T); ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		s.value = value
	}
	return value, err
}

// bodyOf is unpack for a part.
func (d *decoder) bodyOf(file *window, p *part) (body, error) {
	if p.shared == nil {
		return d.unpack(file, p.page)
	}
	return once(p.shared.slot(asStoredSlot), func() (body, error) {
		b, err := d.unpack(file, p.page)
		b.reps = bytes.Clone(b.reps)
		b.defs = bytes.Clone(b.defs)
		isInBuffer := len(b.values) > 0 && p.codec != format.Uncompressed
		fillsBuffer := cap(b.values) <= 2*len(b.values)
		if isInBuffer && fillsBuffer {
			p.shared.buffer = d.buffer
			d.buffer = nil
		} else {
			b.values = bytes.Clone(b.values)
		}
		return b, err
	})
}
