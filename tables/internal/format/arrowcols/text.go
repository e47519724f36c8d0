package arrowcols

import (
	"fmt"
	"unicode/utf8"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A textSink gives coded strings, or byte slices for binary values that are not all UTF-8.
type textSink struct {
	tally
	binary, uuid bool
	dict         *column.DictBuilder
	codes        []uint32

	// Rows that come as a list may repeat, as a dictionary's do, so each is coded once.
	source arrow.ArrayData
	known  []uint32 // by row of source: its code plus one, or 0
}

func newTextSink(c tally, binary, uuid bool) sink {
	c.verdict.doubtful = binary && !uuid
	return &textSink{tally: c, binary: binary, uuid: uuid, dict: column.NewDictBuilder()}
}

// reader gives a function for the text of a row, which is valid as long as arr is.
func (s *textSink) reader(arr arrow.Array) func(row int) string {
	if strings, ok := arr.(interface{ Value(int) string }); ok {
		return strings.Value
	}
	values := arr.(interface{ Value(int) []byte })
	return func(row int) string {
		b := values.Value(row)
		if s.uuid {
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
		return unsafe.String(unsafe.SliceData(b), len(b))
	}
}

func (s *textSink) add(arr arrow.Array, rows column.Rows) error {
	const codeBytes = 4
	const mostUnspent = 1 << 20 // bytes of text between two calls of spend
	nulls, err := s.count(arr, rows, codeBytes)
	if err != nil {
		return err
	}
	listed := rows.List != nil
	if listed && arr.Data() != s.source {
		s.source = arr.Data()
		s.known = make([]uint32, arr.Len())
	}
	text := s.reader(arr)
	dst := extend(&s.codes, rows.N, s.expected)
	size := 0
	for i := range dst {
		if nulls != nil && nulls[i] {
			continue
		}
		row := rows.At(i)
		if listed && s.known[row] != 0 {
			dst[i] = s.known[row] - 1
			continue
		}
		value := text(row)
		size += len(value)
		if size > mostUnspent { // views can repeat one long text
			if err := s.spend(size, 1); err != nil {
				return err
			}
			size = 0
		}
		dst[i] = s.dict.Code(value)
		if listed {
			s.known[row] = dst[i] + 1
		}
	}
	return s.spend(size, 1)
}

func (s *textSink) finish() (*part, error) {
	dict := s.dict.Dict()
	if s.verdict.unusual {
		return s.finishAsBytes(dict)
	}
	for code := range uint32(dict.Len()) {
		switch text := dict.At(code); {
		case utf8.ValidString(text):
		case s.binary:
			s.verdict.unusual = true
			return s.finishAsBytes(dict)
		default:
			return nil, s.errorf("is damaged: its text %.40q is not UTF-8", text)
		}
	}
	return s.part(column.Vector{Type: column.String, Codes: s.codes, Dict: dict}), nil
}

func (s *textSink) finishAsBytes(dict *column.Dict) (*part, error) {
	if err := s.spend(s.n, boxedBytes); err != nil {
		return nil, err
	}
	values := make([][]byte, dict.Len())
	for code := range values {
		text := dict.At(uint32(code))
		values[code] = append(make([]byte, 0, len(text)), text...)
	}
	return boxed(&s.tally, func(i int) []byte { return values[s.codes[i]] })
}
