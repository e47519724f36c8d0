package xlsx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/work"
)

func read(job codec.Job, data []byte) (t codec.Table, err error) {
	if err := refuseTextOptions(job.Options); err != nil {
		return t, err
	}
	g := &grid{options: job.Typing, pieceRows: job.Run.ChunkRows}
	err = job.Run.Tasks(1, func(*work.Worker, int) error {
		w, err := openWorkbook(job.Run.Ctx, data)
		switch {
		case err != nil:
		case job.Sheet != "":
			g.sheet, err = w.readNamed(job.Sheet, job.DecimalComma)
		default:
			g.sheet, t.Notices, err = w.readFirst(job.DecimalComma)
		}
		if err == nil {
			g.layout, err = g.findLayout(job.Options)
		}
		return err
	})
	if err != nil {
		return t, err
	}
	typed, err := g.columns(job.Run)
	if err != nil {
		return t, err
	}
	t.Fields = typed.Fields
	t.Rows = typed.Rows
	for _, r := range g.body[:t.Rows] {
		t.Numbers = append(t.Numbers, int32(r.number))
	}
	t.Notices = slices.Concat(t.Notices, g.notices, g.mergeNotices(g.layout), g.totalNotices(g.layout), typed.Notices)
	if g.needsCalculation && g.zeroResults && !g.otherResults {
		t.Notices = append(t.Notices, "every formula's stored result is 0, and may never have been calculated; "+howToCalculate)
	}
	t.Rejects = g.rejects(typed.Misfits)
	return t, nil
}

const howToCalculate = "open and save the workbook in a spreadsheet"

// rejects gives the cells that are null although they hold something.
func (g *grid) rejects(misfits []cells.Reject) []cells.Reject {
	found := misfits
	for i, r := range g.body {
		for _, c := range g.cellsOf(r) {
			if c.kind == fault && !g.isNamedNull(c) {
				reason := "cell " + cellName(int(c.column), r.number) + " " + faultReason(string(g.at(c.span)))
				found = append(found, cells.Reject{Record: cells.Record{Start: i}, Reason: reason})
			}
		}
	}
	texts := map[int]string{}
	for k := range found {
		r := g.body[found[k].Start]
		if _, made := texts[r.number]; !made {
			var row []string
			for _, c := range g.cellsOf(r) {
				row = append(row, string(g.at(c.span)))
			}
			texts[r.number] = strings.Join(row, "\t")
		}
		found[k].Row = r.number
		found[k].Text = texts[r.number]
	}
	return found
}

func faultReason(spelled string) string {
	switch spelled[0] {
	case '#':
		return fmt.Sprintf("has the error %.40s", spelled)
	case '=':
		return fmt.Sprintf("has a formula with no stored result (%s)", howToCalculate)
	}
	return fmt.Sprintf("has %.40q, which is no valid date or time", spelled)
}
