package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/cell/column"
)

const (
	firstSheet, firstSheetPart = "Sheet1", "xl/worksheets/sheet1.xml"

	mainSpace     = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSpace  = "http://schemas.openxmlformats.org/package/2006/"
	relationSpace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	contentType   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// styleIDs are the cell formats of a written workbook.
type styleIDs struct {
	text, quotedText, whole, day, second, milli, elapsed, elapsedMilli int

	decimals map[int]int // by scale
}

// A fixedPart is a file of a workbook's zip that does not depend on the rows.
type fixedPart struct{ name, xml string }

// skeleton gives each part of a workbook but its one sheet.
func skeleton(sheet string, fields []column.Field) ([]fixedPart, styleIDs) {
	var name strings.Builder
	_ = xml.EscapeText(&name, []byte(sheet)) // a Builder takes anything
	styles, ids := styleSheet(fields)
	relation := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, relationSpace, target)
	}
	relations := func(each ...string) string {
		return `<Relationships xmlns="` + packageSpace + `relationships">` + strings.Join(each, "") + `</Relationships>`
	}
	return []fixedPart{
		{"[Content_Types].xml", `<Types xmlns="` + packageSpace + `content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + contentType + `styles+xml"/>` +
			`<Override PartName="/` + firstSheetPart + `" ContentType="` + contentType + `worksheet+xml"/></Types>`},
		{"_rels/.rels", relations(relation("officeDocument", "xl/workbook.xml"))},
		{"xl/workbook.xml", `<workbook xmlns="` + mainSpace + `" xmlns:r="` + relationSpace + `">` +
			`<sheets><sheet name="` + name.String() + `" sheetId="1" r:id="worksheet"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relations(relation("worksheet", strings.TrimPrefix(firstSheetPart, "xl/")), relation("styles", "styles.xml"))},
		{"xl/styles.xml", styles},
	}, ids
}

func styleSheet(fields []column.Field) (string, styleIDs) {
	const wholeFormat, textFormat, firstCustom = 1, 49, 164
	var codes, formats []string
	add := func(number int, more string) int {
		formats = append(formats, fmt.Sprintf(`<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"%s/>`, number, more))
		return len(formats) - 1
	}
	custom := func(code string) int {
		number := firstCustom + len(codes)
		codes = append(codes, fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, number, code))
		return add(number, "")
	}
	add(0, "")
	ids := styleIDs{
		text:         add(textFormat, ""),
		quotedText:   add(textFormat, ` quotePrefix="1"`),
		whole:        add(wholeFormat, ""),
		day:          custom("yyyy-mm-dd"),
		second:       custom("yyyy-mm-dd hh:mm:ss"),
		milli:        custom("yyyy-mm-dd hh:mm:ss.000"),
		elapsed:      custom("[h]:mm:ss"),
		elapsedMilli: custom("[h]:mm:ss.000"),
		decimals:     map[int]int{},
	}
	for _, f := range fields {
		if scale := f.Type.Scale(); f.Type.IsDecimal() && ids.decimals[scale] == 0 {
			ids.decimals[scale] = custom(decimalFormat(scale))
		}
	}
	list := func(tag string, each ...string) string {
		return fmt.Sprintf(`<%s count="%d">%s</%[1]s>`, tag, len(each), strings.Join(each, ""))
	}
	return `<styleSheet xmlns="` + mainSpace + `">` + list("numFmts", codes...) +
		list("fonts", `<font><sz val="11"/><name val="Calibri"/></font>`) +
		list("fills", `<fill><patternFill patternType="none"/></fill>`, `<fill><patternFill patternType="gray125"/></fill>`) +
		list("borders", `<border><left/><right/><top/><bottom/><diagonal/></border>`) +
		list("cellStyleXfs", `<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>`) + list("cellXfs", formats...) +
		list("cellStyles", `<cellStyle name="Normal" xfId="0" builtinId="0"/>`) + `</styleSheet>`, ids
}

func checkSheetName(name string) error {
	const longest = 31
	switch {
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a sheet's name must be printable text")
	case len(utf16.Encode([]rune(name))) > longest:
		return fmt.Errorf("a sheet's name has at most %d characters", longest)
	case strings.ContainsAny(name, `:\/?*[]`) || strings.Trim(name, "'") != name:
		return errors.New(`a sheet's name cannot have any of :\/?*[] in it, or ' at an end`)
	}
	return nil
}
