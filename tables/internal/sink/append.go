package sink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

// Open gives the destination that a path names, for rows with these fields. It refuses
// a file for which followed is true, before anything is written. If held is not nil,
// rows for a regular file go through it.
func Open(env Env, path string, fields []column.Field, options codec.Options, followed func(fs.FileInfo) bool, held *state.File) (Destination, error) {
	f, err := NewFile(env, path, options)
	if err != nil {
		return nil, err
	}
	l := &lines{file: f, fields: fields, followed: followed, held: held}
	l.format, err = f.lineFormat()
	if err == nil {
		l.absolutePath, err = absolute(path)
	}
	if err == nil {
		err = onPool(env.IO, func() error { return l.open(env.IO.Ctx) })
	}
	if err != nil {
		return nil, f.named(err)
	}
	return l, nil
}

// lines is the Destination for a file or a stream, which grows by whole lines.
//
// Its fields belong to whoever is calling Append, with two exceptions. Close and File
// may be called meanwhile, and use only what mu guards. A checkpoint calls noteHeldEnd,
// but only between cycles, when no Append is running.
type lines struct {
	file         *File
	absolutePath string
	format       string
	fields       []column.Field
	followed     func(fs.FileInfo) bool
	held         *state.File // nil if rows go straight to the file
	lacking      []string    // the columns that came after the header

	// These are set anew each time the file is opened.
	text *encode.Text
	// order gives the table's column for each of the file's; nil if they agree.
	order []int
	// encodingAgrees is set once any text may be added without mixing two encodings.
	encodingAgrees bool
	hadRows        bool
	afterWrite     fingerprint // of the file after the last write; zero for a stream

	// mu guards these. Append alone changes out and target, so it reads them without mu.
	mu     sync.Mutex
	out    output
	target fs.FileInfo // nil unless out is a regular file
	closed bool
}

// lineFormat gives the name of the format in which f can grow.
func (f *File) lineFormat() (string, error) {
	name := f.format.Name
	switch {
	case f.packing != "":
		return "", errors.New("a packed file cannot grow by lines: use Write, or a name without " + f.packing)
	case name == "json":
		return "jsonl", nil
	case name == "csv", name == "tsv", name == "jsonl", name == "markdown" && f.place.kind != regular:
		return name, nil
	}
	return "", fmt.Errorf("rows cannot be appended to %s: use csv, tsv or jsonl, or Write", name)
}

// open makes the file ready for rows, and writes any header. After an error, a file that it made is gone again.
func (l *lines) open(ctx context.Context) (err error) {
	f := l.file
	l.text, err = encode.NewText(l.format, f.job)
	if err != nil {
		return err
	}
	guardedBefore := f.guard.used.Load()
	head, err := l.text.Head(l.fields)
	if err != nil {
		return err
	}
	if f.place.kind == regular {
		f.env.continuing.Lock()
		defer f.env.continuing.Unlock()
	}
	// A new file is made before it is checked, as only then can a glob match it.
	out, target, err := f.openEnd()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			out.abandon()
			f.removeIfNew()
		}
	}()
	if target != nil && l.followed(target) {
		return errors.New("the table follows this file, which would grow without end")
	}
	start := preamble{lead: l.text.Charset.Mark, withHead: true}
	l.order = nil
	l.encodingAgrees = true
	if f.place.kind == regular && target.Size() > 0 {
		start, err = l.fit(ctx, head)
		if err != nil {
			return err
		}
	}
	longestHead := len(l.text.Charset.Mark) + len(head) + len("\r")
	l.hadRows = !start.withHead && target.Size() > int64(longestHead)
	if !start.withHead {
		head = nil
		f.guard.used.Store(guardedBefore) // a header that is not written needs no notice
	}
	if l.held != nil {
		if err := l.held.Use(l.absolutePath, l.noteHeldEnd); err != nil {
			return err
		}
	}
	if _, err := l.writerTo(out).Write(slices.Concat(start.lead, head)); err != nil {
		return err
	}
	if start.notice != "" {
		f.notice(start.notice)
	}
	f.reportGuarded()
	return l.switchTo(out, target)
}

