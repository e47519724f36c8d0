// Package format lists the file formats, and chooses among them. Start at Set.Choose: the
// options or the extension decide (format.go), or else a file's first bytes (binary.go) or
// first lines (sniff.go).
//
// Each format is a package below this one, and implements codec.Format. A format of text
// splits its records into cells, and package infer gives those their types.
package format

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/aligned"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/encode"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/jsontext"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logfmt"
	"github.com/weir/weir/tables/internal/format/logs"
	"github.com/weir/weir/tables/internal/format/pattern"
	"github.com/weir/weir/tables/internal/format/plain"
)

// A Set is the formats of one engine.
type Set []codec.Format

// NewSet gives the formats that every engine has, and then extra.
func NewSet(extra ...codec.Format) Set {
	own := encode.Attach(Set{delimited.CSV(), delimited.TSV(), jsontext.JSON(), jsontext.Lines(), logfmt.Format(), plain.Format()})
	return slices.Concat(own, logs.Formats(), Set{aligned.Format()}, extra)
}

// Choose gives the format that the options name or the path's extension means,
// or nil if Sniff must tell. A stream, whose path is "-" or "" for a command,
// gets a format that sniffs for itself and so waits for a line, even with Types:
// what it has when it opens is a matter of chance.
func (s Set) Choose(path string, o codec.Options) (*codec.Format, error) {
	f, err := s.Stated(path, o)
	isStream := path == "-" || path == "" || strings.HasPrefix(path, "/dev/")
	if f != nil || err != nil || !isStream {
		return f, err
	}
	return s.byContent(), checkSheet(nil, o)
}

// Stated gives the format that the options name or the path's extension means,
// under any .gz or .zst, or nil.
func (s Set) Stated(path string, o codec.Options) (f *codec.Format, err error) {
	if err := delimited.LayoutOf(o).Check(); err != nil {
		return nil, err
	}
	switch extension := extensionOf(path); {
	case o.Pattern != "":
		f, err = patternFormat(o)
	case o.Format != "":
		f = s.named(o.Format)
		if f == nil {
			err = s.unknownError(o.Format)
		}
	default:
		f = s.named(extension)
		// The name of a format that can be written serves as an extension too.
		isKnown := f != nil && (slices.Contains(f.Extensions, extension) || f.Write != nil)
		if !isKnown {
			return nil, refusalOf(extension)
		}
	}
	if err != nil {
		return nil, err
	}
	return f, checkSheet(f, o)
}

// extensionOf gives a path's extension under any .gz or .zst, in lower case and without the dot.
func extensionOf(path string) string {
	path = strings.ToLower(path)
	path = strings.TrimSuffix(path, ".gz")
	path = strings.TrimSuffix(path, ".zst")
	return strings.TrimPrefix(filepath.Ext(path), ".")
}

func patternFormat(o codec.Options) (*codec.Format, error) {
	if o.Format != "" {
		return nil, fmt.Errorf("give Pattern or Format(%q), not both", o.Format)
	}
	p, err := pattern.Compile(o.Pattern)
	if err != nil {
		return nil, err
	}
	return new(p.Format()), lines.CheckOptions(o, "a Pattern")
}

func checkSheet(f *codec.Format, o codec.Options) error {
	if o.Sheet != "" && (f == nil || f.Name != "xlsx") {
		return fmt.Errorf("Sheet(%q) is for a workbook, and this is not one", o.Sheet)
	}
	return nil
}

func (s Set) unknownError(name string) error {
	if err := refusalOf(strings.ToLower(name)); err != nil {
		return err
	}
	var names []string
	for _, f := range s {
		names = append(names, f.Name)
	}
	return fmt.Errorf("unknown Format(%q): use one of %s", name, strings.Join(names, ", "))
}

// named gives the format with this name or extension, or nil.
func (s Set) named(name string) *codec.Format {
	name = strings.ToLower(name)
	for i, f := range s {
		if f.Name == name || slices.Contains(f.Extensions, name) {
			return &s[i]
		}
	}
	return nil
}

// Opener gives the function that splits f's text into untyped cells, or nil if f's
// values have types of their own.
func Opener(f *codec.Format, o codec.Options) grid.Opener {
	open, _ := openers(f, o)
	return open
}

// LargeOpener is Opener for files that are not in memory.
func LargeOpener(f *codec.Format, o codec.Options) grid.LargeOpener {
	_, openLarge := openers(f, o)
	return openLarge
}

func openers(f *codec.Format, o codec.Options) (grid.Opener, grid.LargeOpener) {
	switch f.Name {
	case "csv", "tsv":
		return delimited.Opener(f.Name), delimited.LargeOpener(f.Name)
	case "logfmt":
		return logfmt.Open, logfmt.OpenLarge
	case "aligned":
		return aligned.Open, aligned.OpenLarge
	case "pattern":
		if p, err := pattern.Compile(o.Pattern); err == nil {
			return p.Open, p.OpenLarge
		}
	}
	return nil, nil
}
