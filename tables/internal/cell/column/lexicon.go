package column

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/weir/weir/tables/internal/memory/pages"
	"github.com/weir/weir/tables/internal/memory/spill"
)

// A lexicon is the dictionary of one or more segments of a store. It joins the History
// once no segment can add to it, and is freed with the last that uses it.
type lexicon struct {
	portion
	dict  atomic.Pointer[Dict] // nil once it has moved
	moved movedDict            // is set before dict is cleared

	// The rest is guarded by the store's lock.
	builder *DictBuilder
	rows    int // that have been coded
	// Each of these counts segments, and also the store while it gives the lexicon to new ones.
	writers, users int
}

func newLexicon(builder *DictBuilder) *lexicon {
	l := &lexicon{builder: builder, writers: 1, users: 1}
	l.move = l.moveTo
	l.publish()
	return l
}

// publish shows readers the strings that have been added.
func (l *lexicon) publish() {
	b := l.builder
	if old := l.dict.Load(); old == nil || old.Len() < b.dict.Len() {
		l.dict.Store(b.Dict())
	}
	l.resident.Store(int64(cap(b.dict.bytes) + 8*cap(b.dict.ends) + b.table.size()))
}

func (l *lexicon) finishWriter(h *History) {
	l.writers--
	if l.writers > 0 {
		return
	}
	l.resident.Add(-int64(l.builder.table.size()))
	l.builder = nil
	h.admit(&l.portion)
}

func (l *lexicon) finishUser(h *History) {
	l.users--
	if l.users == 0 {
		h.dismiss(l.ticket)
	}
}

func (l *lexicon) moveTo(file *spill.File) error {
	moved, err := moveDict(file, l.dict.Load())
	if err != nil {
		return err
	}
	l.moved = moved
	l.dict.Store(nil)
	l.resident.Store(0)
	l.disk.Store(moved.size())
	return nil
}

// read fills dst with the strings that codes stand for.
func (l *lexicon) read(dst []string, codes []uint32) error {
	dict := l.dict.Load()
	if dict == nil {
		return l.moved.read(dst, codes)
	}
	for i, code := range codes {
		dst[i] = dict.At(code)
	}
	return nil
}

// A movedDict is a Dict on disk.
type movedDict struct{ ends, bytes *spill.Extent }

func moveDict(file *spill.File, d *Dict) (moved movedDict, err error) {
	moved.ends, err = file.Write(bytesOf(d.ends))
	if err != nil {
		return movedDict{}, err
	}
	moved.bytes, err = file.Write(d.bytes)
	return moved, err
}

func (m movedDict) size() int64 { return m.ends.Size() + m.bytes.Size() }

// read fills dst with copies of the strings that codes stand for.
func (m movedDict) read(dst []string, codes []uint32) error {
	if len(codes) <= fewCells {
		return m.readEach(dst, codes)
	}
	lowest := uint32(math.MaxUint32)
	highest := uint32(0)
	for _, code := range codes {
		if code != 0 {
			lowest = min(lowest, code)
			highest = max(highest, code)
		}
	}
	clear(dst)
	if highest == 0 {
		return nil
	}
	ends := pages.Borrow[int64](int(highest-lowest) + 2)
	defer pages.GiveBack(ends)
	if err := m.ends.Read(bytesOf(ends), 8*int64(lowest)); err != nil {
		return err
	}
	const mostSkipped = 32 << 10 // bytes for each string
	start := ends[0]
	size := int(ends[len(ends)-1] - ends[0])
	if size > mostSkipped*len(codes) {
		return m.readEach(dst, codes)
	}
	between := pages.Borrow[byte](size)
	defer pages.GiveBack(between)
	if err := m.bytes.Read(between, start); err != nil {
		return err
	}
	wanted := 0
	for i, code := range codes {
		if code != 0 {
			text := between[ends[code-lowest]-start : ends[code-lowest+1]-start]
			dst[i] = unsafe.String(unsafe.SliceData(text), len(text))
			wanted += len(text)
		}
	}
	// The strings must leave the borrowed memory. Those that repeat are not copied for each row.
	if wanted >= size {
		kept := string(between)
		for i, code := range codes {
			if code != 0 {
				dst[i] = kept[ends[code-lowest]-start:][:len(dst[i])]
			}
		}
		return nil
	}
	kept := pages.Dirty[byte](wanted)
	for i, text := range dst {
		dst[i] = unsafe.String(unsafe.SliceData(kept), copy(kept, text))
		kept = kept[len(text):]
	}
	return nil
}

func (m movedDict) readEach(dst []string, codes []uint32) error {
	for i, code := range codes {
		var ends [2]int64
		if err := m.ends.Peek(bytesOf(ends[:]), 8*int64(code)); err != nil {
			return err
		}
		text := make([]byte, ends[1]-ends[0])
		if err := m.bytes.Peek(text, ends[0]); err != nil {
			return err
		}
		dst[i] = unsafe.String(unsafe.SliceData(text), len(text))
	}
	return nil
}
