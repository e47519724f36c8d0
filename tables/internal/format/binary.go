package format

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/codec"
)

// HeadBytes is how much of a file IsBinary needs.
const HeadBytes = 64

// A foreignKind is a kind of file that an engine may be unable to read.
type foreignKind struct {
	extensions, magic []string
	refusal           string
}

func foreignKinds() []foreignKind {
	absent := func(what, name string) string {
		return fmt.Sprintf("this engine has no %s format; add %s.Format() to Config.Formats", what, name)
	}
	packed := func(what string) string {
		return what + " is not supported; unpack it first, or pack the file as .gz or .zst"
	}
	return []foreignKind{
		{[]string{"parquet"}, []string{"PAR1"}, absent("Parquet", "parquet")},
		{[]string{"arrow", "arrows", "feather", "ipc"}, []string{"ARROW1", "\xff\xff\xff\xff"}, absent("Arrow", "arrow")},
		{[]string{"xlsx", "xlsm"}, nil, absent("xlsx", "xlsx")},
		{[]string{"xls"}, []string{"\xd0\xcf\x11\xe0"}, "the old .xls format is not supported, nor is a workbook with a password; save it as plain .xlsx or as CSV"},
		{[]string{"zip"}, []string{"PK\x03\x04"}, packed("a zip archive")},
		{[]string{"bz2"}, []string{"BZh"}, packed("bzip2")},
		{[]string{"xz"}, []string{"\xfd7zXZ"}, packed("xz")},
		{nil, []string{"\x1f\x8b", "\x28\xb5\x2f\xfd"}, "it is compressed twice; unpack it once first"},
	}
}

// refusalOf gives the error for an extension that no format of the engine has, or nil.
func refusalOf(extension string) error {
	for _, kind := range foreignKinds() {
		if slices.Contains(kind.extensions, extension) {
			return errors.New(kind.refusal)
		}
	}
	return nil
}

// hasMagicOf reports whether data starts with one of magic, and is not just text
// that starts with the same letters.
func hasMagicOf(data []byte, magic []string) bool {
	hasMagic := slices.ContainsFunc(magic, func(m string) bool { return bytes.HasPrefix(data, []byte(m)) })
	head := data[:min(len(data), HeadBytes)]
	return hasMagic && slices.ContainsFunc(head, isControl)
}

func isControl(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }

func (s Set) byMagic(data []byte) *codec.Format {
	if i := slices.IndexFunc(s, func(f codec.Format) bool { return hasMagicOf(data, f.Magic) }); i >= 0 {
		return &s[i]
	}
	return nil
}

// IsBinary reports whether a file that begins so is in one of the binary formats.
func (s Set) IsBinary(head []byte) bool { return s.byMagic(head) != nil }

// Confirm checks what Stated gave against a file's unpacked bytes. It gives nil
// if they are text whose format Sniff must tell.
func (s Set) Confirm(stated *codec.Format, data []byte, o codec.Options) (*codec.Format, error) {
	found := s.byMagic(data)
	switch {
	case stated != nil && stated.Magic != nil:
		return stated, nil
	case found != nil && stated != nil:
		return nil, fmt.Errorf("it is not text, but looks like %s; Format(%[1]q) reads it", found.Name)
	case found != nil:
		return found, checkSheet(found, o)
	}
	for _, kind := range foreignKinds() {
		if hasMagicOf(data, kind.magic) {
			return nil, errors.New(kind.refusal)
		}
	}
	return stated, checkSheet(stated, o)
}

// looksBinary is for the sample of a followed source, in which ? stands for
// each byte that is not UTF-8.
func looksBinary(sample []byte) bool {
	for _, kind := range foreignKinds() {
		for _, magic := range kind.magic {
			if hasMagicOf(sample, []string{strings.Map(markInvalid, magic)}) {
				return true
			}
		}
	}
	return false
}

func markInvalid(r rune) rune {
	if r == utf8.RuneError {
		return '?'
	}
	return r
}
