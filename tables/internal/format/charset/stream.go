package charset

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Stream turns a file's bytes into text as they arrive. What the encoding
// does not allow becomes, or stays, invalid UTF-8.
type Stream struct {
	encoding encoding.Encoding
	started  bool
	decoder  *encoding.Decoder // nil for UTF-8
	held     []byte            // half a mark or half a character
}

// NewStream gives a stream in e, unless a byte-order mark says otherwise.
func NewStream(e encoding.Encoding) *Stream { return &Stream{encoding: e} }

// IsUTF8 reports whether the bytes have turned out to need no conversion.
func (s *Stream) IsUTF8() bool { return s.started && s.decoder == nil }

// Next gives the text that data completes, and may share its memory.
func (s *Stream) Next(data []byte, last bool) []byte {
	if len(s.held) > 0 {
		data = append(s.held, data...)
		s.held = nil
	}
	if !s.started {
		begun := func(m mark) bool { return len(data) < len(m.bytes) && m.bytes[:len(data)] == string(data) }
		if !last && slices.ContainsFunc(marks(), begun) {
			s.held = data
			return nil
		}
		data, s.encoding = cutMark(data, s.encoding)
		if s.encoding != unicode.UTF8 {
			s.decoder = s.encoding.NewDecoder()
		}
		s.started = true
	}
	if s.decoder == nil {
		return data
	}
	text := make([]byte, 3*len(data)+utf8.UTFMax)
	n, used, err := s.decoder.Transform(text, data, last)
	if errors.Is(err, transform.ErrShortSrc) {
		s.held = data[used:]
	}
	return bytes.ReplaceAll(text[:n], []byte("\ufffd"), []byte{0xff})
}
