package opening

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// Stdin is the path of standard input.
const Stdin = "-"

// A Request is what weir view is to open.
type Request struct {
	Paths []string
	// Live is set if the table is to go on growing. Otherwise all that can be read is read.
	Live bool
	// StdinHead is the start of standard input, if that is among the paths.
	StdinHead []byte
	// Zone is the engine's.
	Zone *time.Location
}

// Statement gives the Go that makes the variable t.
func (r Request) Statement() string {
	var calls, followed, read []string
	for _, path := range r.Paths {
		switch follows := r.follows(path); {
		case isStream(path) && follows:
			calls = append(calls, call("Follow", path))
		case isStream(path):
			calls = append(calls, call("Read", path))
		case follows:
			followed = append(followed, path)
		default:
			read = append(read, path)
		}
	}
	// Among followed logs, Follow takes their compressed generations too, and reads no line twice.
	readsOnlyCompressed := !slices.ContainsFunc(read, func(path string) bool { return !isCompressed(path) })
	if len(followed) > 0 && readsOnlyCompressed {
		followed = append(followed, read...)
		read = nil
	}
	if len(followed) > 0 {
		calls = append(calls, call("Follow", followed...))
	}
	if len(read) > 0 {
		calls = append(calls, call("Read", read...))
	}
	table := calls[0]
	if len(calls) > 1 {
		table = "Merge(" + strings.Join(calls, ", ") + ")"
	}
	if r.mayBeSeveralLogs() {
		table += ".Timeline()"
	}
	return "t := " + table
}

func call(function string, paths ...string) string {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = strconv.Quote(path)
	}
	if len(paths) == 1 {
		return function + "(" + quoted[0] + ")"
	}
	return function + "(" + quoted[0] + ", Also(" + strings.Join(quoted[1:], ", ") + "))"
}

// mayBeSeveralLogs is false for a data set of binary files, which may be too large to sort.
func (r Request) mayBeSeveralLogs() bool {
	if len(r.Paths) == 1 && !isMany(r.Paths[0]) {
		return false
	}
	return slices.ContainsFunc(r.Paths, func(path string) bool {
		files := filesOf(path)
		return len(files) == 0 || slices.ContainsFunc(files, func(f file) bool { return !binaryTable.Match(headOf(f.path)) })
	})
}

// isStream reports whether a path is neither a file, a folder nor a glob.
func isStream(path string) bool {
	if path == Stdin || isURL(path) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// follows reports whether a path is opened with Follow, and not with Read.
func (r Request) follows(path string) bool {
	switch {
	case isBroker(path):
		return true
	case !r.Live || isDownload(path):
		return false
	case path == Stdin:
		return isLines(r.StdinHead)
	case isStream(path):
		return true
	case !isMany(path):
		return !isCompressed(path) && canFollow(path)
	}
	return canFollowAll(filesOf(path))
}

// canFollowAll reports whether the files of a folder or glob are to be followed. If there are none, some may come.
func canFollowAll(files []file) bool {
	isPartitioned := slices.ContainsFunc(files, func(f file) bool { return strings.Contains(filepath.Base(filepath.Dir(f.path)), "=") })
	hasLines := slices.ContainsFunc(files, func(f file) bool { return !isCompressed(f.path) && canFollow(f.path) })
	hasOtherTables := slices.ContainsFunc(files, func(f file) bool { return binaryTable.Match(headOf(f.path)) || lacksLastNewline(f.path) })
	hasLogs := slices.ContainsFunc(files, func(f file) bool { return filepath.Ext(f.path) == ".log" })
	isDataSet := isPartitioned || hasOtherTables
	return len(files) == 0 || hasLogs || hasLines && !isDataSet
}

func isCompressed(path string) bool {
	return slices.Contains([]string{".gz", ".zst"}, strings.ToLower(filepath.Ext(path)))
}

func canFollow(path string) bool { return isLines(headOf(path)) && !lacksLastNewline(path) }

// lacksLastNewline reports whether path is an export whose last row Follow would wait for.
func lacksLastNewline(path string) bool {
	info, err := os.Stat(path)
	isExport := slices.Contains([]string{".csv", ".tsv", ".json"}, strings.ToLower(filepath.Ext(path)))
	return err == nil && isExport && info.Size() > 0 && !bytes.ContainsAny(bytesAt(path, info.Size()-1, 1), "\r\n")
}

var (
	// binaryTable matches the start of Parquet, Arrow and xlsx.
	binaryTable = lazyregexp.New(`^(PAR1|ARROW1|FEA1|PK\x03\x04)`)
	// jsonDocument matches the start of an array, or of an object that spans lines.
	jsonDocument = lazyregexp.New(`^\x{feff}?\s*(\[\s*[\[{"]|\[\s*\]\s*$|[\[{][ \t]*\r?\n)`)
)

// isLines reports whether what starts with head is text with a record to a line.
func isLines(head []byte) bool {
	const gzip, zstd, arrowStream = "\x1f\x8b", "\x28\xb5\x2f\xfd", "\xff\xff\xff\xff"
	for _, magic := range []string{gzip, zstd, arrowStream} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return false
		}
	}
	return !binaryTable.Match(head) && !jsonDocument.Match(head)
}
