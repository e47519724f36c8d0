// Package xlsx reads and writes Excel workbooks. Add Format() to tables.Config.Formats to use it.
//
// Reading starts in read.go. It opens the zip (archive.go), parses one sheet into cells
// (workbook.go, sheet.go), finds the table on it (layout.go), and types the cells as those of a
// CSV file are typed (grid.go). Writing starts in write.go.
package xlsx

import (
	"fmt"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/format/codec"
)

const (
	zipMagic = "PK\x03\x04"
	// compoundMagic begins both an .xls file and an encrypted workbook.
	compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// Format gives the format of .xlsx and .xlsm files, for tables.Config.Formats.
func Format() tables.FileFormat {
	return tables.FileFormat(codec.Wrap(codec.Format{
		Name: "xlsx", Extensions: []string{"xlsx", "xlsm"}, Magic: []string{zipMagic},
		Read: read, Write: write, CheckReplace: checkReplace,
	}))
}

// refuseTextOptions gives an error for an option that only a text file could honour.
func refuseTextOptions(o codec.Options) error {
	for _, option := range [][2]string{{"Delimiter", o.Delimiter}, {"Encoding", o.Encoding}, {"Pattern", o.Pattern}} {
		if option[1] != "" {
			return fmt.Errorf("%s does not apply to a workbook", option[0])
		}
	}
	return nil
}
