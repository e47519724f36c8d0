package infer

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/when"
)

// A Declaration fixes the type of a column.
type Declaration struct {
	Name   string
	Type   column.Type
	Layout string // of a time or a date, in the notation of the time package, or minutesFirst; may be ""
	// AnyScale is set for a decimal whose values choose its scale. Type is then for a column with none.
	AnyScale bool
}

// Holds reports whether a column of type t is already as declared.
func (d Declaration) Holds(t column.Type) bool { return t == d.Type || d.AnyScale && t.IsDecimal() }

// The forms of a declaration. The last two groups of each are the type and the layout,
// and the others make up the name.
var (
	quotedName  = lazyregexp.New("(?s)^col\\((?:'(.*)'|\"(.*)\"|`(.*)`)\\)\\s+(\\S+)\\s*(.*)$")
	nameAndTime = lazyregexp.New(`(?s)^(.*\S)\s+(time|date)\s+(.*(?:[\d%]|YY|yy).*)$`)
	nameAndSpan = lazyregexp.New(`(?s)^(.*\S)\s+(duration)\s+(` + minutesFirst + `)$`)
	nameAndType = lazyregexp.New(`(?s)^(.*\S)\s+(\S+)()$`)
)

// ParseDeclaration reads "zip string", "day date 02/01/2006", "price decimal(2)", "Net (%) float"
// or "col('Net (%)') float".
func ParseDeclaration(text string) (Declaration, error) {
	trimmed := strings.TrimSpace(text)
	err := fmt.Errorf(`give a column and its type, as in "zip string" or "day time 02/01/2006"`)
	for _, form := range []*lazyregexp.Regexp{quotedName, nameAndType, nameAndTime, nameAndSpan} {
		m := form.FindStringSubmatch(trimmed)
		if m == nil {
			continue
		}
		n := len(m)
		d := Declaration{Name: norm.NFC.String(strings.Join(m[1:n-2], "")), Layout: m[n-1]}
		d.Type, err = column.ParseType(m[n-2])
		if err != nil {
			continue
		}
		if d.Type == column.Decimal {
			d.Type = column.DecimalOf(defaultScale)
			d.AnyScale = true
		}
		if d.Type == column.Duration && d.Layout == minutesFirst {
			return d, nil
		}
		hasStrayLayout := d.Layout != "" && !d.Type.Temporal()
		if d.Type == column.Any || hasStrayLayout {
			err = fmt.Errorf("text can be read as int, float, decimal, bool, string, duration, or time or date with an optional layout")
		} else if d.Layout != "" {
			err = when.CheckReading(d.Layout)
		}
		if err == nil {
			return d, nil
		}
		break
	}
	return Declaration{}, fmt.Errorf("Types(%q): %w", text, err)
}

// TypesCall spells the option that declares a column's type, for a message.
func TypesCall(name, typ string) string { return fmt.Sprintf("Types(%q)", name+" "+typ) }
