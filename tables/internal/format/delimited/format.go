package delimited

import (
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/infer"
)

// CSV gives the format that assumes a comma where the text shows no separator.
func CSV() codec.Format { return formatOf("csv") }

// TSV gives the format that assumes a tab.
func TSV() codec.Format { return formatOf("tsv", "tab") }

func formatOf(name string, otherExtensions ...string) codec.Format {
	return codec.Format{
		Name:       name,
		Extensions: append([]string{name}, otherExtensions...),
		Read:       Opener(name).Read,
		Open:       LargeOpener(name).Open,
		Follow:     dialectOf(name).follow,
	}
}

// A dialect is the separator to assume if a text shows none. That of CSV is "".
type dialect string

func (d dialect) layout(job codec.Job) Options {
	o := LayoutOf(job.Options)
	o.Usual = string(d)
	if d == "" && job.DecimalComma {
		o.Usual = ";"
	}
	return o
}

// LayoutOf gives what the user said of a layout.
func LayoutOf(o codec.Options) Options {
	return Options{Separator: strings.ReplaceAll(o.Delimiter, `\t`, "\t"), SkipRows: o.SkipRows, NoHeader: o.NoHeader}
}

// Opener gives the way to the cells of the format with this name, csv or tsv.
func Opener(name string) grid.Opener { return dialectOf(name).open }

func dialectOf(name string) dialect {
	if name == "tsv" {
		return "\t"
	}
	return ""
}

func (d dialect) open(job codec.Job, text []byte) (grid.Grid, error) {
	f, err := Open(job.Run, text, job.PieceBytes, d.layout(job))
	if err != nil {
		return grid.Grid{}, err
	}
	g := f.columns(job)
	g.Source = f
	g.Notices = append(f.notices(), f.totalNotice()...)
	return g, nil
}

// columns gives a grid with no Source.
func (f *File) columns(job codec.Job) grid.Grid {
	g := grid.Grid{Names: header.Names(f.Header), CommaLikely: f.Separator == ";"}
	if job.NoHeader {
		return g
	}
	for n := len(f.Header); n > 1 && strings.TrimSpace(f.Header[n-1]) == ""; n-- {
		g.Nameless++
	}
	return g
}

func (f *File) table(t infer.Table) codec.Table {
	return codec.Table{
		Fields: t.Fields, Rows: t.Rows, Records: t.Records, NoLine: true,
		Rejects: append(f.Rejects(), t.Misfits...), Notices: append(f.notices(), t.Notices...),
	}
}

// unpadded counts the header's columns, less the last ones that have neither name nor text.
func unpadded(fields []column.Field, names []string) int {
	n := len(names)
	for ; n > 1 && strings.TrimSpace(names[n-1]) == ""; n-- {
		if grid.HasValues(fields[n-1]) {
			break
		}
	}
	return n
}
