package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/weir/weir/tables/internal/format/cells"
)

// A workbook is what its sheets share.
type workbook struct {
	*archive
	sheets           []sheetEntry
	styles           []style
	shared           []cells.Span // of text
	text             []byte       // the shared strings, and then that of each cell read
	from1904         bool
	needsCalculation bool // it asks that its formulas be calculated when it is opened
}

// A sheetEntry is a sheet of cells, as opposed to a chart.
type sheetEntry struct {
	name, part string
	hidden     bool
}

func openWorkbook(ctx context.Context, data []byte) (*workbook, error) {
	a, err := openArchive(ctx, data)
	if err != nil {
		return nil, err
	}
	main, err := a.mainPart()
	if err != nil {
		return nil, err
	}
	links, err := a.links(main)
	if err != nil {
		return nil, err
	}
	w := &workbook{archive: a}
	if err := w.readSheetList(main, links); err != nil {
		return nil, err
	}
	if part := partOf(links, "styles"); part != "" {
		w.styles, err = readStyles(a, part)
		if err != nil {
			return nil, err
		}
	}
	// Some programs link to shared strings that they neither use nor write.
	if part := partOf(links, "sharedStrings"); a.parts[part] != nil {
		err = w.readSharedStrings(part)
	}
	return w, err
}

func (a *archive) mainPart() (string, error) {
	var main string
	if a.parts["_rels/.rels"] != nil {
		links, err := a.links("")
		if err != nil {
			return "", err
		}
		main = partOf(links, "officeDocument")
	}
	switch {
	case strings.HasSuffix(main, ".bin"):
		return "", errors.New("this is a binary workbook (.xlsb); save it as .xlsx")
	case main == "" && a.parts["content.xml"] != nil:
		return "", errors.New("this is an OpenDocument file, such as .ods; save it as .xlsx")
	case main == "" || strings.HasPrefix(main, "word/") || strings.HasPrefix(main, "ppt/"):
		return "", errors.New("this is a zip file with no workbook in it")
	}
	return main, nil
}

func (w *workbook) readSheetList(main string, links []link) error {
	byID := map[string]link{}
	claimed := map[string]bool{}
	for _, l := range links {
		byID[l.id] = l
	}
	return w.walk(main, visitor{start: func(e *xml.StartElement) error {
		switch e.Name.Local {
		case "workbookPr":
			w.from1904 = w.from1904 || isSet(e, "date1904")
		case "calcPr":
			w.needsCalculation = isSet(e, "fullCalcOnLoad")
		case "sheet":
			name := string(unescape([]byte(attribute(e, "name"))))
			state := attribute(e, "state")
			id := attribute(e, "id")
			hidden := state == "hidden" || state == "veryHidden"
			l, linked := byID[id]
			lacksPart := !linked && !hidden
			if lacksPart || claimed[l.part] {
				return damageError(fmt.Sprintf("sheet %q has no part of its own", name))
			}
			if l.kind == "worksheet" {
				w.sheets = append(w.sheets, sheetEntry{name, l.part, hidden})
				claimed[l.part] = true
			}
		}
		return nil
	}})
}

func (w *workbook) readSharedStrings(part string) error {
	var item richText
	return w.walk(part, visitor{
		start: func(e *xml.StartElement) error {
			item.start(e.Name.Local)
			return nil
		},
		text: item.add,
		end: func(name string) error {
			item.end(name)
			if name != "si" {
				return nil
			}
			span, err := w.keep(item.take())
			w.shared = append(w.shared, span)
			return err
		},
	})
}

// keep copies text to the end of w.text.
func (w *workbook) keep(text []byte) (cells.Span, error) {
	const mostBytes = 1<<31 - 1
	start := len(w.text)
	if len(text) > mostBytes-start {
		return cells.Span{}, errors.New("the cells hold more text than the limit of 2 GiB")
	}
	w.text = append(w.text, text...)
	return cells.Span{Start: uint32(start), End: uint32(len(w.text))}, nil
}

func (w *workbook) at(s cells.Span) []byte { return w.text[s.Start:s.End] }

func sameName(a, b string) bool {
	plain := func(s string) string { return norm.NFC.String(strings.TrimSpace(s)) }
	return strings.EqualFold(plain(a), plain(b))
}

// readNamed reads the sheet with this name, which like Excel it takes in any case.
func (w *workbook) readNamed(name string, comma bool) (*sheet, error) {
	i := slices.IndexFunc(w.sheets, func(e sheetEntry) bool { return e.name == name })
	if i < 0 {
		i = slices.IndexFunc(w.sheets, func(e sheetEntry) bool { return sameName(e.name, name) })
	}
	if i < 0 {
		return nil, fmt.Errorf("there is no sheet %q; the sheets are %s", name, listSheets(w.sheets))
	}
	return w.readSheet(w.sheets[i], comma)
}

// readFirst reads the first visible sheet that has data, and speaks of any others that have.
func (w *workbook) readFirst(comma bool) (s *sheet, notices []string, err error) {
	var others []sheetEntry
	s = &sheet{workbook: w}
	for _, entry := range w.sheets {
		if len(s.rows) == 0 && !entry.hidden {
			s, err = w.readSheet(entry, comma)
			if err != nil {
				return nil, nil, err
			}
		} else if !w.isEmpty(entry) {
			others = append(others, entry)
		}
	}
	switch {
	case len(others) == 0:
	case len(s.rows) == 0:
		return nil, nil, fmt.Errorf("no visible sheet has data; Sheet(name) reads %s", listSheets(others))
	default:
		notices = append(notices, fmt.Sprintf("read sheet %q; Sheet(name) reads another: %s", s.name, listSheets(others)))
	}
	return s, notices, w.ctx.Err()
}

// isEmpty reads a sheet only as far as its first value. A damaged one is not empty.
func (w *workbook) isEmpty(entry sheetEntry) bool {
	found := errors.New("a value")
	err := w.walk(entry.part, visitor{start: func(e *xml.StartElement) error {
		if name := e.Name.Local; name == "v" || name == "is" || name == "f" {
			return found
		}
		return nil
	}})
	return err == nil
}

func listSheets(sheets []sheetEntry) string {
	const most = 50
	var names []string
	for _, s := range sheets[:min(len(sheets), most)] {
		name := fmt.Sprintf("%.60q", s.name)
		if s.hidden {
			name += " (hidden)"
		}
		names = append(names, name)
	}
	if len(sheets) > most {
		names = append(names, fmt.Sprintf("and %d more", len(sheets)-most))
	}
	return strings.Join(names, ", ")
}
