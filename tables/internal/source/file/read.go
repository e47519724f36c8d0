// Package file reads files into columns.
package file

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/held"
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

// A Result is a file's columns. If Large or Untyped is set, Fields and Rows are not.
type Result struct {
	// Each Data is a *column.Vector, apart from those that package origin gives.
	Fields  []column.Field
	Rows    int
	Rejects []reject.Reject

	Large   *Large
	Untyped *Untyped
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
	if err := r.sift(r.screen); err != nil {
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

// identifyAll settles the formats of the parts.
func (r *reading) identifyAll() (err error) {
	if r.isLarge() {
		err = r.each(r.env.IO, r.identifyLarge)
	} else {
		err = r.each(r.env.Compute, r.identify)
	}
	if err != nil {
		return err
	}
	r.mayHaveLogs = slices.ContainsFunc(r.parts, (*part).mayBeLog)
	if err := r.each(r.env.Compute, r.findLogfmtLog); err != nil {
		return err
	}
	return r.sift(r.checkPlain)
}

// readLoaded gives the result of parts that each have a format and data.
func (r *reading) readLoaded() (Result, error) {
	t, err := r.decode()
	if err == nil && r.declareFor(t.Fields) {
		t, err = r.decode()
	}
	if err != nil {
		return Result{}, err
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
		rejects = append(rejects, budget.Trim(i, Locate(p.path, 1, p.data, p.table.Rejects))...)
	}
	rejects = reject.Trim(rejects)
	if err := r.report(slices.Concat(t.Notices, keyNotices), rejects); err != nil {
		return Result{}, err
	}
	return Result{Fields: t.Fields, Rows: t.Rows, Rejects: rejects}, nil
}

// report gives the notices, or the first reject as an error if the options are Strict.
func (r *reading) report(ofAll []string, rejects []reject.Reject) error {
	if len(rejects) > 0 && r.job.Strict {
		return named(rejects[0].File, fmt.Errorf("%s: %s", rejects[0].Place(), rejects[0].Reason))
	}
	if r.isFolder {
		ofAll = append(ofAll, mixedFormats(r.parts)...)
	}
	r.notify(ofAll, rejects)
	return nil
}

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

// A part is one of the files that a path stands for.
type part struct {
	path        string        // with a URL's secrets masked
	size        int64         // as it is stored, or 0 if unknown
	date        time.Time     // of its last change, or zero if unknown
	format      *codec.Format // nil until the content has told
	isLogfmtLog bool          // it is set only among several parts
	// The bytes are unpacked, and UTF-8 if they are text. They are in data, or in file
	// if the reading is large.
	data     []byte
	file     *io.SectionReader
	badBytes error      // for checkPlain, if data is plain text that is not UTF-8
	held     *held.File // set if that is where file reads
	// A URL has a location, and an object if that is where file reads.
	location *download.Location
	object   *download.Object

	// table is what the part's format made of data. If it was given file, table has only notices.
	table codec.Table
	// source is the part's own rows, if it is typed apart from the others.
	source  segment.Source
	renamed map[string]string // the names that some of its columns have among the others'
	records window.Records    // of source, if it is text in file
	pages   []segment.Page
	rejects []reject.Reject // of file
}

// name gives the path whose extension may name the part's format.
func (p *part) name() string {
	if p.location != nil {
		return p.location.Path()
	}
	return p.path
}

// length gives the number of the part's bytes, once they are fetched.
func (p *part) length() int64 {
	if p.file != nil {
		return p.file.Size()
	}
	return int64(len(p.data))
}

func (p *part) isBinary() bool { return p.format != nil && p.format.Magic != nil }

// loadsFromFile reports whether the part can be read whole with no copy of it in data.
// A URL's is copied, since its many small reads would each be a request.
func (p *part) loadsFromFile() bool {
	return p.file != nil && p.object == nil && p.format.Load != nil
}

// read gives all of the part's rows.
func (p *part) read(job codec.Job) (codec.Table, error) {
	if p.loadsFromFile() {
		return p.format.Load(job, p.file)
	}
	return p.format.Read(job, p.data)
}

// prepare checks the options first, so that a slip costs no wait and no input.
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

// each calls f for the parts, in parallel on run if there are several.
func (r *reading) each(run *work.Run, f func(i int, p *part) error) error {
	if len(r.parts) == 1 {
		return named(r.parts[0].path, f(0, r.parts[0]))
	}
	return run.Tasks(len(r.parts), func(_ *work.Worker, i int) error { return named(r.parts[i].path, f(i, r.parts[i])) })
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
	alone := *r.job.Run
	alone.Workers = 1
	alone.OnPool = true
	job.Run = &alone
	return job
}

// dated gives job with the part's date, if it has one.
func (p *part) dated(job codec.Job) codec.Job {
	job.Date = cmp.Or(p.date, job.Date)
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

// identify settles a part's format, and makes its bytes what that format expects.
func (r *reading) identify(_ int, p *part) (err error) {
	p.format, err = r.env.Formats.Confirm(p.format, p.data, r.job.Options)
	if err != nil || p.isBinary() {
		return err
	}
	job := r.jobFor(p)
	p.data, err = charset.Decode(job.Run, p.data, r.encoding)
	if err != nil && !errors.Is(err, charset.ErrNotUTF8) {
		return err
	}
	if p.format == nil {
		p.format = r.env.Formats.Recognise(job, p.data)
	}
	if p.isPlain() {
		p.badBytes = err
		return nil
	}
	return excuse(err, p.format, job, p.data)
}

// notify says once what several files have to say, and then what is true of the whole.
func (r *reading) notify(ofAll []string, rejects []reject.Reject) {
	const mostFiles = 10
	said := map[string]bool{}
	speakers := 0
	for _, p := range r.parts {
		fresh := slices.DeleteFunc(append(p.table.Notices, p.renamingNotices()...), func(notice string) bool { return said[notice] })
		if len(fresh) > 0 {
			speakers++
		}
		for _, notice := range fresh {
			said[notice] = true
			if speakers <= mostFiles {
				r.env.Notice(Label(p.path) + ": " + notice)
			}
		}
	}
	if speakers > mostFiles {
		ofAll = append(ofAll, fmt.Sprintf("%d more files have notices", speakers-mostFiles))
	}
	ofAll = append(ofAll, r.leftOut[:min(len(r.leftOut), mostFiles)]...)
	if len(r.leftOut) > mostFiles {
		ofAll = append(ofAll, fmt.Sprintf("%d more paths are left out", len(r.leftOut)-mostFiles))
	}
	for _, notice := range ofAll {
		r.env.Notice(Label(r.path) + ": " + notice)
	}
	if len(rejects) == 0 {
		return
	}
	first := rejects[0]
	warning := reject.Warning(rejects)
	if first.File == rejects[len(rejects)-1].File {
		r.env.Notice(Label(first.File) + ": " + warning)
	} else {
		r.env.Notice(Label(r.path) + ": " + strings.Replace(warning, first.Place(), first.Place()+" of "+first.File, 1))
	}
}
