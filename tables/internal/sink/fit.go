package sink

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"

	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/encode"
)

// A preamble is what must come before the first row.
type preamble struct {
	lead     []byte // a byte-order mark, or the end of the file's last line
	withHead bool   // the header follows it
	notice   string
}

// fit makes l continue the file that is there. Head is the header that a new
// file would get.
func (l *lines) fit(ctx context.Context, head []byte) (preamble, error) {
	old, err := openExisting(l.file.place.path, l.text.Charset)
	if err != nil {
		return preamble{}, err
	}
	defer old.Close()
	first, err := io.ReadAll(io.LimitReader(old.raw(0), int64(blockBytes+2*len(head))))
	if err != nil {
		return preamble{}, err
	}
	text := l.decode(first)
	firstLine, _, hasLineEnd := bytes.Cut(text, []byte("\n"))
	if bytes.IndexByte(firstLine, 0) >= 0 {
		return preamble{}, errors.New("the file is not text in this encoding: name its own with Encoding")
	}
	content := bytes.TrimSpace(text)
	switch {
	case len(text) == 0:
		return preamble{withHead: true}, nil
	case len(content) == 0:
		lead, err := old.missingLineEnd("\n")
		return preamble{lead: old.encode(lead), withHead: true}, err
	case l.text.Delimited():
		err = l.fitDelimited(ctx, old, text, head)
	case content[0] == '[':
		err = errors.New("the file holds a JSON array, which cannot grow by lines: append to a .jsonl file")
	case content[0] != '{':
		err = errors.New("the file does not start with a JSON object, so it is not JSON lines")
	}
	if err != nil {
		return preamble{}, err
	}
	// A wide encoding has shown in the first line, and naming UTF-8 overrules the check.
	isWide := len(old.encode("\n")) > 1
	namesUTF8 := l.file.job.Encoding != "" && old.charset.Encoding == unicode.UTF8
	l.encodingAgrees = isWide || namesUTF8
	lineEnd := "\n"
	if hasLineEnd && bytes.HasSuffix(firstLine, []byte("\r")) {
		l.text.UseCRLF()
		lineEnd = "\r\n"
	}
	return l.finishLastLine(ctx, old, lineEnd)
}

// fitDelimited takes from the file its order of columns, and how it spells numbers and clock times.
func (l *lines) fitDelimited(ctx context.Context, old existing, text, head []byte) error {
	if err := l.matchHeader(text, l.decode(head)); err != nil {
		return err
	}
	fields := l.inFileOrder(l.fields)
	commas, err := old.decimalCommas(ctx, fields, l.text.Separator(), l.file.job.DecimalComma)
	if err != nil {
		return err
	}
	l.text.UseDecimalCommas(commas)
	clocks, err := old.clocks(ctx, fields, l.text.Separator())
	if err != nil {
		return err
	}
	l.text.UseClocks(clocks)
	symbols, err := old.symbols(ctx, fields, l.text.Separator(), !l.file.job.NoHeader)
	l.text.UseSymbols(symbols)
	return err
}

// missingLineEnd gives as much of a line end as the file lacks.
func (e existing) missingLineEnd(lineEnd string) (string, error) {
	ended, err := e.endsWith("\n")
	if err != nil || ended {
		return "", err
	}
	halfEnded, err := e.endsWith("\r")
	if halfEnded {
		return "\n", err
	}
	return lineEnd, err
}

// finishLastLine gives what must be written so that the next row starts a record of its own.
func (l *lines) finishLastLine(ctx context.Context, old existing, lineEnd string) (preamble, error) {
	missing, err := old.missingLineEnd(lineEnd)
	if err != nil {
		return preamble{}, err
	}
	// A line end may be within quotes, but a large file is not read through on that chance.
	const smallFile = 1 << 20
	var end ending
	switch {
	case l.text.Delimited() && (missing != "" || old.size <= smallFile):
		end, err = old.delimitedEnding(ctx, l.text.Separator(), len(l.fields), !l.file.job.NoHeader)
	case missing != "":
		end, err = old.jsonEnding(ctx)
	}
	if end.seal != "" {
		missing = end.seal + lineEnd
	}
	return preamble{lead: old.encode(missing), notice: end.notice}, err
}

// sameEncoding is a writer to the file of lines that refuses to mix two encodings. ASCII
// suits a file in any narrow encoding, so the file's own is checked only when other text comes.
type sameEncoding struct {
	ctx   context.Context
	lines *lines
}

func (s sameEncoding) Write(b []byte) (int, error) {
	l := s.lines
	if !l.encodingAgrees && !isASCII(b) {
		old, err := openExisting(l.absolutePath, l.text.Charset)
		if err != nil {
			return 0, err
		}
		defer old.Close()
		if err := old.checkEncoding(s.ctx); err != nil {
			return 0, err
		}
		l.encodingAgrees = true
	}
	return l.writerTo(l.out).Write(b)
}

// decode gives data as UTF-8. Bad bytes become U+FFFD, so a header that has them matches no column.
func (l *lines) decode(data []byte) []byte {
	text, _ := l.text.Charset.Encoding.NewDecoder().Bytes(data)
	return bytes.TrimPrefix(text, []byte("\ufeff"))
}

// matchHeader sets the order of the columns. Both headers go through the reader,
// so they are compared as it would see them.
func (l *lines) matchHeader(text, head []byte) error {
	job := l.file.job
	separator := l.text.Separator()
	columns := func(text []byte, separator string) ([]string, string, error) {
		return delimited.Header(text, delimited.Options{Separator: separator, NoHeader: job.NoHeader})
	}
	theirs, _, err := columns(text, separator)
	if job.NoHeader {
		if err == nil && len(theirs) != len(l.fields) {
			return fmt.Errorf("the file's rows have %d fields, and the table's %d", len(theirs), len(l.fields))
		}
		return err
	}
	ours, _, _ := columns(head, separator)
	l.order = permutation(ours, theirs)
	if l.order != nil {
		return nil
	}
	names, found, _ := columns(text, "") // with the separator that the reader would guess
	if permutation(ours, names) != nil {
		return fmt.Errorf("the file's fields are separated by %q: pass Delimiter(%q)", found, found)
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("the file has the columns %.40q, and the table %.40q", theirs, ours)
}

// permutation gives the index in from of each name in to, or nil unless the two
// have the same names. Either may have been written with a guard or without.
func permutation(from, to []string) []int {
	if len(from) != len(to) {
		return nil
	}
	unused := map[string][]int{}
	for i, name := range from {
		name = encode.Unguarded(name)
		unused[name] = append(unused[name], i)
	}
	var order []int
	for _, name := range to {
		name = encode.Unguarded(name)
		if len(unused[name]) == 0 {
			return nil
		}
		order = append(order, unused[name][0])
		unused[name] = unused[name][1:]
	}
	return order
}
