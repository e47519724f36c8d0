package parquet

import (
	"encoding/binary"
	"strconv"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go/format"

	"github.com/weir/weir/tables/internal/cell/column"
)

func TestPlainStringsThatRepeatShareCodes(t *testing.T) {
	const rows = 6000
	for _, distinct := range []int{1, 50, rows / 3, rows} {
		levels := append(binary.AppendUvarint(nil, rows<<1), 1)
		body := appendString(nil, string(levels))
		for i := range rows {
			body = appendString(body, strconv.Itoa(i%distinct))
		}
		file := onePage(format.ByteArray, format.Plain, format.Uncompressed, rows, string(body))
		got := must(read(newJob(t, time.UTC), file)).Fields[0].Data.(*column.Vector)
		if got.Dict.Len() != 1+distinct {
			t.Errorf("%d distinct strings have %d codes", distinct, got.Dict.Len()-1)
		}
		for i := range rows {
			if got.Str(i) != strconv.Itoa(i%distinct) {
				t.Fatalf("of %d distinct strings, row %d is %q", distinct, i, got.Str(i))
			}
		}
	}
}
