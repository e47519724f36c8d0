package delimited

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/format/window"
)

var totalLabel = lazyregexp.New(`^"?((?:Grand [Tt]|T)otals?|(?:GRAND )?TOTALS?):?"?$`)

// totalNotice speaks of a last row that seems to sum up the others, which an
// aggregate would count twice.
func (f *File) totalNotice() []string {
	body := f.text[f.headerAt.End:]
	label, start := f.lastRow(body)
	if label == nil || len(bytes.TrimSpace(body[:start])) == 0 || bytes.Contains(body[:start], label) {
		return nil
	}
	return noticeOfTotal(label)
}

// lastRow gives where the last row of text starts, and its label if it looks like a total.
func (f *File) lastRow(text []byte) (label []byte, start int) {
	text = bytes.TrimRight(text, " \r\n"+f.Separator)
	start = bytes.LastIndexAny(text, "\r\n") + 1
	first, rest, _ := bytes.Cut(text[start:], []byte(f.Separator))
	match := totalLabel.FindSubmatch(bytes.TrimSpace(first))
	if match == nil || !bytes.ContainsAny(rest, "0123456789") {
		return nil, start
	}
	return match[1], start
}

func noticeOfTotal(label []byte) []string {
	return []string{fmt.Sprintf("the last row starts with %q and is read as data; if it sums up the others, Where or Head leaves it out", label)}
}

func (l *largeFile) totalNotice(ctx context.Context) ([]string, error) {
	label, end, err := l.lastRow()
	if label == nil || err != nil {
		return nil, err
	}
	hasRows := false
	isRepeated := false
	err = window.Walk(l.file, l.layout.headerAt.End, func(lines []byte, start int) bool {
		before := lines[:min(len(lines), end-start)]
		hasRows = hasRows || len(bytes.TrimSpace(before)) > 0
		isRepeated = bytes.Contains(before, label)
		return !isRepeated && start+len(lines) < end && ctx.Err() == nil
	})
	err = cmp.Or(err, ctx.Err())
	if err != nil || !hasRows || isRepeated {
		return nil, err
	}
	return noticeOfTotal(label), nil
}

func (l *largeFile) lastRow() (label []byte, start int, err error) {
	const longestTail = 16 << 20
	size := int(l.file.Size())
	body := l.layout.headerAt.End
	for length := 1 << 10; length <= longestTail; length *= 4 {
		from := max(size-length, body)
		tail, err := window.Range(l.file, from, size)
		if err != nil {
			return nil, 0, err
		}
		if label, start := l.layout.lastRow(tail); start > 0 || from == body {
			return label, from + start, nil
		}
	}
	return nil, 0, nil
}
