// Package file reads files, folders, globs and URLs into columns.
//
// Start at reading.read. It lists the files, each of which is a part, fetches their
// bytes (fetch.go) and identifies their formats. Parts that are small in total are
// decoded in memory (readLoaded). Larger ones stay in their files, and give a source
// that decodes a segment at a time (large.go, open.go). Several parts are either typed
// together as one text (combine.go, join.go), or typed apart and then stacked (survey.go).
//
// The parts are worked on in parallel, one step at a time: see reading.each. Within
// a step, a part is changed only by its own task.
package file

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/text/encoding"

	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/reject"
	"github.com/weir/weir/tables/internal/work"
)

// An Env is what reading and writing need of an engine.
type Env struct {
	// Files are read and written on IO, and parsed on Compute.
	IO, Compute *work.Run
	Formats     format.Set
	Zone        *time.Location
	Now         func() int64 // by the engine's clock
	Notice      func(string)
	Stdin       io.Reader
	// LargeBytes and LargeTextBytes are the sizes from which binary files and text are
	// not loaded, but give Large or Untyped. Zero means never.
	LargeBytes, LargeTextBytes int64
}

// Label gives what messages call a path.
func Label(path string) string {
	if path == "-" {
		return "standard input"
	}
	return download.Mask(path)
}

// Read reads the file at path, which may be a glob, a folder or a URL, start with ~/
// or be - for Env.Stdin. Its errors and notices name the file, and the notices come
// on this goroutine.
func Read(env Env, path string, opts codec.Options) (Result, error) {
	return read(env, path, opts, 0)
}

// read cuts text into pieces of the usual size if pieceBytes is 0.
func read(env Env, path string, opts codec.Options, pieceBytes int) (Result, error) {
	job, err := codec.NewJob(env.Compute, env.Zone, opts)
	job.PieceBytes = cmp.Or(pieceBytes, job.PieceBytes)
	if env.Now != nil {
		job.Date = time.Unix(0, env.Now())
	}
	r := &reading{env: env, job: job, path: path, intake: new(intake)}
	if err == nil {
		err = r.prepare()
	}
	if len(opts.Also) > 0 {
		r.path = SeveralLabel(path, opts.Also)
	}
	if err != nil {
		return Result{}, named(r.path, err)
	}
	result, err := r.read()
	if result.Large == nil && result.Untyped == nil {
		r.release()
	}
	return result, err
}

func (r *reading) read() (Result, error) {
	if err := r.keepReadable(r.screen); err != nil {
		return Result{}, err
	}
	for _, p := range r.parts {
		stated, err := r.env.Formats.Stated(p.name(), r.job.Options)
		if err != nil {
			return Result{}, named(p.path, err)
		}
		p.format = stated
	}
	if err := r.fetch(); err != nil {
		return Result{}, err
	}
	if err := r.identifyAll(); err != nil {
		return Result{}, err
	}
	if err := r.findPartitions(); err != nil {
		return Result{}, named(r.path, err)
	}
	if r.isLarge() {
		return r.readLarge()
	}
	return r.readLoaded()
}

// readLoaded gives the result of parts that each have a format and data.
func (r *reading) readLoaded() (Result, error) {
	t, err := r.decode()
	if err != nil {
		return Result{}, err
	}
	lackedTypes := r.declareFor(t.Fields)
	if lackedTypes {
		t, err = r.decode()
		if err != nil {
			return Result{}, err
		}
	}
	keys, keyNotices := r.keysFor(t.Fields)
	rows := make([]int, len(r.parts))
	for i, p := range r.parts {
		rows[i] = p.table.Rows
	}
	t.Fields, err = keys.Spread(r.env.Compute, t.Fields, t.Rows, rows)
	if err != nil {
		return Result{}, named(r.path, err)
	}
	t.Fields, err = r.withOrigin(t.Fields)
	if err != nil {
		return Result{}, err
	}
	var rejects []reject.Reject
	var budget reject.Budget
	for i, p := range r.parts {
		located := Locate(p.path, 1, p.data, p.table.Rejects)
		rejects = append(rejects, budget.Trim(i, located)...)
	}
	rejects = reject.Trim(rejects)
	if err := r.report(slices.Concat(t.Notices, keyNotices), rejects); err != nil {
		return Result{}, err
	}
	return Result{Fields: t.Fields, Rows: t.Rows, Rejects: rejects}, nil
}

// named puts the path before an error, which may be nil.
func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", Label(path), err)
}

// A reading is one call of Read.
type reading struct {
	env      Env
	job      codec.Job
	path     string
	encoding encoding.Encoding
	listing
	partitions partitions
	intake     *intake
	// mayHaveLogs is set if some part is in a format that logs have.
	mayHaveLogs bool
	// keepsFiles is set if the parts' files stay open for as long as anything refers to them.
	keepsFiles bool
}

// prepare checks the options first, so that a mistake in them costs no wait and consumes no input.
func (r *reading) prepare() (err error) {
	r.encoding, err = charset.Lookup(r.job.Encoding)
	if err != nil {
		return err
	}
	if len(r.job.Also) > 0 {
		r.listing, err = listSeveral(append([]string{r.path}, r.job.Also...))
		return err
	}
	r.listing, err = list(r.path)
	if r.isFolder || download.IsURL(r.path) { // the path's own extension means nothing
		return err
	}
	_, optionErr := r.env.Formats.Stated(r.path, r.job.Options)
	return cmp.Or(optionErr, err)
}

// each calls f for the parts, in parallel on run if there are several. Its error names the file.
func (r *reading) each(run *work.Run, f func(i int, p *part) error) error {
	if len(r.parts) == 1 {
		return named(r.parts[0].path, f(0, r.parts[0]))
	}
	return run.Tasks(len(r.parts), func(_ *work.Worker, i int) error {
		p := r.parts[i]
		return named(p.path, f(i, p))
	})
}

// jobFor gives the job for a part, to be used within each. One of several files
// is not worth sharing among workers if it is small.
func (r *reading) jobFor(p *part) codec.Job {
	job := p.dated(r.job)
	if r.mayHaveLogs && p.isPlain() { // Types is meant for the others
		job.Typing.Types = nil
	}
	if len(r.parts) == 1 || p.length() > int64(r.job.PieceBytes) {
		return job
	}
	job.Run = singleWorker(r.job.Run)
	return job
}

// decode gives the table of all the parts, and leaves with each its own rejects and notices.
func (r *reading) decode() (codec.Table, error) {
	if r.isTypedTogether() {
		return r.join()
	}
	err := r.each(r.env.Compute, func(_ int, p *part) (err error) {
		p.table, err = p.read(r.jobFor(p))
		return err
	})
	if err != nil || len(r.parts) == 1 {
		return codec.Table{Fields: r.parts[0].table.Fields, Rows: r.parts[0].table.Rows}, err
	}
	return r.concatenate()
}

// isTypedTogether reports whether there are several parts, whose cells all lack types.
// Logs are not, as each has its own aliases.
func (r *reading) isTypedTogether() bool {
	staysApart := func(p *part) bool { return p.isLogfmtLog || format.Opener(p.format, r.job.Options) == nil }
	return len(r.parts) > 1 && !slices.ContainsFunc(r.parts, staysApart)
}