// writerTo gives what takes the bytes for out.
func (l *lines) writerTo(out output) io.Writer {
	if l.held != nil {
		return l.held
	}
	return out
}

// openEnd opens the file for appending, and makes it if need be. The FileInfo is nil unless it is a regular file.
func (f *File) openEnd() (output, fs.FileInfo, error) {
	if f.place.kind != regular {
		out, err := f.openStream()
		return out, f.streamFile(), err
	}
	const mode fs.FileMode = 0o666
	path, err := absolute(f.place.path)
	if err != nil {
		return nil, nil, err
	}
	opened, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, mode)
	if err != nil {
		return nil, nil, err
	}
	info, err := opened.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, opened.Close())
	}
	return growing{inPlace{opened}}, info, nil
}

// removeIfNew takes back a file that openEnd made, unless it has any content.
func (f *File) removeIfNew() {
	if f.place.kind != regular || f.place.info != nil {
		return
	}
	info, err := os.Stat(f.place.path)
	if err == nil && info.Size() == 0 {
		_ = os.Remove(f.place.path) // an empty file does no harm
	}
}

// switchTo sends later rows to out.
func (l *lines) switchTo(out output, target fs.FileInfo) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return os.ErrClosed
	}
	if l.out != nil {
		if err := l.out.commit(); err != nil { // a renamed file keeps its rows
			return err
		}
	}
	l.out = out
	l.target = target
	return l.noteEnd()
}

// File implements FileDestination.
func (l *lines) File() fs.FileInfo {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.target
}

// HadRows implements FileDestination.
func (l *lines) HadRows() bool { return l.hadRows }

// Append implements Destination.
func (l *lines) Append(run *work.Run, rows codec.Rows) error {
	if err := l.append(run, rows); err != nil {
		return l.file.named(cmp.Or(run.Ctx.Err(), err))
	}
	l.file.reportGuarded()
	return nil
}

func (l *lines) append(run *work.Run, rows codec.Rows) error {
	ioRun := &work.Run{Ctx: run.Ctx, Pool: l.file.env.IO.Pool}
	err := onPool(ioRun, func() error { return l.reopenIfChanged(run.Ctx) })
	if err != nil {
		return err
	}
	stop := context.AfterFunc(run.Ctx, l.out.abandon)
	defer stop()
	if l.format != "jsonl" {
		rows.Fields = l.inFileOrder(l.underHeader(rows.Fields))
	}
	s := &spool{run: ioRun, w: sameEncoding{run.Ctx, l}}
	formatErr := l.text.WriteRows(run, s, rows)
	writeErr := s.flush()
	if err := cmp.Or(formatErr, writeErr); err != nil {
		return err
	}
	return onPool(ioRun, l.noteEnd)
}

// underHeader gives those of a table's present fields that it had at the start, and
// gives one notice of each that it has gained.
func (l *lines) underHeader(fields []column.Field) []column.Field {
	var lacking []string
	kept := make([]column.Field, len(l.fields))
	for i, f := range fields {
		at := i
		if at >= len(l.fields) || l.fields[at].Name != f.Name {
			at = column.IndexOf(l.fields, f.Name)
		}
		if at >= 0 {
			kept[at] = f
		} else if !slices.Contains(l.lacking, f.Name) {
			lacking = append(lacking, f.Name)
		}
	}
	for i, f := range l.fields {
		if kept[i].Data == nil { // a pivot has lost it
			kept[i] = column.Field{Name: f.Name, Type: f.Type, Data: column.Nulls{Type: f.Type}}
		}
	}
	if len(lacking) > 0 {
		l.lacking = append(l.lacking, lacking...)
		l.file.notice(fmt.Sprintf("the header is written, so new columns are left out: %q; JSON lines would take them", lacking))
	}
	return kept
}

func (l *lines) inFileOrder(fields []column.Field) []column.Field {
	if l.order == nil {
		return fields
	}
	ordered := make([]column.Field, len(l.order))
	for i, c := range l.order {
		ordered[i] = fields[c]
	}
	return ordered
}

// Close implements Destination.
func (l *lines) Close(context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	return l.file.named(l.out.commit())
}
