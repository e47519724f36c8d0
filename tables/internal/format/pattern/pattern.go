// Package pattern reads records by a regular expression.
//
// A record is a line that matches. If its last group takes the rest of the line, whatever
// that is, the record is open: the lines that continue it join that group.
//
// Start with source.go, which makes the rows, and record.go, which finds where records end.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/pattern/match"
)

// A Pattern is an expression whose named groups are columns.
type Pattern struct {
	expression *match.Expression
	names      []string
	groups     []group // the named ones. Those of one name share a column.
	// tails are the groups with the last one's name that end in .* or the like.
	tails []group
}

type group struct{ number, column int }

// Compile refuses an expression that is bad or has no named group.
func Compile(expression string) (*Pattern, error) {
	re, err := regexp.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("bad Pattern: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	p := &Pattern{expression: match.New(re)}
	for number, name := range re.SubexpNames() {
		if name == "" {
			continue
		}
		if !slices.Contains(p.names, name) {
			p.names = append(p.names, name)
		}
		p.groups = append(p.groups, group{number, slices.Index(p.names, name)})
	}
	if len(p.names) == 0 {
		return nil, errors.New(`the Pattern has no named group to make a column of; name one as in (?P<status>\d+)`)
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p.findTails(tree)
	return p, nil
}

func (p *Pattern) findTails(re *syntax.Regexp) {
	last := p.groups[len(p.groups)-1].column
	if re.Name == p.names[last] && endsInAnything(re) {
		p.tails = append(p.tails, group{re.Cap, last})
	}
	for _, part := range re.Sub {
		p.findTails(part)
	}
}

func endsInAnything(re *syntax.Regexp) bool {
	parts := re.Sub
	if re.Op == syntax.OpConcat && parts[len(parts)-1].Op == syntax.OpEndText {
		parts = parts[:len(parts)-1]
	}
	switch {
	case len(parts) == 0:
		return false
	case re.Op == syntax.OpStar || re.Op == syntax.OpPlus:
		return parts[0].Op == syntax.OpAnyChar || parts[0].Op == syntax.OpAnyCharNotNL
	}
	return endsInAnything(parts[len(parts)-1])
}

// Format gives the format of the records that p matches.
func (p *Pattern) Format() codec.Format {
	return codec.Format{Name: "pattern", Read: grid.Opener(p.Open).Read, Open: grid.LargeOpener(p.OpenLarge).Open, Follow: p.follow}
}
