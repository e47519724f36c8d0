package parquet

import (
	"cmp"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/cell/when"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// A loader reads all of a file, each leaf into one piece.
type loader struct {
	*contents
	run    *work.Run
	file   *window
	budget *budget
	pieces []*piece // by leaf
}

func read(job codec.Job, data []byte) (codec.Table, error) {
	return readWithin(job, wholeWindow(data), limitFor(int64(len(data))))
}

func load(job codec.Job, file *io.SectionReader) (codec.Table, error) {
	return readWithin(job, windowOn(file), limitFor(file.Size()))
}

func readWithin(job codec.Job, file *window, limit int64) (t codec.Table, err error) {
	r := &loader{run: job.Run, file: file, budget: newBudget(limit)}
	r.contents, err = readContents(job, r.file, r.budget)
	if err != nil {
		return t, err
	}
	for _, step := range []func() error{r.afford, r.listPages, r.decodeChunks, r.mergeDictionaries} {
		if err := step(); err != nil {
			return t, err
		}
	}
	c := &converter{run: job.Run, zone: job.Typing.Zone, budget: r.budget}
	c.order = func(p *piece, times when.Column) { p.remark = new(when.Order).Settle(times) }
	for i, n := range r.columns {
		pieces := r.pieces[n.leaves[0].index:][:len(n.leaves)]
		if err := c.finish(n, pieces, &r.fields[i]); err != nil {
			return t, inColumn(r.fields[i].Name, err)
		}
		r.notices = appendNotices(r.notices, pieces, job.Typing)
	}
	return job.Declare(codec.Table{Fields: r.fields, Rows: r.rows, Notices: r.notices})
}

func (r *loader) afford() error {
	const cellBytes = 4 // at the least, but for bools
	return r.run.Afford(int64(r.rows) * int64(len(r.leaves)) * cellBytes)
}

// listPages checks every size that the file claims, before any is allocated.
func (r *loader) listPages() error {
	r.pieces = make([]*piece, len(r.leaves))
	return r.run.Tasks(len(r.leaves), func(_ *work.Worker, i int) error {
		file := r.file.another()
		p := &piece{leaf: r.leaves[i]}
		r.pieces[i] = p
		for g := range r.RowGroups {
			parts, err := listPages(&file, p.leaf, r.chunkOf(p.leaf, g), r.budget)
			if err != nil {
				return inColumn(p.column, err)
			}
			p.addChunk(parts, int(r.RowGroups[g].NumRows))
		}
		return nil
	})
}

// decodeChunks decodes all the chunks in parallel.
func (r *loader) decodeChunks() error {
	for _, p := range r.pieces {
		p.allocate()
		if p.values.Codes != nil && !p.standsAlone() {
			p.interners = make([]*infer.Interner, r.run.Workers)
		}
	}
	memory := make([]buffers, r.run.Workers)
	for i := range memory {
		memory[i] = buffers{decoder: decoder{budget: r.budget}, window: r.file.another()}
	}
	s := newSchedule(r.pieces, r.run.Workers)
	err := r.run.Tasks(len(r.pieces)*len(r.RowGroups), func(w *work.Worker, _ int) error {
		t, isNeeded := s.take(w.ID)
		if isNeeded {
			err := r.decodeChunk(t, &memory[w.ID])
			s.finish(t, inColumn(t.piece.column, err))
		}
		return nil
	})
	return cmp.Or(err, s.err)
}

func (r *loader) decodeChunk(t task, b *buffers) error {
	b.window.ahead = r.chunkOf(t.piece.leaf, t.group).end()
	c := &chunkReader{decoder: &b.decoder, ctx: r.run.Ctx, file: &b.window, piece: t.piece, chunk: &t.piece.chunks[t.group]}
	switch {
	case t.piece.interners != nil:
		return c.intern(t.turn)
	case t.piece.values.Codes != nil:
		return c.readLoneStrings()
	}
	return c.readNumbers()
}

// mergeDictionaries gives each piece of byte strings one dictionary.
func (r *loader) mergeDictionaries() error {
	coded := slices.DeleteFunc(slices.Clone(r.pieces), func(p *piece) bool { return p.interners == nil })
	return r.run.Tasks(len(coded), func(_ *work.Worker, i int) (err error) {
		p := coded[i]
		p.values.Dict, err = infer.Merge(r.run, p.interners, p.values.Codes)
		p.interners = nil
		return err
	})
}
