package codec

import (
	"iter"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/work"
)

// A Batch is adjacent rows that have been read. Its cells stay valid.
type Batch struct {
	N      int
	Pieces []Piece
	fields []column.Field
}

// Column gives a field's cells as one vector.
func (b Batch) Column(s *column.Scratch, field int) column.Vector {
	if len(b.Pieces) == 1 {
		return b.Pieces[0].Cells[field]
	}
	start := b.Pieces[0].Start
	if f := b.fields[field]; column.IsFlat(f.Data) {
		all, _ := f.Data.Read(s, column.Range(start, start+b.N)) // it cannot fail
		return all
	}
	all := s.Vector(b.fields[field].Type, b.N)
	if slices.ContainsFunc(b.Pieces, func(p Piece) bool { return p.Cells[field].Nulls != nil }) {
		all.Nulls = s.Bools(b.N)
	}
	for _, p := range b.Pieces {
		at := p.Start - start
		all.Put(s, column.Range(at, at+p.N), &p.Cells[field])
	}
	return all
}

// Batches reads the rows in order, in parallel, and each cell once. A batch ends at
// mostRows, or with the row that brings it to mostBytes. All the columns are read
// side by side, so a table larger than memory takes one pass.
func (r Rows) Batches(run *work.Run, mostRows int, mostBytes int64) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		q := newQueue(r, run, mostBytes)
		for start := 0; start < r.N; {
			b, err := q.take(min(mostRows, r.N-start), mostBytes)
			if !yield(b, err) || err != nil {
				return
			}
			start += b.N
		}
	}
}

// A queue is the pieces that have been read, and not yet put in a batch.
type queue struct {
	rows     Rows
	run      *work.Run
	pieces   []Piece
	rowsRead int

	pieceBytes int64 // about the most that a piece should take
	waveBytes  int64 // and all that are read at once
	rowBytes   int64 // of the widest rows lately, or 0 if there is no telling yet
	// firstDicts has the first dictionary of each field, which may well be its only one.
	firstDicts []*column.Dict
}

func newQueue(rows Rows, run *work.Run, mostBytes int64) *queue {
	const usualBytes, columnBytes = 1 << 20, 4 << 10
	q := &queue{rows: rows, run: run, pieceBytes: max(usualBytes, columnBytes*int64(len(rows.Fields))), waveBytes: mostBytes}
	q.firstDicts = make([]*column.Dict, len(rows.Fields))
	hasUnknownSize := func(f column.Field) bool { return variesInSize(f.Type) && !column.IsFlat(f.Data) }
	if !slices.ContainsFunc(rows.Fields, hasUnknownSize) {
		q.rowBytes = max(cellBytes*int64(len(rows.Fields)), 1)
	}
	return q
}

// take gives the next batch, and reads more pieces as it needs them.
func (q *queue) take(mostRows int, mostBytes int64) (b Batch, err error) {
	b.fields = q.rows.Fields
	for b.N < mostRows && mostBytes > 0 {
		if len(q.pieces) == 0 {
			if err := q.readWave(); err != nil {
				return b, err
			}
		}
		p, rest := q.pieces[0].cut(mostRows-b.N, mostBytes)
		q.pieces[0] = rest
		if rest.N == 0 {
			q.pieces = q.pieces[1:]
		}
		b.Pieces = append(b.Pieces, p)
		b.N += p.N
		mostBytes -= p.bytes
	}
	return b, nil
}

// readWave reads a few pieces on each worker, or at first a few rows to see how wide they are.
func (q *queue) readWave() error {
	const trialRows, piecesPerWorker = 8, 8
	pieceSize := min(trialRows, q.run.ChunkRows)
	count := 1
	if q.rowBytes > 0 {
		pieceSize = int(min(max(q.pieceBytes/q.rowBytes, 1), int64(q.run.ChunkRows)))
		fitting := q.waveBytes / (int64(pieceSize) * q.rowBytes)
		count = int(min(max(fitting, 1), int64(piecesPerWorker*q.run.Workers)))
	}
	// Pieces end at multiples of their size, so that later ones lie within chunks.
	start := q.rowsRead
	firstPiece := start / pieceSize
	end := min((firstPiece+count)*pieceSize, q.rows.N)
	lastPiece := (end - 1) / pieceSize
	results := make([][]Piece, lastPiece-firstPiece+1)
	err := q.run.Tasks(len(results), func(w *work.Worker, i int) (err error) {
		lo := max((firstPiece+i)*pieceSize, start)
		hi := min((firstPiece+i+1)*pieceSize, end)
		w.Rows += hi - lo
		results[i], err = q.readPieces(w, lo, hi)
		return err
	})
	if err != nil {
		return err
	}
	q.rowsRead = end
	q.pieces = slices.Concat(results...)
	q.rowBytes = 1
	for _, p := range q.pieces {
		q.rowBytes = max(q.rowBytes, p.bytes/int64(p.N))
	}
	return nil
}

// readPieces gives the rows [lo, hi) as one piece, or several if they are unexpectedly wide.
func (q *queue) readPieces(w *work.Worker, lo, hi int) (pieces []Piece, err error) {
	cells, err := q.rows.Read(w, lo, hi)
	if err != nil {
		return nil, err
	}
	all := newPiece(lo, hi-lo, cells)
	mostBytes := 2 * q.pieceBytes
	for i, f := range q.rows.Fields {
		if column.IsFlat(f.Data) {
			continue
		}
		if lo == 0 && q.rowBytes == 0 { // no other worker is reading
			q.firstDicts[i] = cells[i].Dict
		}
		cells[i] = cells[i].Clone()
		if f.Type == column.String && all.bytes <= mostBytes && mayHoldMore(&cells[i], q.firstDicts[i]) {
			ownText(&cells[i])
		}
	}
	for all.N > 0 {
		var p Piece
		p, all = all.cut(all.N, mostBytes)
		pieces = append(pieces, p)
	}
	return pieces, nil
}
