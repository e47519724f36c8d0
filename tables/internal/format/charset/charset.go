// Package charset turns a file's bytes into UTF-8, and counts its lines. Decode is for a
// text in memory, DecodeLarge for one that is not, and a Stream for one that grows. The
// package also drops what a terminal or a crash leaves in a log: color codes and zero bytes.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/weir/weir/tables/internal/work"
)

// Lookup gives the encoding with this name; "" is UTF-8.
func Lookup(name string) (encoding.Encoding, error) {
	if name == "" {
		return unicode.UTF8, nil
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", "")} {
		if e, err := htmlindex.Get(spelling); err == nil {
			return e, nil
		}
		if e, err := ianaindex.IANA.Encoding(spelling); err == nil && e != nil {
			return e, nil
		}
	}
	return nil, fmt.Errorf(`unknown Encoding %q: use a name such as "utf-8", "utf-16le", "windows-1252" or "shift_jis"`, name)
}

// Decode gives data as UTF-8 without a byte-order mark, sharing its memory if
// it is that already. A mark overrides e. Bytes that the encoding does not
// allow are an error that names their line. With ErrNotUTF8, the text is still given.
func Decode(run *work.Run, data []byte, e encoding.Encoding) ([]byte, error) {
	data, e = cutMark(data, e)
	var err error
	if e == unicode.UTF8 {
		err = Validate(run, data)
	} else {
		data, err = convert(data, e)
	}
	if bytes.HasPrefix(data, []byte(hole)) {
		data = bytes.TrimLeft(data, "\x00")
	}
	if err == nil {
		err = checkOpening(data)
	}
	return data, err
}

// hole is how a log begins that was truncated under a writer that does not append.
const hole = "\x00\x00\x00\x00"

// SkipZeros drops the zero bytes that stand for what a machine had not yet stored when it
// lost power. The first record after it has started again follows them on the same line.
func SkipZeros(line []byte) []byte {
	for len(line) > 0 && line[0] == 0 {
		line = line[1:]
	}
	return line
}

const openingBytes = 256

// checkOpening catches UTF-16 without a mark, which often passes for UTF-8 but for its zeros.
func checkOpening(text []byte) error {
	at := bytes.IndexByte(text[:min(len(text), openingBytes)], 0)
	if at >= 0 && Lines(text[:at]) == 0 {
		return errors.New(`line 1 has zero bytes: if this is text, name its encoding, as in Encoding("utf-16le")`)
	}
	return nil
}

// ErrNotUTF8 is in the error for a line that is not UTF-8.
var ErrNotUTF8 = errors.New("not valid UTF-8")

// InvalidLine is the reason for which a log rejects such a line.
const InvalidLine = `it is not valid text; name the encoding, as in Encoding("windows-1252")`

func notUTF8(line int, b byte) error {
	return fmt.Errorf(`line %d is %w (byte 0x%02X): name the file's encoding, as in Encoding("windows-1252")`, line, ErrNotUTF8, b)
}

func notEncoded(line int, e encoding.Encoding) error {
	return fmt.Errorf("line %d is not valid %v: name the file's encoding with Encoding", line, e)
}

// A mark is the bytes with which a file may name its encoding.
type mark struct {
	bytes    string
	encoding encoding.Encoding
}

func marks() []mark {
	return []mark{
		{"\xef\xbb\xbf", unicode.UTF8},
		{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
		{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
		{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	}
}

func cutMark(data []byte, otherwise encoding.Encoding) ([]byte, encoding.Encoding) {
	for _, m := range marks() {
		if rest, ok := bytes.CutPrefix(data, []byte(m.bytes)); ok {
			return rest, m.encoding
		}
	}
	return data, otherwise
}

// convert catches the decoder putting U+FFFD in place of bad bytes: unlike a
// U+FFFD that was in the file, that does not encode back to the same bytes.
func convert(data []byte, e encoding.Encoding) ([]byte, error) {
	text, err := e.NewDecoder().Bytes(data)
	if at := bytes.Index(text, []byte("\ufffd")); err == nil && at >= 0 {
		if back, err := e.NewEncoder().Bytes(text); err != nil || !bytes.Equal(back, data) {
			return nil, notEncoded(1+Lines(text[:at]), e)
		}
	}
	return text, err
}
