package file

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/source/origin"
)

// readLarge gives the result of parts that each have a file.
func (r *reading) readLarge() (Result, error) {
	if !r.canOpen() {
		return r.loadWhole()
	}
	guess := r.guess()
	if guess != nil {
		return Result{Untyped: &Untyped{Guess: guess, Type: r.typeText, Loader: r.loader(false)}}, nil
	}
	result, err := r.open(segment.Keep{})
	if errors.Is(err, codec.ErrLoadWhole) {
		return r.loadWhole()
	}
	isText := func(p *part) bool { return !p.isBinary() }
	if err == nil && !slices.ContainsFunc(r.parts, isText) { // text is now checked only segment by segment
		result.Large.Loader = r.loader(true)
	}
	return result, err
}

func (r *reading) canOpen() bool {
	return !slices.ContainsFunc(r.parts, func(p *part) bool { return p.format.Open == nil })
}

// readStart gives the first n bytes, or all if there are fewer.
func readStart(file *io.SectionReader, n int) ([]byte, error) {
	start := make([]byte, min(int64(n), file.Size()))
	if len(start) == 0 {
		return nil, nil
	}
	_, err := file.ReadAt(start, 0)
	return start, err
}

// firstLines gives the lines that SkipRows passes over, and about size bytes after
// them. The last is cut only if it is much longer than that.
func (r *reading) firstLines(p *part, size int) ([]byte, error) {
	const longestLine = 4 << 20
	for n := size; ; n *= 2 {
		if err := r.env.IO.Afford(int64(n)); err != nil {
			return nil, err
		}
		start, err := readStart(p.file, n)
		if err != nil || int64(len(start)) == p.file.Size() {
			return start, err
		}
		skipped := lines.Skip(start, r.job.SkipRows)
		whole := codec.WholeLines(start)
		if whole-skipped >= size/2 {
			return start[:whole], nil
		}
		if n-skipped >= longestLine {
			return start, nil
		}
	}
}

// guess gives the columns at the start of the text, or nil if it must be typed at once.
func (r *reading) guess() []column.Field {
	if r.job.Strict || slices.ContainsFunc(r.parts, (*part).isBinary) {
		return nil
	}
	p := r.parts[0]
	start, err := r.firstLines(p, 2*r.job.PieceBytes)
	if err != nil || charset.Invalid(start) >= 0 || len(bytes.TrimSpace(start)) == 0 {
		return nil
	}
	t, err := p.format.Read(r.job, start)
	if err != nil || len(t.Fields) == 0 {
		return nil
	}
	for i := range t.Fields {
		t.Fields[i].Data = nil
	}
	fields := r.partitions.keys.After(t.Fields)
	return append(fields, origin.Lacking(fields, r.hasLine())...)
}

// typeText is Untyped.Type. It works on a copy of r.
func (r *reading) typeText(env Env, keep segment.Keep) (Result, error) {
	pass := r.again(env)
	result, err := pass.open(keep)
	if !errors.Is(err, codec.ErrLoadWhole) {
		return result, err
	}
	result, err = pass.loadWhole()
	if err != nil {
		return Result{}, err
	}
	source := segment.Loaded(result.Fields, result.Rows, env.Compute.ChunkRows)
	return Result{Rejects: result.Rejects, Large: &Large{Source: source}}, nil
}

// loadWhole reads the parts' files into memory after all.
func (r *reading) loadWhole() (Result, error) {
	err := r.each(r.env.IO, func(_ int, p *part) error {
		if p.loadsFromFile() {
			return nil
		}
		return p.during(r.env.IO.Ctx, func() (err error) {
			p.data, err = load(r.ioRun(), p.file)
			return err
		})
	})
	if err != nil {
		return Result{}, err
	}
	err = r.each(r.env.Compute, func(_ int, p *part) error {
		if p.isBinary() {
			return nil
		}
		return validate(p.format, r.jobFor(p), p.data)
	})
	if err != nil {
		return Result{}, err
	}
	return r.readLoaded()
}
