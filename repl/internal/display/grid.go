package display

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/weir/weir/tables/host"
)

const (
	// mostBatchRows is how many rows tablewriter gets at a time. It cannot be
	// interrupted, and takes a third of a second for ten thousand.
	mostBatchRows = 500
	// batchBytes bounds a batch of wide rows, which tablewriter copies several times.
	batchBytes = 1 << 20
	// headLines are the top border, the names, the types and the rule below them.
	headLines = 4
)

// draw writes a page as a grid with a footer. If gap is set, rows are missing after the first edgeRows.
func (p *Printer) draw(ctx context.Context, page *host.Page, gap bool) error {
	columns := measure(page)
	if len(columns) == 0 {
		_, err := io.WriteString(p.w, p.device.Paint(Dim, footer(page, page.Size, 0))+"\n")
		return err
	}
	if p.device.Width != nil {
		columns = fit(columns, p.device.Width())
	}
	shown := len(columns)
	if slices.ContainsFunc(columns, func(c column) bool { return c.index < 0 }) {
		shown--
	}
	rows := page.Rows
	if gap {
		dots := slices.Repeat([]host.Cell{{Text: "⋮"}}, len(page.Columns))
		rows = slices.Concat(rows[:edgeRows], [][]host.Cell{dots}, rows[edgeRows:])
	}
	lineWidth := 0
	for _, c := range columns {
		lineWidth += c.width + cellFrame
	}
	batchRows := min(max(batchBytes/lineWidth, 1), mostBatchRows)
	for from := 0; from == 0 || from < len(rows); from += batchRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		to := min(from+batchRows, len(rows))
		lines, err := p.grid(columns, rows[from:to])
		if err != nil {
			return err
		}
		if from > 0 {
			lines = lines[headLines:]
		}
		if to < len(rows) {
			lines = lines[:len(lines)-1]
		} else {
			lines = append(lines, p.device.Paint(Dim, footer(page, len(page.Rows), shown))+"\n")
		}
		if _, err := io.WriteString(p.w, strings.Join(lines, "")); err != nil {
			return err
		}
	}
	return nil
}

// grid renders rows as the lines of a whole table. The headings fill their
// columns, so that every batch has the same widths.
func (p *Printer) grid(columns []column, rows [][]host.Cell) ([]string, error) {
	headings := make([]string, len(columns))
	alignment := make([]tw.Align, len(columns))
	for i, c := range columns {
		headings[i] = p.device.Paint(Bold, c.fill(c.Name)) + "\n" + p.device.Paint(Dim, c.fill(c.Type))
		alignment[i] = tw.AlignLeft
		if c.Numeric {
			alignment[i] = tw.AlignRight
		}
	}
	var text strings.Builder
	table := tablewriter.NewTable(&text,
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: alignment}),
	)
	table.Header(headings)
	for _, row := range rows {
		if err := table.Append(p.cells(columns, row)); err != nil {
			return nil, err
		}
	}
	if err := table.Render(); err != nil {
		return nil, err
	}
	return slices.Collect(strings.Lines(text.String())), nil
}

func (p *Printer) cells(columns []column, row []host.Cell) []string {
	cells := make([]string, len(columns))
	for i, c := range columns {
		if c.index < 0 {
			cells[i] = ellipsis
			continue
		}
		cells[i] = c.cut(CellText(row[c.index]))
		if row[c.index].Null {
			cells[i] = p.device.Paint(Dim, cells[i])
		}
	}
	return cells
}
