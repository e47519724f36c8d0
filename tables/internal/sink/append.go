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

	"github.com/weir/weir/tables/internal/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/work"
)

// A Destination takes a table's rows as they arrive. Its errors name it.
type Destination interface {
	// Append returns once the rows have left the process, or are queued to. It
	// formats them on run. Calls do not overlap.
	Append(run *work.Run, rows codec.Rows) error
	// Close is called once. It ends an Append that is waiting, and waits for
	// queued rows no longer than ctx lasts.
	Close(ctx context.Context) error
}

// Open gives the destination that a path names, for rows with these fields.
func Open(env Env, path string, fields []column.Field, options codec.Options) (Destination, error) {
	f, err := NewFile(env, path, options)
	if err != nil {
		return nil, err
	}
	l, err := f.openLines(fields)
	if err != nil {
		return nil, f.named(err)
	}
	return l, nil
}

// lines is a file that grows by whole lines.
type lines struct {
	file *File
	text *encode.Text
	out  output
	// order gives the table's column for each of the file's; nil if they agree.
	order []int
}

func (f *File) openLines(fields []column.Field) (l *lines, err error) {
	name := f.format.Name
	switch {
	case f.packing != "":
		return nil, errors.New("a packed file cannot grow by lines: use Write, or a name without " + f.packing)
	case name == "json":
		name = "jsonl"
	case !slices.Contains([]string{"csv", "tsv", "jsonl"}, name) && (name != "markdown" || f.place.kind == regular):
		return nil, fmt.Errorf("rows cannot be appended to %s: use csv, tsv or jsonl, or Write", name)
	}
	l = &lines{file: f}
	if l.text, err = encode.NewText(name, f.job); err != nil {
		return nil, err
	}
	head, err := l.text.Head(fields)
	if err != nil {
		return nil, err
	}
	return l, onPool(f.env.IO, func() (err error) {
		opening := slices.Concat(l.text.Charset.Mark, head)
		if f.place.info != nil && f.place.kind == regular && f.place.info.Size() > 0 {
			if opening, err = l.fit(fields, head); err != nil {
				return err
			}
		}
		if l.out, err = f.openEnd(); err != nil {
			return err
		}
		if _, err = l.out.Write(opening); err != nil {
			l.out.abandon()
		}
		return err
	})
}

func (f *File) openEnd() (output, error) {
	if f.place.kind != regular {
		return f.openStream()
	}
	const mode fs.FileMode = 0o666
	opened, err := os.OpenFile(f.place.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, mode)
	return growing{inPlace{opened}}, err
}

// Append implements Destination.
func (l *lines) Append(run *work.Run, rows codec.Rows) error {
	defer context.AfterFunc(run.Ctx, l.out.abandon)()
	if l.order != nil {
		fields := make([]column.Field, len(l.order))
		for i, c := range l.order {
			fields[i] = rows.Fields[c]
		}
		rows.Fields = fields
	}
	s := &spool{run: &work.Run{Pool: l.file.env.IO.Pool}, w: l.out}
	err := l.text.WriteRows(run, s, rows)
	if err = cmp.Or(err, s.flush()); err != nil {
		return l.file.named(cmp.Or(run.Ctx.Err(), err))
	}
	return nil
}

// Close implements Destination.
func (l *lines) Close(context.Context) error { return l.file.named(l.out.commit()) }

// growing is a regular file, open at its end.
type growing struct{ inPlace }

// Write takes back the part of b that fitted on a full disk, which may end within a line.
func (g growing) Write(b []byte) (int, error) {
	n, err := g.File.Write(b)
	if err != nil && n > 0 {
		if end, seekErr := g.Seek(0, io.SeekCurrent); seekErr == nil && g.Truncate(end-int64(n)) == nil {
			n = 0
		}
	}
	return n, err
}

func (g growing) commit() error { return cmp.Or(g.Sync(), g.Close()) }
