package watermark

import "github.com/weir/weir/tables/internal/state"

// Saved is what closed windows need in order to go on from an old row of their input.
type Saved struct {
	// Rows counts the input's rows so far. To resume, it is how many of those to come were seen before.
	Rows int64
	// Needed counts the rows before the oldest that an open window needs.
	Needed int64
	// Mark is the watermark. Every window that ends by then has been given.
	Mark int64
	// Latest is the latest time seen, and Leap the earliest time of the last rows if those are in doubt. Either may be None.
	Latest, Leap int64
	// Loading is set during the first load.
	Loading bool
	// Filling is set if empty windows are being given.
	Filling bool
	// Late is the late rows that would otherwise join an open session, oldest first.
	// Each is given as how many rows before the end of Rows it came.
	Late []int64 `json:",omitempty"`
}

// A Closer is an operator that closes windows.
type Closer interface {
	// Save may be called only between the operator's steps.
	Save() Saved
}

// Save leaves Needed and Filling to the operator.
func (w *Watermark) Save() Saved {
	return Saved{Rows: max(w.rows, w.seenBefore), Needed: w.rows, Mark: w.mark, Latest: w.latest, Leap: w.leap, Loading: w.loading}
}

// raiseAgain takes the watermark to where an earlier run had it before a row.
func (w *Watermark) raiseAgain(row int64) {
	for ; w.raised < len(w.Raises) && w.Raises[w.raised].Row <= row; w.raised++ {
		w.mark = max(w.mark, w.Raises[w.raised].Mark)
	}
}

// noteRaise keeps a watermark that the clock has set, once a row's fate may depend on it.
func (w *Watermark) noteRaise(row, t int64) {
	byClock := w.mark > w.markFor(w.latest)
	if t > w.mark || !byClock || w.raised < len(w.Raises) {
		return
	}
	if w.raised == 0 || w.Raises[w.raised-1].Mark < w.mark {
		w.Raises = append(w.Raises, state.Raise{Row: row, Mark: w.mark})
		w.raised++
		w.hasRaise = true
		w.dropReleased()
	}
}

// Release says that no restart will need the raises before a row. Any goroutine may call it.
func (w *Watermark) Release(row int64) { w.released.Store(row) }

// dropReleased only reslices Raises, since checkpoints share its elements.
func (w *Watermark) dropReleased() {
	for w.raised > 1 && w.Raises[0].Row < w.released.Load() {
		w.Raises = w.Raises[1:]
		w.raised--
	}
}
