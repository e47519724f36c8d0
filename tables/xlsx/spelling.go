package xlsx

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/weir/weir/tables/internal/cell/column"
)

// A respelling is a cell of text that would be spelled otherwise as a number.
// A workbook knows numbers from text, so 12E3 or 1.10 is text on purpose.
type respelling struct{ column, cell, text string }

func (r respelling) notice() string {
	return fmt.Sprintf("column %q stays text: cell %s has the text %.60q, which a number would spell otherwise; "+
		"Types(%q) reads it as one, with DecimalComma() if it has a decimal comma", r.column, r.cell, r.text, r.column+" float")
}

// respelled gives the first respelling in each column that was guessed to be numbers.
func (g *grid) respelled(fields []column.Field, kinds []kind) (found []respelling) {
	suspect := make([]bool, len(kinds))
	for i, k := range kinds {
		suspect[i] = k&(text|fixedText) != 0 && fields[i].Type.Numeric() && !g.options.Declares(fields[i].Name)
	}
	for row, r := range g.body {
		for _, c := range g.cellsOf(r) {
			i := int(c.column) - g.left
			isText := c.kind&(text|fixedText) != 0
			if !suspect[i] || !isText || g.keepsSpelling(fields[i].Data.(*column.Vector), row, g.at(c.span)) {
				continue
			}
			suspect[i] = false
			found = append(found, respelling{column: fields[i].Name, cell: cellName(int(c.column), r.number), text: string(g.at(c.span))})
		}
	}
	return found
}

// keepsSpelling reports whether a row of numbers is spelled as its text was.
func (g *grid) keepsSpelling(v *column.Vector, row int, spelled []byte) bool {
	var room [32]byte
	askedFor := g.options.DecimalComma && !bytes.ContainsAny(spelled, "eE")
	switch {
	case v.IsNull(row), askedFor:
		return true
	case v.Type == column.Float && bytes.Equal(strconv.AppendFloat(room[:0], v.Floats[row], 'f', -1, 64), spelled):
		return true
	}
	shown := v.AppendText(room[:0], row, nil)
	if bytes.Equal(shown, spelled) {
		return true
	}
	// The column's scale may have added zeros.
	unpadded := bytes.TrimSuffix(bytes.TrimRight(shown, "0"), []byte("."))
	return v.Type.Scale() > 0 && bytes.Equal(unpadded, spelled)
}
