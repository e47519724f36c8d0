// Package sink takes rows out of the engine: as whole files, and as rows appended to a
// destination. There are three paths through it:
//
//   - File (write.go) writes a whole file, which replaces the old one only once it is complete.
//   - lines (append.go) appends to a file or a stream. It first looks at the text that is
//     there (fit.go), so that new rows are written as the old ones were.
//   - outbox (outbox.go) queues rows for a broker or a webhook.
//
// # Concurrency
//
//   - Rows are formatted on the caller's run, and written on the I/O pool. A spool has one
//     write under way at most, so blocks reach the file in order.
//   - Calls of a Destination's Append do not overlap, but Close may come from any goroutine
//     at any time. The same goes for an output's Write and abandon.
//   - Only an outbox has a goroutine of its own.
package sink

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/sink/webhook"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/file"
)

// An Env is what writing needs of an engine.
type Env struct {
	file.Env
	*Outputs
	Stdout io.Writer
	// StdoutFormat is for a stream whose name gives none.
	StdoutFormat string
}

// A File is a checked request to write a file.
type File struct {
	env     Env
	path    string // as the user gave it
	place   place
	format  *codec.Format
	packing string // ".gz", ".zst" or ""
	job     codec.Job
	guard   guard
}

// NewFile chooses a format, and changes nothing on disk. Its errors, and those
// of the File's methods, name the file.
func NewFile(env Env, path string, options codec.Options) (*File, error) {
	if broker.IsURL(path) {
		return nil, errors.New("a broker takes a stream of rows, not a file: use AppendTo")
	}
	if download.IsURL(path) {
		return nil, fmt.Errorf("%s: an http or https URL takes a stream of rows, not a file: use AppendTo", webhook.Label(path))
	}
	f := &File{env: env, path: path}
	var err error
	f.job, err = codec.NewJob(env.Compute, env.Zone, options)
	if err == nil {
		f.place, err = locate(path)
	}
	if err == nil {
		err = f.chooseFormat()
	}
	if err == nil && f.guardsByDefault() {
		f.job.OnGuard = func() { f.guard.used.Store(true) }
	}
	return f, f.named(err)
}

func (f *File) label() string {
	if f.path == "-" {
		return "standard output"
	}
	return cmp.Or(f.path, `""`)
}

// named puts the file's name in front of an error, unless that is nil.
func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.label(), file.WithoutPath(err))
}

func (f *File) notice(message string) { f.env.Notice(f.label() + ": " + message) }

// chooseFormat sets the format and the packing, from the options or the name.
func (f *File) chooseFormat() (err error) {
	name := f.path
	options := f.job.Options
	if file.IsPacked(name) {
		extension := filepath.Ext(name)
		f.packing = strings.ToLower(extension)
		name = strings.TrimSuffix(name, extension)
		if f.packing != ".gz" && f.packing != ".zst" {
			return fmt.Errorf("%s files cannot be written: use .gz or .zst", f.packing)
		}
	}
	if strings.EqualFold(filepath.Ext(name), ".xlsm") {
		return errors.New("a workbook with macros cannot be written: use .xlsx")
	}
	if f.place.kind != regular && filepath.Ext(name) == "" {
		options.Format = cmp.Or(options.Format, f.env.StdoutFormat)
	}
	f.format, err = f.env.Formats.Choose(name, options)
	if err != nil {
		return err
	}
	if f.format != nil && f.format.Write != nil {
		return nil
	}
	var names []string
	for _, known := range f.env.Formats {
		if known.Write != nil {
			names = append(names, known.Name)
		}
	}
	if f.format != nil {
		return fmt.Errorf("%s can be read, but not written: use one of %s", f.format.Name, strings.Join(names, ", "))
	}
	return fmt.Errorf(`the name does not say what format to write: end it in, or pass Format with, one of %s`, strings.Join(names, ", "))
}

// CheckReplace gives an error if Write would destroy what is in the file, by the
// format's judgement or by check's. Check is given nil if no file would be replaced.
func (f *File) CheckReplace(check func(old fs.FileInfo) error) error {
	old := f.place.info
	if f.place.kind != regular {
		old = nil
	}
	if err := check(old); err != nil {
		return f.named(err)
	}
	if old == nil || old.Size() == 0 || f.format.CheckReplace == nil {
		return nil
	}
	content, err := file.Content(f.env.Env, f.place.path)
	if err != nil {
		return f.named(fmt.Errorf("cannot tell what the file there holds: %w", err))
	}
	return f.named(f.format.CheckReplace(f.job, content))
}

// Write makes rows the whole of the file.
func (f *File) Write(rows codec.Rows) error {
	if err := f.write(rows); err != nil {
		return f.named(err)
	}
	f.reportGuarded()
	return nil
}

func (f *File) write(rows codec.Rows) error {
	var out output
	err := onPool(f.env.IO, func() (err error) {
		out, err = f.open()
		return err
	})
	if err != nil {
		return err
	}
	done := f.env.track(f.env.IO.Ctx, out.abandon)
	defer done()
	packer, err := pack(out, f.packing)
	if err != nil {
		return err
	}
	s := &spool{run: f.env.IO, w: packer}
	err = f.format.Write(f.job, s, rows)
	if err == nil {
		err = s.flush()
	}
	if err != nil {
		out.abandon()
		_ = s.wait() // the first error is the cause
		return cmp.Or(f.env.IO.Ctx.Err(), err)
	}
	err = onPool(f.env.IO, func() error {
		if err := packer.Close(); err != nil {
			return err
		}
		return out.commit()
	})
	if err != nil {
		return cmp.Or(f.env.IO.Ctx.Err(), err)
	}
	return nil
}

func (f *File) open() (output, error) {
	if f.place.kind == regular {
		return newReplacement(f.place)
	}
	return f.openStream()
}

// pack gives a writer that compresses. It starts no goroutine, so it may be dropped without Close.
func pack(w io.Writer, packing string) (io.WriteCloser, error) {
	switch packing {
	case ".gz":
		return gzip.NewWriter(w), nil
	case ".zst":
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	}
	return unpacked{w}, nil
}

type unpacked struct{ io.Writer }

func (unpacked) Close() error { return nil }
