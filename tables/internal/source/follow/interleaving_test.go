package follow

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/tables/internal/source/file"
)

var (
	interleavings = flag.Int("interleavings", 500, "how many seeds TestEveryInterleavingGivesEachLineOnceInOrder tries")
	firstSeed     = flag.Int("seed", 0, "the first of those seeds")
)

// logPath does not end in .log, so only its being followed shows that its numbers count backwards.
const logPath = "a.txt"

// A logWriter writes and rotates a log, and yields after each call that changes a file.
type logWriter struct {
	t         *testing.T
	random    *rand.Rand
	yield     func(string) bool
	header    string
	records   []string
	destroyed map[string]bool // the records written between a copy and its truncation
	rotations int
	packer    *gzip.Writer
	clock     time.Time // if it is set, it gives each change a time of its own, far from now, so that a tail trusts the times
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (w *logWriter) must(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *logWriter) date(path string) {
	if !w.clock.IsZero() {
		w.clock = w.clock.Add(time.Second)
		w.must(os.Chtimes(path, w.clock, w.clock))
	}
}

func (w *logWriter) did(err error, what ...any) {
	w.must(err)
	w.date(".")
	w.yield(fmt.Sprintln(what...))
}

func (w *logWriter) put(path, text string) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	w.must(err)
	_, err = f.WriteString(text)
	w.date(path)
	w.did(errors.Join(err, f.Close()), "add to", path, fmt.Sprintf("%d bytes %.20q", len(text), text))
}

func (w *logWriter) putInPieces(path, text string) {
	for text != "" {
		n := pick(w.random, 1, 1+w.random.IntN(len(text)), len(text))
		w.put(path, text[:n])
		text = text[n:]
	}
}

func (w *logWriter) contentOf(path string) string {
	content, err := os.ReadFile(path)
	w.must(err)
	return string(content)
}

func (w *logWriter) nextRecord() string {
	record := fmt.Sprintf("n=%d %s\n", len(w.records), pick(w.random, "", "up", strings.Repeat("x", 1500)))
	w.records = append(w.records, record)
	return record
}

func rotatedPath(n int) string { return fmt.Sprint(logPath, ".", n) }

func (w *logWriter) shift() {
	for n := w.rotations; n > 0; n-- {
		for _, extension := range []string{"", ".gz"} {
			err := os.Rename(rotatedPath(n)+extension, rotatedPath(n+1)+extension)
			if !errors.Is(err, fs.ErrNotExist) {
				w.did(err, "shift", n)
			}
		}
	}
	w.rotations++
}

func (w *logWriter) rename() {
	w.shift()
	w.did(os.Rename(logPath, rotatedPath(1)), "rename")
	w.put(logPath, "")
	w.putInPieces(logPath, w.header)
}

func (w *logWriter) copyAndTruncate() {
	w.shift()
	w.put(rotatedPath(1), "")
	w.putInPieces(rotatedPath(1), w.contentOf(logPath))
	if w.random.IntN(5) == 0 {
		record := w.nextRecord()
		w.destroyed[record] = true
		w.put(logPath, record)
	}
	err := os.Truncate(logPath, 0)
	w.date(logPath)
	w.did(err, "truncate")
	w.putInPieces(logPath, w.header)
}

func (w *logWriter) compress() {
	path := rotatedPath(1 + w.random.IntN(2))
	if _, err := os.Stat(path); err != nil {
		return
	}
	w.putInPieces(path+".gz", w.packed(path))
	w.did(os.Remove(path), "remove", path)
}

// abortCompression leaves a half-written file for a while, as gzip does when the disk is full.
func (w *logWriter) abortCompression() {
	path := rotatedPath(1)
	if _, err := os.Stat(path); err != nil {
		return
	}
	packed := w.packed(path)
	w.putInPieces(path+".gz", packed[:len(packed)-4])
	w.did(os.Remove(path+".gz"), "remove", path+".gz")
}

func (w *logWriter) packed(path string) string {
	var packed bytes.Buffer
	w.packer.Reset(&packed)
	_, err := w.packer.Write([]byte(w.contentOf(path)))
	w.must(errors.Join(err, w.packer.Close()))
	return packed.String()
}

func (w *logWriter) replace() {
	w.put(".new", w.contentOf(logPath)+w.nextRecord())
	w.did(os.Rename(".new", logPath), "replace")
}

