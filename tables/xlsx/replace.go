package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/format/codec"
)

// checkReplace refuses to write one sheet over a workbook that would lose others by it.
// Without Sheet, the one to be replaced is the only one that has data.
func checkReplace(job codec.Job, old []byte) error {
	if checkSheetName(job.Sheet) != nil {
		return nil // writing says what is wrong with it, and changes nothing
	}
	if bytes.HasPrefix(old, []byte(compoundMagic)) {
		return errors.New("the workbook there is protected by a password or in an old format, and may have other sheets; write to another name, or remove it first")
	}
	sheets := sheetsInUse(job, old)
	if err := job.Run.Ctx.Err(); err != nil {
		return err
	}
	if job.Sheet == "" && len(sheets) == 1 {
		return nil
	}
	lost := slices.DeleteFunc(sheets, func(s sheetEntry) bool { return sameName(s.name, job.Sheet) })
	if len(lost) == 0 {
		return nil
	}
	return fmt.Errorf("the workbook is replaced whole, which would delete the data in %s; write to another name, or remove the file first", listSheets(lost))
}

// sheetsInUse gives the sheets that have cells or are charts. What is no workbook has none.
func sheetsInUse(job codec.Job, data []byte) (sheets []sheetEntry) {
	z, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if z == nil {
		return nil
	}
	// No limit on the unpacked size applies, since a sheet is read only as far as its first value.
	w := &workbook{archive: newArchive(job.Run.Ctx, z)}
	main, err := w.mainPart()
	if err != nil {
		return nil
	}
	// Of a damaged workbook, the sheets that can still be found count.
	links, _ := w.links(main)
	byID := map[string]link{}
	for _, l := range links {
		byID[l.id] = l
	}
	_ = w.walk(main, visitor{start: func(e *xml.StartElement) error {
		if e.Name.Local != "sheet" {
			return nil
		}
		l := byID[attribute(e, "id")]
		entry := sheetEntry{name: string(unescape([]byte(attribute(e, "name")))), part: l.part}
		if l.kind != "worksheet" || !w.isEmpty(entry) || w.hasDrawing(entry) {
			sheets = append(sheets, entry)
		}
		return nil
	}})
	return sheets
}

// hasDrawing reports whether a sheet holds a chart or a picture.
func (w *workbook) hasDrawing(entry sheetEntry) bool {
	links, _ := w.links(entry.part) // most sheets have none
	return partOf(links, "drawing") != ""
}
