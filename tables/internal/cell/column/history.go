package column

import (
	"cmp"
	"container/list"
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/weir/weir/tables/internal/memory/spill"
)

// The stores and indexes of a live append-only table are held in segments, so that old
// rows can move to disk or be freed.
//
// Invariants:
//   - A column's lock guards its list of segments. A snapshot has a list of its own, which
//     shares their portions, so freeing a segment takes nothing from a snapshot.
//   - A portion joins the History once nothing will write it again. It moves by publishing its
//     copy on disk and then dropping its cells, which readers keep for as long as they need.
//   - Moving takes no column's lock, and no column's lock is held while portions move.

// DefaultResidentBytes is how much history an engine keeps in memory.
const DefaultResidentBytes = 256 << 20

const defaultSegmentRows = 1 << 16

// ErrFreed is the error of reading a segment that has been freed.
var ErrFreed = errors.New("internal error: rows were read after they had been freed")

// A HistoryConfig sets the limits of a History. A zero field has its default.
type HistoryConfig struct {
	// SegmentRows is the number of slots in a segment. It must be a power of two, and at most the default.
	SegmentRows int
	// ResidentBytes is how much the full segments may take before the oldest move to disk.
	ResidentBytes int64
	// DiskBytes limits the file, which otherwise grows until the disk is nearly full.
	DiskBytes int64
}

// A History is the full segments of an engine's tables. It is safe for concurrent use.
type History struct {
	shift int // a slot's segment is slot >> shift
	limit int64
	file  *spill.File

	moving sync.Mutex // makes writers wait for the disk

	mu       sync.Mutex
	queue    list.List // of *ticket, oldest first
	resident int64     // the bytes in queue
}

// A portion is an array or a dictionary that moves to disk as a whole.
type portion struct {
	resident, disk atomic.Int64 // in bytes
	move           func(*spill.File) error
	ticket         *ticket // nil until it joins the History
}

// A ticket is a portion's place in the queue. It does not keep the portion alive.
type ticket struct {
	portion weak.Pointer[portion]
	bytes   int64
	place   *list.Element // nil once it has left
}

// NewHistory gives an empty History, which has no file until something moves.
func NewHistory(config HistoryConfig) *History {
	return &History{
		shift: bits.TrailingZeros(uint(cmp.Or(config.SegmentRows, defaultSegmentRows))),
		limit: cmp.Or(config.ResidentBytes, DefaultResidentBytes),
		file:  &spill.File{MostBytes: config.DiskBytes},
	}
}

// SegmentRows gives the number of slots in a segment.
func (h *History) SegmentRows() int { return 1 << h.shift }

// admit queues a portion that nothing will write again.
func (h *History) admit(p *portion) {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := &ticket{portion: weak.Make(p), bytes: p.resident.Load()}
	t.place = h.queue.PushBack(t)
	h.resident += t.bytes
	p.ticket = t
	runtime.AddCleanup(p, h.dismiss, t)
}

// dismiss takes a ticket, which may be nil, out of the queue.
func (h *History) dismiss(t *ticket) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t != nil && t.place != nil {
		h.queue.Remove(t.place)
		h.resident -= t.bytes
		t.place = nil
	}
}

// overflow gives the oldest ticket if too much is resident, and otherwise nil.
func (h *History) overflow() *ticket {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.resident <= h.limit {
		return nil
	}
	return h.queue.Front().Value.(*ticket)
}

// trim moves the oldest portions until the rest are within the limit.
func (h *History) trim() error {
	h.moving.Lock()
	defer h.moving.Unlock()
	for t := h.overflow(); t != nil; t = h.overflow() {
		if p := t.portion.Value(); p != nil {
			if err := p.move(h.file); err != nil {
				return err
			}
		}
		h.dismiss(t)
	}
	return nil
}

// A Segmenter has stores or indexes over the slots of one table.
type Segmenter interface {
	// Segment puts them in h, unless they are in a Holding already. They must be empty.
	Segment(h *Holding)
}

// A Holding is the segmented stores and indexes of one table. It is safe for concurrent
// use. A nil Holding is empty.
type Holding struct {
	history *History

	mu      sync.Mutex
	columns []heldColumn
	err     error
}

type heldColumn interface {
	free(dead func(segment int) bool)
	thin(segment int, slots []int32, kept []uint16) error
	portions(visit func(*portion))
}

// NewHolding gives an empty Holding.
func (h *History) NewHolding() *Holding { return &Holding{history: h} }

func (h *Holding) add(c heldColumn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.columns = append(h.columns, c)
}

func (h *Holding) all() []heldColumn {
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clip(h.columns)
}

// Free drops, from every column, each full segment for which dead is true. A later
// write to such a segment starts it afresh. Dead must not read these columns.
func (h *Holding) Free(dead func(segment int) bool) {
	for _, c := range h.all() {
		c.free(dead)
	}
}

// A Usage is the bytes that some cells take in memory and on disk.
type Usage struct{ Resident, Disk int64 }

// Usage gives what the columns take.
func (h *Holding) Usage() Usage {
	var usage Usage
	for _, c := range h.all() {
		c.portions(func(p *portion) {
			usage.Resident += p.resident.Load()
			usage.Disk += p.disk.Load()
		})
	}
	return usage
}

// Err gives the first failure of a write, after which the table must take no more rows.
func (h *Holding) Err() error {
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}

func (h *Holding) fail(err error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.err = cmp.Or(h.err, err)
	return err
}

// makeRoom follows a write that filled a segment. If the disk takes no more, a table
// that holds much fails. One that holds little is not the cause, and goes on in memory.
func (h *Holding) makeRoom() error {
	err := h.history.trim()
	if err == nil {
		return nil
	}
	if usage := h.Usage(); usage.Resident+usage.Disk <= h.history.limit/2 {
		return nil
	}
	return h.fail(fmt.Errorf("the table keeps every row, and its older rows cannot move to disk: %w; "+
		"keep fewer rows with KeepLast, or make room on the disk", err))
}
