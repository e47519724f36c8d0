package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/oracle/peers"
)

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func decodeCells(source segment.Source, index, field int) (column.Vector, error) {
	pages, err := source.Decode(context.Background(), index, []int{field})
	if err != nil {
		return column.Vector{}, err
	}
	rows := source.Layout().Segments[index].Rows
	cells, err := segment.Cells(pages[0], rows)
	packed, isPacked := pages[0].(segment.Packed)
	if err != nil || !isPacked {
		return cells, err
	}
	defer packed.Recycle()
	backwards := column.Range(0, rows).Slots(nil)
	slices.Reverse(backwards)
	for _, some := range []column.Rows{column.Range(rows/3, rows), column.List(backwards[rows/4:])} {
		got := must(packed.Read(nil, some))
		want := cells.Take(nil, some)
		if d := difference(spell([]column.Field{{Data: &got}}), spell([]column.Field{{Data: &want}})); d != "" {
			return cells, errors.New("some rows differ from all: " + d)
		}
	}
	return cells, nil
}

// openDiffers says how Load, or Open and Decode, differ from Read, or gives "".
func openDiffers(job codec.Job, data []byte) string {
	want, wantErr := read(job, data)
	if loaded := shown(load(job, section(data))); loaded != shown(want, wantErr) {
		return "Load gives " + loaded
	}
	opened, err := open(job, section(data), segment.Keep{})
	if err != nil {
		if wantErr == nil {
			return err.Error()
		}
		return ""
	}
	layout := opened.Source.Layout()
	got := make([]spelled, len(layout.Fields))
	for c, f := range layout.Fields {
		got[c].Name = f.Name
		for i := range slices.Backward(layout.Segments) { // no order may be relied on
			v, err := decodeCells(opened.Source, i, c)
			switch {
			case err != nil && wantErr != nil:
				return ""
			case err != nil:
				return err.Error()
			case v.Type != f.Type || v.N != layout.Segments[i].Rows:
				return fmt.Sprintf("%s: segment %d has %d of %s", f.Name, i, v.N, v.Type)
			case !isWithin(&v, opened.Source.Bounds(i, c)):
				return fmt.Sprintf("%s: segment %d is outside %+v", f.Name, i, opened.Source.Bounds(i, c))
			}
			f.Data = &v
			got[c].Cells = append(spell([]column.Field{f})[0].Cells, got[c].Cells...)
		}
	}
	if wantErr != nil {
		return "only Read fails: " + wantErr.Error()
	}
	sameType := func(a, b column.Field) bool {
		return a.Type == b.Type && a.GoType == b.GoType && a.Elem == b.Elem && a.ElemType == b.ElemType
	}
	if !slices.EqualFunc(layout.Fields, want.Fields, sameType) || !slices.Equal(opened.Notices, want.Notices) {
		return fmt.Sprintf("got %v and %q, want %v and %q", layout.Fields, opened.Notices, want.Fields, want.Notices)
	}
	return difference(got, spell(want.Fields))
}

func isWithin(v *column.Vector, b column.Bounds) bool {
	for i := range v.N {
		ok := true
		switch r := &b.Range; {
		case v.IsNull(i):
			ok = !b.NoNulls
		case b.AllNull:
			ok = false
		case v.Type == column.Float && math.IsNaN(v.Floats[i]):
			ok = !b.NoNaN
		case r.N == 0:
		case v.Type == column.Float:
			ok = r.Floats[0] <= v.Floats[i] && v.Floats[i] <= r.Floats[1]
		case v.Type.IsDecimal():
			ok = decimal.Compare(r.Decimals[0], v.Decimals[i]) <= 0 && decimal.Compare(v.Decimals[i], r.Decimals[1]) <= 0
		case v.Type == column.String:
			ok = r.Str(0) <= v.Str(i) && v.Str(i) <= r.Str(1)
		case v.Type == column.Bool:
			ok = slices.Contains(r.Bools, v.Bools[i])
		default:
			ok = r.Ints[0] <= v.Ints[i] && v.Ints[i] <= r.Ints[1]
		}
		if !ok {
			return false
		}
	}
	return true
}

func openAgreesIn(t *testing.T, dir string) {
	paths := must(filepath.Glob(filepath.Join(dir, "*.parquet")))
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, zone := range []*time.Location{time.UTC, must(time.LoadLocation("Europe/Berlin"))} {
		job := newJob(t, zone)
		for _, path := range paths {
			data := must(os.ReadFile(path))
			for _, job.Run.ChunkRows = range []int{1 + len(data)/20_000, 4096} {
				if d := openDiffers(job, data); d != "" {
					t.Errorf("%s in chunks of %d: %s", filepath.Base(path), job.Run.ChunkRows, d)
				}
			}
		}
	}
}

func TestOpenAgreesOnPublicFiles(t *testing.T) {
	openAgreesIn(t, peers.Data(t, "parquet"))
	openAgreesIn(t, peers.Data(t, "parquet-more"))
}

func TestOpenAgreesOnEveryType(t *testing.T) {
	dir := t.TempDir()
	script := strings.Replace(string(must(os.ReadFile("testdata/samples.py"))), "* 15", "* 50", 1)
	peers.Python(t, "pyarrow", script, dir)
	openAgreesIn(t, dir)
}

