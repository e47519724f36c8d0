package parquet

import (
	"fmt"

	"github.com/weir/weir/tables/internal/cell/decimal"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A verdict is what a leaf's values have shown. Converting a piece obeys it and adds to it.
type verdict struct {
	form
	reason string // why it is text
	remark string // on local times that the clocks skipped or showed twice
	// repeatedKey is set on the first leaf of a column in which a map repeats a key.
	repeatedKey bool
}

// A form is the part of a verdict that decides a type. No flag is ever cleared.
type form struct {
	text      bool           // a number or an interval does not fit the usual type
	binary    bool           // a byte string is not UTF-8
	hasValues bool           // a leaf of the null type is not all null
	extent    decimal.Extent // of decimals whose type allows more digits than a column holds
}

// mustBeText makes the leaf text. Only the first reason is kept.
func (v *verdict) mustBeText(reason string) {
	if !v.text {
		v.text = true
		v.reason = reason
	}
}

// checkForm refuses a piece whose values need another type than the column was given.
func (p *piece) checkForm(settled form) error {
	switch {
	case p.form == settled:
		return nil
	case p.binary && !settled.binary:
		return p.notUTF8()
	}
	return damaged("it has a value that its type or its statistics rule out")
}

func (l *leaf) notUTF8() error { return damaged("a string is not UTF-8: %s", l.asTextHint()) }

// appendNotices appends what there is to say about a column's leaves.
func appendNotices(notices []string, pieces []*piece, typing infer.Options) []string {
	name := pieces[0].column
	for _, p := range pieces {
		if p.text && !typing.Declares(name) {
			notices = append(notices, fmt.Sprintf("column %q is text, because %s", name, p.reason))
		}
		if p.remark != "" {
			notices = append(notices, fmt.Sprintf("column %q %s", name, p.remark))
		}
	}
	if pieces[0].repeatedKey {
		notices = append(notices, fmt.Sprintf("column %q has a map in which a key repeats: its last value is kept", name))
	}
	return notices
}
