package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// A file may unpack to unpackRatio times its size, or to fewBytes if that is more.
const (
	unpackRatio   = 100
	fewBytes      = 64 << 20
	maxTokenBytes = 4 << 20
)

// An archive is the zip of XML parts that a workbook is. Parts are unpacked as
// they are parsed, and never held or put on disk.
type archive struct {
	ctx   context.Context
	parts map[string]*zip.File // by partKey
	limit uint64               // of unpacked bytes
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func openArchive(ctx context.Context, data []byte) (*archive, error) {
	if bytes.HasPrefix(data, []byte(compoundMagic)) {
		const encryptedPackage = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
		if bytes.Contains(data, []byte(encryptedPackage)) {
			return nil, errors.New("the workbook is protected by a password; save a copy without one")
		}
		return nil, errors.New("this is in an old Office format, such as .xls; save it as .xlsx")
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case z != nil:
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte(zipMagic)):
		return nil, fmt.Errorf("the workbook is damaged or cut short: %w", err)
	default:
		return nil, errors.New(`this is not an xlsx workbook; if it is text, Format("csv") reads it`)
	}
	a := newArchive(ctx, z)
	a.limit = max(fewBytes, unpackRatio*uint64(len(data)))
	left := a.limit
	for _, f := range z.File { // package zip holds each part to the size that it claims
		if f.UncompressedSize64 > left {
			return nil, a.tooLarge()
		}
		left -= f.UncompressedSize64
	}
	return a, nil
}

func newArchive(ctx context.Context, z *zip.Reader) *archive {
	a := &archive{ctx: ctx, parts: map[string]*zip.File{}}
	for _, f := range z.File {
		a.parts[partKey(f.Name)] = f
	}
	return a
}

func (a *archive) tooLarge() error {
	return fmt.Errorf("the workbook unpacks to more than the limit of %d MiB (%d times its size, or %d MiB if that is more)",
		a.limit>>20, unpackRatio, fewBytes>>20)
}

// A visitor is told of a part's elements by their local names.
type visitor struct {
	start func(e *xml.StartElement) error
	end   func(name string) error // may be nil
	text  func(text []byte)       // may be nil
}

// A damageError is a fault in a part's content.
type damageError string

func (d damageError) Error() string { return string(d) }

// walk parses a whole part, unless v gives an error.
func (a *archive) walk(name string, v visitor) error {
	damaged := func(err error) error { return fmt.Errorf("the workbook is damaged: %s: %w", name, err) }
	f := a.parts[partKey(name)]
	if f == nil {
		return damaged(damageError("this part is missing"))
	}
	r, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer r.Close()
	limiter := &tokenLimiter{ctx: a.ctx, r: r}
	decoder := xml.NewDecoder(limiter)
	var element xml.StartElement
	depth := 0
	hasElements := false
	for {
		limiter.unparsed = 0
		// Unlike Token, RawToken keeps no stack for deep nesting to fill.
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && depth == 0 && hasElements:
			return nil
		case errors.Is(err, io.EOF):
			return damaged(damageError("this part is cut short"))
		case err != nil && a.ctx.Err() != nil:
			return a.ctx.Err()
		case err != nil:
			return damaged(err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			hasElements = true
			element = t
			err = v.start(&element)
		case xml.EndElement:
			depth--
			if v.end != nil {
				err = v.end(t.Name.Local)
			}
		case xml.CharData:
			if v.text != nil {
				v.text(t)
			}
		}
		if err != nil {
			if errors.As(err, new(damageError)) {
				return damaged(err)
			}
			return err
		}
	}
}

// A tokenLimiter ends a part on cancellation, or at a token that would fill the memory.
type tokenLimiter struct {
	ctx      context.Context
	r        io.Reader
	unparsed int
}

func (m *tokenLimiter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	if m.unparsed > maxTokenBytes {
		return 0, fmt.Errorf("a tag or text is longer than the limit of %d MiB", maxTokenBytes>>20)
	}
	n, err := m.r.Read(p)
	m.unparsed += n
	return n, err
}

func attribute(e *xml.StartElement, name string) string {
	for i := range e.Attr {
		if a := &e.Attr[i]; a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func isSet(e *xml.StartElement, name string) bool {
	value := attribute(e, name)
	return value == "1" || value == "true"
}

// A link leads from one part to another of some kind, such as "worksheet".
type link struct{ id, kind, part string }

// links gives those from a part, or from the archive itself if from is "".
func (a *archive) links(from string) (links []link, err error) {
	dir, file := path.Split(from)
	err = a.walk(dir+"_rels/"+file+".rels", visitor{start: func(e *xml.StartElement) error {
		target := attribute(e, "Target")
		if e.Name.Local != "Relationship" || target == "" {
			return nil
		}
		if !path.IsAbs(target) {
			target = path.Join(dir, target)
		}
		links = append(links, link{attribute(e, "Id"), path.Base(attribute(e, "Type")), partKey(target)})
		return nil
	}})
	return links, err
}

// partOf gives the first part of a kind, or "".
func partOf(links []link, kind string) string {
	for _, l := range links {
		if l.kind == kind {
			return l.part
		}
	}
	return ""
}
