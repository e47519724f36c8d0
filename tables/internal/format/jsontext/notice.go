package jsontext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
)

// columnNotices gives all the notices of a table that has these columns.
func (s *catalog) columnNotices(columns []loadedColumn) []string {
	var notices []string
	for i := range columns {
		notices = append(notices, columns[i].nameNotice(), columns[i].typeNotice())
	}
	return slices.Concat(infer.FewNotices(notices), s.absenceNotices(columns), s.stringNotices())
}

func (s *catalog) stringNotices() []string {
	if s.loneSurrogate {
		return []string{`a string has half of a surrogate pair, which is no character, so its \u escape is kept as it was written`}
	}
	return nil
}

// nameNotice speaks of a column that does not have its key's name.
func (p *plan) nameNotice() string {
	isOnlyTidied := p.Name == p.label() && p.name != column.Extra && strings.TrimSpace(p.name) != ""
	switch {
	case p.absent:
	case p.repeat > 0:
		return fmt.Sprintf("a record has the key %.60q more than once; value %d is in column %.70q", p.name, p.repeat+1, p.Name)
	case p.Name != p.name && !isOnlyTidied:
		return fmt.Sprintf("the key %.60q is column %.70q", p.name, p.Name)
	}
	return ""
}

// typeNotice says why a column is text, where the user may not expect it.
func (c *loadedColumn) typeNotice() string {
	switch {
	case c.Declared != nil || c.isList():
		return c.Notice
	case c.Class == infer.Numbers && c.isText() && c.kinds.has(kindFloat|kindNonFinite):
		return fmt.Sprintf("column %q stays text: a float would change some of its numbers; %s rounds them", c.Name, infer.TypesCall(c.Name, "float"))
	case c.Class != infer.Text:
		return c.Notice
	case classOf(c.kinds) == infer.Strings:
		return fmt.Sprintf(`column %q stays text: "" is not a time or a duration like the rest; Nulls("") makes it null`, c.Name)
	}
	var found []string
	for i, f := range families() {
		if e := c.examples[i]; e.text != "" {
			found = append(found, fmt.Sprintf("%ss such as %.*s", f.name, excerptRunes, e.text))
		}
	}
	if len(found) < 2 {
		return ""
	}
	notice := fmt.Sprintf("column %q stays text: it has %s", c.Name, strings.Join(found, " and "))
	if typ := scalarType(c.kinds); typ != "" {
		notice += fmt.Sprintf("; %s reads what fits and rejects the rest, and Nulls names values that are null", infer.TypesCall(c.Name, typ))
	}
	return notice
}

func scalarType(k kind) string {
	switch {
	case k.has(numbers):
		return "float"
	case k.has(kindBool):
		return "bool"
	}
	return ""
}

// absenceNotices speak of declared columns that a finished file lacks.
func (s *catalog) absenceNotices(columns []loadedColumn) (notices []string) {
	var present []string
	for i := range columns {
		if c := &columns[i]; !c.absent {
			present = append(present, c.Name)
		} else if !s.growing {
			notices = append(notices, infer.AbsenceNotice(c.Name, present))
		}
	}
	return notices
}

// laterNotice speaks of a column's later values, which are of these kinds. It has one
// wording, whatever the values, so that the follower gives it once.
func (c *fixedColumn) laterNotice(kinds kind) string {
	isGuessedText := c.typ == column.String && !c.isList() && c.Declared == nil
	if !isGuessedText || !kinds.has(c.laterKinds()) {
		return ""
	}
	return fmt.Sprintf("column %q opened as text, so its later numbers, bools and lists are kept as JSON text; Types gives it another type, as in %s",
		c.Name, infer.TypesCall(c.Name, "float"))
}

// laterKinds gives the kinds that a text column did not open with, and that it turns into text.
func (p *plan) laterKinds() (kinds kind) {
	for _, family := range []kind{numbers, kindBool, kindList} {
		if !p.kinds.has(family) {
			kinds |= family
		}
	}
	return kinds
}