func TestOpenAgreesOnRandomFiles(t *testing.T) {
	job := newJob(t, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 400).Draw(t, "rows")
		size := rapid.IntRange(1, 400)
		fields := []column.Field{randomField(t, "a", n), randomField(t, "b", n)}
		job.Run.ChunkRows = rapid.IntRange(1, 3).Draw(t, "chunk")
		file := written(job, fields, sizes{size.Draw(t, "group"), size.Draw(t, "page"), size.Draw(t, "bytes")})
		if d := openDiffers(job, file); d != "" {
			t.Fatal(d)
		}
	})
}

func TestOpenAgreesWhereLateValuesDecide(t *testing.T) {
	const columns = `if(i < 290, i, 18446744073709551615)::UBIGINT u, if(i < 290, 0.5, 0.12345678901234567891) d,
		if(i < 290, i, 1e30)::DECIMAL(38, 0) w, if(i < 290, INTERVAL 1 DAY, INTERVAL 1 MONTH) v,
		if(i < 290, 'a'::BLOB, '\xff'::BLOB) b, i::VARCHAR s, (i / 4)::DECIMAL(15, 2) m, DATE '2026-01-01' + i::INT AS day,
		TIMESTAMP '2026-10-25 00:00' + to_minutes(if(i < 180, i, i - 60)) twice, TIMESTAMP '2026-03-29 00:00' + to_minutes(i) skipped`
	file := fromDuckDB(t, "SELECT "+columns+" FROM range(300) t(i)")
	for _, types := range [][]string{nil, {"s int", "m string", "day string", "absent float"}, {"m int"}} {
		job := newJob(t, must(time.LoadLocation("Europe/Berlin")), types...)
		job.Run.ChunkRows = 1
		if d := openDiffers(job, file); d != "" {
			t.Errorf("%q: %s", types, d)
		}
	}
}

func TestDecodeRefusesStringsThatAreNotUTF8(t *testing.T) {
	files := peers.Python(t, "pyarrow", `import sys, pyarrow.parquet as pq
for coded in True, False:
    pq.write_table(pyarrow.table({"s": pyarrow.array([b"a", b"b\xc3", b"c" * 0xa9]).view("string")}), sys.stdout.buffer, use_dictionary=coded)`)
	first, second, _ := bytes.Cut(files, []byte(magic+magic))
	for _, file := range [][]byte{slices.Concat(first, []byte(magic)), slices.Concat([]byte(magic), second)} {
		if d := openDiffers(newJob(t, time.UTC), file); !strings.Contains(d, `a string is not UTF-8: read the column as text with Types("s string")`) {
			t.Error(d)
		}
		if d := openDiffers(newJob(t, time.UTC, "s string"), file); d != "" {
			t.Error(d)
		}
	}
}

// The pages here are large enough to be in borrowed memory.
func TestCellsOutlastTheirPage(t *testing.T) {
	file := fromDuckDB(t, `SELECT i, i % 9 AS n, 'é' || (i % 9) AS k, 'é' || i AS s, if(i % 5 > 0, i || repeat('x', i % 200), NULL) AS t FROM range(20000) t(i)`)
	job := newJob(t, time.UTC)
	want := must(read(job, file))
	source := must(open(job, section(file), segment.Keep{})).Source
	got := slices.Clone(want.Fields)
	for c := range got {
		got[c].Data = new(must(decodeCells(source, 0, c)))
	}
	for c := range slices.Backward(got) {
		must(decodeCells(source, 0, c))
	}
	if d := difference(spell(got), spell(want.Fields)); d != "" {
		t.Error(d)
	}
}

type countingReader struct {
	io.ReaderAt
	reads, bytes int
}

func (r *countingReader) ReadAt(p []byte, at int64) (int, error) {
	r.reads++
	r.bytes += len(p)
	return r.ReaderAt.ReadAt(p, at)
}

func TestDecodeReadsOnlyItsChunk(t *testing.T) {
	const n = 20_000
	next := 0.0
	floats := generate(n, func() float64 { next++; return math.Sqrt(next) })
	job := newJob(t, time.UTC)
	file := written(job, []column.Field{fieldOf("a", floats), fieldOf("b", floats), fieldOf("c", floats)}, sizes{n / 2, 500, 1 << 20})
	r := &countingReader{ReaderAt: bytes.NewReader(file)}
	source := must(open(job, io.NewSectionReader(r, 0, int64(len(file))), segment.Keep{})).Source
	if r.reads > 3 {
		t.Errorf("opening took %d reads", r.reads)
	}
	*r = countingReader{ReaderAt: r.ReaderAt}
	must(source.Decode(context.Background(), 1, []int{1}))
	if r.reads != 1 || r.bytes > len(file)/5 {
		t.Errorf("decoding took %d reads, of %d bytes in %d", r.reads, r.bytes, len(file))
	}
	if b := source.Bounds(1, 1); !slices.Equal(b.Range.Floats, []float64{floats[n/2], floats[n-1]}) {
		t.Errorf("got %+v", b)
	}
}
