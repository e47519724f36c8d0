package parquet

import (
	"context"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/compute/tuning"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/work"
)

// A visit is one goroutine's decoding of one segment.
type visit struct {
	*source
	*buffers
	converter
	rowSpan
	// wanted are the leaves that are still to be read, in order.
	wanted []*leaf
}

// Buffers are the memory that a goroutine needs only while it decodes.
type buffers struct {
	decoder decoder
	window  window
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// visit calls f on this goroutine, and turns a panic into an error.
func (s *source) visit(ctx context.Context, index int, columns []int, f func(*visit) error) error {
	v := &visit{source: s, rowSpan: s.spans[index], buffers: spareBuffers.Get().(*buffers)}
	v.converter = converter{run: segment.RunFor(ctx, s.chunkRows), zone: s.zone, budget: newBudget(s.limit)}
	v.order = func(p *piece, times when.Column) { s.moves[p.index].Apply(index, times.Times) }
	v.decoder.budget = v.budget
	v.window = window{file: s.file, size: s.file.Size(), keep: s.file.Size(), bytes: v.window.bytes[:0]}
	for _, i := range columns {
		v.wanted = append(v.wanted, s.columns[i].leaves...)
	}
	err := v.run.Tasks(1, func(*work.Worker, int) error { return f(v) })
	v.window.file = nil
	spareBuffers.Put(v.buffers)
	return err
}

// column decodes the next wanted column. Settled says that its verdicts are final.
func (v *visit) column(i int, settled bool) (pieces []*piece, f column.Field, err error) {
	n := v.columns[i]
	for _, l := range n.leaves {
		p, err := v.piece(l, settled)
		if err != nil {
			return nil, f, inColumn(l.column, err)
		}
		pieces = append(pieces, p)
		v.wanted = v.wanted[1:]
	}
	return pieces, f, inColumn(v.fields[i].Name, v.finish(n, pieces, &f))
}

// piece decodes the entries that a leaf has in the segment.
func (v *visit) piece(l *leaf, settled bool) (*piece, error) {
	parts, err := v.parts(l)
	if err != nil {
		return nil, err
	}
	defer dropShared(parts)
	p := &piece{leaf: l, verdict: v.verdicts[l.index]}
	p.addChunk(parts, v.hi-v.lo)
	r := &chunkReader{decoder: &v.decoder, ctx: v.run.Ctx, file: &v.window, piece: p, chunk: &p.chunks[0]}
	if tuning.Fast && settled && len(v.moves[l.index]) == 0 {
		p.packed, err = r.readPacked(v.converter.zone)
		if p.packed != nil || err != nil {
			return p, err
		}
	}
	p.allocate()
	if p.values.Type == column.String {
		return p, r.readStrings()
	}
	return p, r.readNumbers()
}

// parts lists the segment's pages of a leaf, and has the window read ahead over them.
func (v *visit) parts(l *leaf) ([]part, error) {
	meta := v.chunkOf(l, v.group)
	if v.segments == 1 {
		v.window.keep = meta.start()
		v.window.ahead = v.adjacentEnd()
		return listPages(&v.window, l, meta, v.budget)
	}
	rows := int(v.RowGroups[v.group].NumRows)
	return v.cutChunkOf(l, meta).partsOf(&v.decoder, &v.window, l, v.lo, v.hi, rows)
}

// adjacentEnd gives the end of the next wanted chunk, and of the small ones that follow it directly.
func (v *visit) adjacentEnd() int64 {
	const mostBytes = 1 << 20
	first := v.chunkOf(v.wanted[0], v.group)
	end := first.end()
	for _, l := range v.wanted[1:] {
		next := v.chunkOf(l, v.group)
		if next.start() != end || next.end()-first.start() > mostBytes {
			break
		}
		end = next.end()
	}
	return end
}

// cutChunkOf gives the state that a chunk's segments share. To bound memory, it
// releases the shared pages of all but the leaf's last two chunks.
func (v *visit) cutChunkOf(l *leaf, meta *chunkMetadata) *cutChunk {
	v.mu.Lock()
	c := v.cuts[meta]
	if c == nil {
		c = &cutChunk{segments: v.segments, walk: newPageWalk(meta)}
		v.cuts[meta] = c
	}
	var oldest *cutChunk
	if recent := &v.recent[l.index]; !slices.Contains(recent[:], c) {
		oldest = recent[0]
		*recent = [2]*cutChunk{recent[1], c}
	}
	v.mu.Unlock()
	if oldest != nil {
		oldest.release()
	}
	return c
}