func (w *logWriter) write() { w.putInPieces(logPath, w.nextRecord()) }

func (w *logWriter) run(yield func(string) bool) {
	w.yield = yield
	w.put(logPath, w.header+w.nextRecord())
	for range 1 + w.random.IntN(12) {
		pick(w.random, w.write, w.write, w.rename, w.copyAndTruncate, w.copyAndTruncate, w.compress, w.abortCompression, w.replace)()
	}
}

// A lineReader puts together the lines that a tail gives.
type lineReader struct {
	pending map[*part]string
	lines   []string
	notices []string
}

func (r *lineReader) take(b block) {
	if b.notice != "" {
		r.notices = append(r.notices, b.notice)
	}
	lines := strings.SplitAfter(r.pending[b.part]+string(b.data), "\n")
	r.lines = append(r.lines, lines[:len(lines)-1]...)
	r.pending[b.part] = lines[len(lines)-1]
}

// fault says what is wrong with what was read, if anything. A destroyed record may be missing, or cut short.
func (r *lineReader) fault(w *logWriter) string {
	got := slices.DeleteFunc(r.lines, func(line string) bool { return line == w.header })
	want := slices.DeleteFunc(w.records, func(record string) bool { return w.destroyed[record] && !slices.Contains(got, record) })
	if !slices.Equal(got, want) {
		return fmt.Sprintf("got %.5q, want %.5q", got, want)
	}
	for _, rest := range r.pending {
		isExcused := rest == ""
		for record := range w.destroyed {
			isExcused = isExcused || strings.HasPrefix(record, rest)
		}
		if !isExcused {
			return fmt.Sprintf("the line %.20q is never finished", rest)
		}
	}
	for _, notice := range r.notices {
		isTrue := strings.Contains(notice, "rotated by copying") || len(w.destroyed) > 0 && strings.Contains(notice, "was truncated")
		if !isTrue {
			return "a false notice: " + notice
		}
	}
	return ""
}

// interleave follows a log in the working folder, and runs its writer in bursts between the tail's calls.
func interleave(t *testing.T, seed int, packer *gzip.Writer) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	w := &logWriter{t: t, random: random, destroyed: map[string]bool{}, packer: packer}
	w.header = pick(random, "", "n,text\n", strings.Repeat("h", 2500)+"\n")
	w.clock = pick(random, time.Time{}, time.Now().Add(time.Hour))
	step, stop := iter.Pull(w.run)
	defer stop()
	tail := newTail(pick(random, oneFile(logPath), manyFiles(logPath+"*", file.Glob)), time.Hour, false)
	defer tail.close()

	var history []string
	begun, writing := false, true
	rarity := pick(random, 2, 8, 30)
	longestBurst := pick(random, 1, 5, 30)
	tail.disk = func() {
		if !begun || !writing || random.IntN(rarity) > 0 {
			return
		}
		for range 1 + random.IntN(longestBurst) {
			var did string
			did, writing = step()
			history = append(history, did)
		}
		history = append(history, fmt.Sprintln("  during or after listing", tail.pass))
	}
	r := &lineReader{pending: map[*part]string{}}
	readRound := func() {
		for {
			b, found, err := tail.next(pick(random, 3, 700, 1<<16))
			w.must(err)
			if !found {
				return
			}
			r.take(b)
			if random.IntN(10) == 0 {
				w.must(tail.scan()) // as scanIfDue does
			}
		}
	}
	step()
	w.must(tail.beginRound(true))
	for begun = true; writing; {
		readRound()
		if random.IntN(3) == 0 {
			tail.planRound()
		} else {
			w.must(tail.beginRound(true))
		}
	}
	w.must(tail.beginRound(true))
	readRound()
	if fault := r.fault(w); fault != "" {
		t.Errorf("seed %d, following %s with a header of %d bytes: %s\n%s", seed, tail.target.path, len(w.header), fault, strings.Join(history, ""))
	}
}

func TestEveryInterleavingGivesEachLineOnceInOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	packer := gzip.NewWriter(nil)
	for n := range *interleavings {
		interleave(t, *firstSeed+n, packer)
		paths, _, err := file.Glob(logPath + "*")
		for _, path := range paths {
			err = errors.Join(err, os.Remove(path))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
