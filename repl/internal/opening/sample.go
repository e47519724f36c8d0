package opening

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/tables"
)

// A Sample is a few rows of one file, to look at while all the paths load. Its types
// come from those rows alone, so no question is to be asked of it.
type Sample struct {
	Title  string // such as "the end of app.log"
	Table  *tables.Table
	engine *tables.Engine
}

// Close frees the sample.
func (s *Sample) Close() { s.engine.Close() }

// Sample reads the end of the log that changed last, or the start of a CSV or TSV
// file. It gives nil if no path has text that can be read so.
func (r Request) Sample() *Sample {
	var files []file
	for _, path := range r.Paths {
		files = append(files, filesOf(path)...)
	}
	slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(b.ModTime().UnixNano(), a.ModTime().UnixNano()) })
	for _, f := range files {
		head := headOf(f.path)
		isText := len(head) > 0 && bytes.IndexByte(head, 0) < 0
		if isText && isLines(head) {
			return sampleOf(f, wholeLines(head), r.Zone)
		}
	}
	return nil
}

// sampleOf reads a log's end after its head, which shows the format as it will to Follow.
func sampleOf(f file, head []byte, zone *time.Location) *Sample {
	const endBytes = 256 << 10
	s := &Sample{Title: "the end of " + f.path}
	text := head
	linesLeftOut := 0
	var options []tables.Option
	switch format := strings.TrimPrefix(strings.ToLower(filepath.Ext(f.path)), "."); {
	case format == "csv" || format == "tsv": // a line in the middle may be inside quotes
		s.Title = "the start of " + f.path
		options = append(options, tables.Format(format))
	case f.Size() <= HeadBytes+endBytes:
		text = wholeLines(bytesAt(f.path, 0, f.Size()))
	default:
		_, end, _ := bytes.Cut(bytesAt(f.path, f.Size()-endBytes, endBytes), []byte("\n"))
		text = slices.Concat(head, wholeLines(end))
		linesLeftOut = bytes.Count(head, []byte("\n"))
	}
	s.engine = tables.New(tables.Config{Stdin: bytes.NewReader(text), Zone: zone, Notice: func(string) {}})
	s.Table = s.engine.Read(Stdin, options...).Where(fmt.Sprint("_line > ", linesLeftOut))
	if s.Table.Err() != nil || s.Table.Size() == 0 {
		s.Close()
		return nil
	}
	return s
}

func wholeLines(text []byte) []byte { return text[:bytes.LastIndexByte(text, '\n')+1] }
