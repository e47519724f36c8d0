// Package display prints tables and messages for people to read. Start at
// [Printer.Print]: fit.go chooses the columns' widths, and grid.go draws them.
package display

import (
	"bufio"
	"context"
	"io"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

// edgeRows is how many rows Print shows from each end of a long table.
const edgeRows = 10

// A Device describes where text is going. The zero value is a file or a pipe.
type Device struct {
	// Width gives the columns of a terminal at this moment. It is nil for
	// anything else, and then nothing is cut to fit.
	Width  func() int
	Colour bool
}

// A Style is the parameter of an ANSI "select graphic rendition" sequence.
type Style string

// The styles in use.
const (
	Bold Style = "1"
	Dim  Style = "2"
	Red  Style = "31"
)

// Paint returns text in the style, if the device has colour.
func (d Device) Paint(s Style, text string) string {
	if !d.Colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// A Printer writes tables in one format. It may be used from several goroutines.
type Printer struct {
	w      io.Writer
	format string
	device Device
}

// NewPrinter returns a Printer for the format "table", or any that host.Table encodes.
func NewPrinter(w io.Writer, format string, device Device) *Printer {
	twwidth.SetEastAsian(false) // or the locale would change the padding
	return &Printer{w, format, device}
}

// Print writes t. The format "table" leaves out the middle of a long one.
func (p *Printer) Print(ctx context.Context, t host.Table) error {
	if p.format != "table" {
		return p.encode(ctx, t, -1)
	}
	page, err := t.Page(ctx, func(size int) []host.Span {
		if size <= 2*edgeRows {
			return []host.Span{{To: size}}
		}
		return []host.Span{{To: edgeRows}, {From: size - edgeRows, To: size}}
	})
	if err != nil {
		return err
	}
	return p.draw(ctx, page, len(page.Rows) < page.Size)
}

// Show writes the first n rows of t, or all if n < 0.
func (p *Printer) Show(ctx context.Context, t host.Table, n int) error {
	if p.format != "table" {
		return p.encode(ctx, t, n)
	}
	if n == host.Screenful {
		n = 2 * edgeRows
	}
	page, err := t.Page(ctx, func(size int) []host.Span {
		if n >= 0 {
			size = min(size, n)
		}
		return []host.Span{{To: size}}
	})
	if err != nil {
		return err
	}
	return p.draw(ctx, page, false)
}

func (p *Printer) encode(ctx context.Context, t host.Table, n int) error {
	w := p.w
	if _, redirected := w.(host.Redirected); redirected {
		return t.Encode(ctx, w, p.format, n) // a buffer would hide that it is a file
	}
	if p.device.Width != nil {
		w = escape.Writer(w)
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := t.Encode(ctx, buffered, p.format, n); err != nil {
		return err
	}
	return buffered.Flush()
}
