package logline

import (
	"bytes"
	"slices"
	"testing"

	"github.com/weir/weir/tables/internal/format/cells"
)

var usualLines = []string{
	`192.0.2.1 - - [04/Mar/2026:10:00:00 +0100] "GET /a?b=c HTTP/1.1" 200 512 "https://example.com/" "curl/8.8.0 (x)"`,
	`192.0.2.1 - - [04/Mar/2026:10:00:00 +0100] "GET / HTTP/1.0" 304 -`,
	`2001:db8::1 id ann [04/Mar/2026:10:00:00 +0100] "POST /a b HTTP/2.0" 201 123456789012345678 "-" "-" "192.0.2.9" 0.5`,
	`example.com:443 192.0.2.1 - - [2026-03-04T10:00:00Z] "HEAD / HTTP/1.1" - 0 17`,
	`- - - [04/Mar/2026:10:00:00 CET] "GET / HTTP/1.1" 200 1 "" "a-"`,
}

// checkUsual reports whether a line is usual, and fails if Parse then reads it otherwise.
func checkUsual(t *testing.T, line []byte) bool {
	t.Helper()
	if bytes.IndexByte(line, '\\') >= 0 {
		return false
	}
	const before = "an earlier line\n"
	text := append([]byte(before), line...)
	var quotes []uint32
	for at, c := range text {
		if c == '"' {
			quotes = append(quotes, uint32(at))
		}
	}
	row := slices.Repeat([]cells.Span{{End: 1}}, accessCells)
	if !SplitUsualAccess(text, len(before), quotes, row) {
		return false
	}
	layout := newLayout("access", accessColumns, splitAccess)
	var usual, parsed Record
	time := row[accessTime]
	if !layout.ParseAccessTime(line, int(time.Start)-len(before), int(time.End)-len(before), &usual) {
		return false
	}
	if !layout.Parse(line, &parsed) {
		t.Fatalf("Parse refuses %q", line)
	}
	if usual.Stamp != parsed.Stamp {
		t.Fatalf("the time of %q is %v, want %v", line, usual.Stamp, parsed.Stamp)
	}
	for i, c := range row {
		if got, want := text[c.Start:c.End], parsed.Text(line, parsed.Cells[i]); !bytes.Equal(got, want) {
			t.Fatalf("%s of %q is %q, want %q", accessColumns[i].Name, line, got, want)
		}
	}
	return true
}

func TestUsualAccessLinesAreSplitAsParseDoes(t *testing.T) {
	for _, usual := range usualLines {
		if !checkUsual(t, []byte(usual)) {
			t.Errorf("%q is not usual", usual)
		}
		for at := range len(usual) {
			checkUsual(t, []byte(usual[:at]))
			checkUsual(t, []byte(usual[at:]))
			for _, edit := range []string{"", " ", `"`, `" `, "-", "0", "/", ":", "A", "[", "]", ",", "é", "\xb0", "\xa0"} {
				checkUsual(t, []byte(usual[:at]+edit+usual[at:]))
				checkUsual(t, []byte(usual[:at]+edit+usual[at+1:]))
			}
		}
	}
}

func FuzzUsualAccess(f *testing.F) {
	for _, line := range usualLines {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) { checkUsual(t, line) })
}

func TestAnAccessTimeDoesNotDependOnTheOneBefore(t *testing.T) {
	layout := newLayout("access", accessColumns, splitAccess)
	times := []string{"04/Mar/2026:10:20:30 +0100]", "04/Mar/2026:23:59:59 -0700]", "04/Mar/2026:03:00:00 PM -01]", "04/Mar/2026:03:00:00 PM Z]"}
	for _, first := range times {
		for at := range len(first) {
			for _, edit := range "012469:-+ A]" {
				next := []byte(first[:at] + string(edit) + first[at+1:])
				var r Record
				r.readAccessTime(layout, []byte(first), 0)
				end := r.readAccessTime(layout, next, 0)
				var want Stamp
				wantEnd := stampOptions{}.read(next, 0, &want)
				if end != wantEnd || end > 0 && r.Stamp != want {
					t.Fatalf("%s after %s is %v up to %d, want %v up to %d", next, first, r.Stamp, end, want, wantEnd)
				}
			}
		}
	}
}
