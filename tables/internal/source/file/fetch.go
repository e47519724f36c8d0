package file

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/source/held"
	"github.com/weir/weir/tables/internal/source/spool"
	"github.com/weir/weir/tables/internal/work"
)

// An intake is where the streams of one reading go: to memory until they prove
// large in total, and then to the spool.
type intake struct {
	bytes atomic.Int64
	spool spool.Spool
}

// fetch gives every part its bytes: all as data if they are small in total, and
// otherwise all as a file.
func (r *reading) fetch() error {
	if err := r.holdIfLarge(); err != nil {
		return err
	}
	err := r.keepReadable(func(p *part) error {
		if p.file != nil {
			return nil
		}
		return r.fetchPart(p)
	})
	if err != nil || !r.isLarge() {
		return err
	}
	return r.each(r.env.IO, func(_ int, p *part) error { return r.spill(p) })
}

func (r *reading) isLarge() bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return p.file != nil })
}

// largeFrom gives the size from which a part with this start is large.
func (r *reading) largeFrom(p *part, head []byte) int64 {
	found, err := r.env.Formats.Confirm(p.format, head, r.job.Options)
	switch {
	case err != nil || found != nil && found.Open == nil:
		return math.MaxInt64
	case found != nil && found.Magic != nil:
		return cmp.Or(r.env.LargeBytes, math.MaxInt64)
	}
	return cmp.Or(r.env.LargeTextBytes, math.MaxInt64)
}

// holdIfLarge holds the files that can be read where they lie, if they are large in
// total. Should there be too many, the smallest are left to be copied.
func (r *reading) holdIfLarge() error {
	var regular []*part
	var total int64
	for _, p := range r.parts {
		if p.size > 0 {
			regular = append(regular, p)
			total += p.size
		}
	}
	least := min(cmp.Or(r.env.LargeBytes, math.MaxInt64), cmp.Or(r.env.LargeTextBytes, math.MaxInt64))
	if total < least {
		return nil
	}
	slices.SortStableFunc(regular, func(a, b *part) int { return cmp.Compare(b.size, a.size) })
	room := held.Room()
	room -= room / 4 // for later readings, whose files may be far larger
	regular = regular[:min(len(regular), room)]
	return r.env.IO.Tasks(len(regular), func(_ *work.Worker, i int) error {
		p := regular[i]
		return named(p.path, WithoutPath(r.hold(p, total)))
	})
}

// hold keeps a part's file open, unless it is compressed or total is small for its format.
func (r *reading) hold(p *part, total int64) error {
	path, err := Expand(p.path)
	if err != nil || IsPacked(path) {
		return err
	}
	head := headOf(path)
	if packingOf(head) != "" || total < r.largeFrom(p, head) {
		return nil
	}
	p.held, err = held.Open(path)
	if err != nil {
		return err
	}
	p.file = p.held.Section()
	r.intake.bytes.Add(p.file.Size())
	return nil
}

// headOf gives the start of a file. It leaves errors for the read that follows to report.
func headOf(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	head, _ := bufio.NewReaderSize(f, format.HeadBytes).Peek(format.HeadBytes)
	return head
}

// sizeOf gives the size of a regular file, or else 0.
func sizeOf(info fs.FileInfo) int64 {
	if info == nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

// fetchPart reads a part to its end, unpacked.
func (r *reading) fetchPart(p *part) error {
	if p.location != nil {
		return r.fetchURL(p)
	}
	if p.path == "-" {
		if r.env.Stdin == nil {
			return errors.New("it is not free to be read as data")
		}
		return r.fetchStream(p, func() (io.ReadCloser, error) { return io.NopCloser(r.env.Stdin), nil })
	}
	path, err := Expand(p.path)
	if err != nil {
		return err
	}
	info, err := Stat(path)
	if err != nil {
		return err
	}
	if size := sizeOf(info); size > blockBytes && !IsPacked(path) {
		head := headOf(path)
		staysSmall := r.intake.bytes.Load()+size < r.largeFrom(p, head)
		if packingOf(head) == "" && staysSmall {
			r.intake.bytes.Add(size)
			p.data, err = loadFile(r.env.IO, path)
			return WithoutPath(err)
		}
	}
	// Pipes have no size, and system files a false one.
	return WithoutPath(r.fetchStream(p, func() (io.ReadCloser, error) { return os.Open(path) }))
}

// release lets go of the parts' files, for a reading that gives no Source.
func (r *reading) release() {
	r.intake.spool.Close()
	for _, p := range r.parts {
		if p.held != nil {
			p.held.Close()
		}
	}
}
