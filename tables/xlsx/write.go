package xlsx

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

func write(job codec.Job, w io.Writer, rows codec.Rows) error {
	if err := checkWrite(job.Options, rows); err != nil {
		return err
	}
	parts, styles := skeleton(cmp.Or(job.Sheet, firstSheet), rows.Fields)
	z := zip.NewWriter(w)
	for _, p := range parts {
		part, err := z.Create(p.name)
		if err == nil {
			_, err = io.WriteString(part, xml.Header+p.xml)
		}
		if err != nil {
			return err
		}
	}
	part, err := z.Create(firstSheetPart)
	if err != nil {
		return err
	}
	if err := writeSheet(job, bufio.NewWriterSize(part, 64<<10), rows, styles); err != nil {
		return err
	}
	return z.Close()
}

func checkWrite(o codec.Options, rows codec.Rows) error {
	if err := checkSheetName(o.Sheet); err != nil {
		return fmt.Errorf("Sheet(%q): %w", o.Sheet, err)
	}
	room := maxRows
	under := ""
	if !o.NoHeader {
		room--
		under = " under its header"
	}
	switch {
	case o.DecimalComma:
		return errors.New("DecimalComma does not apply to writing a workbook, which stores numbers as numbers")
	case rows.N > room:
		return fmt.Errorf("the table has %d rows, and a sheet holds at most %d%s", rows.N, room, under)
	case len(rows.Fields) > maxColumns:
		return fmt.Errorf("the table has %d columns, and a sheet holds at most %d", len(rows.Fields), maxColumns)
	}
	return refuseTextOptions(o)
}

func writeSheet(job codec.Job, out *bufio.Writer, rows codec.Rows, styles styleIDs) error {
	e := &encoder{out: out, zone: job.Typing.Zone, styles: styles, names: column.Names(rows.Fields)}
	// The buffer keeps its first error, for writeRow or Flush to give.
	_, _ = out.WriteString(xml.Header + `<worksheet xmlns="` + mainSpace + `">`)
	last := rows.N
	if !job.NoHeader {
		last++
	}
	fmt.Fprintf(out, `<dimension ref="A1:%s"/>`, cellName(max(len(rows.Fields), 1), max(last, 1)))
	names := make([]column.Vector, len(rows.Fields))
	for i := range rows.Fields {
		e.letters = append(e.letters, strings.TrimSuffix(cellName(i+1, 1), "1"))
		names[i] = column.Vector{Type: column.String, N: 1, Strs: e.names[i : i+1]}
	}
	if widths := columnWidths(rows.Fields); widths != "" {
		_, _ = out.WriteString("<cols>" + widths + "</cols>")
	}
	_, _ = out.WriteString("<sheetData>")
	if !job.NoHeader {
		if err := e.writeRow(names, 0); err != nil {
			return err
		}
	}
	err := job.Run.InOrder(rows.N, func(w *work.Worker, lo, hi int) error {
		chunk, err := rows.Read(w, lo, hi)
		if err != nil {
			return err
		}
		for i := 0; err == nil && i < hi-lo; i++ {
			err = e.writeRow(chunk, i)
		}
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString("</sheetData></worksheet>")
	return out.Flush()
}

// columnWidths makes room for the values that a narrow column shows as ####.
func columnWidths(fields []column.Field) string {
	var b strings.Builder
	widths := map[column.Type]int{
		column.Time: 24, column.Duration: 16, column.Int: 17, column.Date: 12, column.Decimal: 18,
		column.Float: 0, column.Bool: 0, column.String: 0, column.Any: 0, // the sheet's default
	}
	for i, f := range fields {
		if width := widths[f.Type.Kind()]; width > 0 {
			fmt.Fprintf(&b, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
		}
	}
	return b.String()
}
