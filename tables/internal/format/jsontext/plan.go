package jsontext

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/header"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A plan is how one column is to be read.
type plan struct {
	infer.Known
	keyInfo
	absent bool // it is declared, and no record has it
}

// readsAs reports whether two plans give the same cells.
func (p *plan) readsAs(other *plan) bool {
	return p.Known == other.Known && p.key == other.key && p.absent == other.absent
}

func knownOf(plans []plan) []infer.Known {
	known := make([]infer.Known, len(plans))
	for i := range plans {
		known[i] = plans[i].Known
	}
	return known
}

// numbered tells a repeat from the first of its name.
func (k key) numbered() string {
	if k.repeat > 0 {
		return k.name + "_" + strconv.Itoa(k.repeat+1)
	}
	return k.name
}

// label gives the name of the key's column, unless another has it.
func (k key) label() string {
	if k.name == column.Extra {
		k.repeat++
	}
	return header.Names([]string{k.numbered()})[0]
}

// plans gives a column for each key seen so far, and then the other declared ones.
func (s *catalog) plans(rows int) ([]plan, error) {
	var plans []plan
	var wanted []string
	for _, seen := range s.keysInOrder() {
		if seen.isOnlyParent() {
			continue
		}
		name := seen.name
		if s.growing && strings.TrimSpace(name) == column.Extra {
			name += "_2"
		}
		plans = append(plans, plan{Known: infer.Known{Class: classOf(seen.kinds)}, keyInfo: *seen})
		wanted = append(wanted, name)
	}
	if len(plans) == 0 && s.areElements && rows > 0 {
		plans = []plan{{keyInfo: keyInfo{key: key{name: valueName}}}}
		wanted = []string{valueName}
	}
	if len(plans) > cells.MaxColumns {
		return nil, errors.New(limitReason(tooWide))
	}
	fields := make([]column.Field, len(plans))
	for i, name := range header.Names(wanted) {
		plans[i].Name = name
		fields[i].Name = name
	}
	return s.declare(plans, fields)
}

// isOnlyParent reports whether a key holds nothing but objects, whose members
// have columns of their own.
func (s *keyInfo) isOnlyParent() bool {
	return s.kinds.has(kindParent) && s.kinds&^(kindParent|kindObject|kindNull) == 0
}

func classOf(k kind) infer.Class {
	switch {
	case k.has(numbers) && k.only(numbers|kindNonFinite):
		return infer.Numbers
	case k.only(kindBool):
		return infer.Bools
	case k.has(kindString) && k.only(quoted):
		return infer.Strings
	}
	return infer.Text
}

// declare applies Types to the plans, whose names are in fields, and adds the declared
// columns that no key has.
func (s *catalog) declare(plans []plan, fields []column.Field) ([]plan, error) {
	for i := range s.job.Typing.Types {
		d := &s.job.Typing.Types[i]
		var unknown *column.UnknownError
		at, err := column.Find(fields, d.Name)
		switch {
		case s.growing && d.Name == column.Extra:
			return nil, fmt.Errorf("column %s cannot be in Types: it holds the keys that have no column", column.Extra)
		case errors.As(err, &unknown):
			if slices.ContainsFunc(plans[len(fields):], func(p plan) bool { return p.Name == d.Name }) {
				return nil, fmt.Errorf("column %q is in Types twice", d.Name)
			}
			plans = append(plans, plan{Known: infer.Known{Name: d.Name, Declared: d}, absent: true})
		case err != nil:
			return nil, err
		case plans[at].Declared != nil:
			return nil, fmt.Errorf("column %q is in Types twice", d.Name)
		default:
			plans[at].Declared = d
			plans[at].Class = infer.Text
		}
	}
	return plans, nil
}

// isUntyped reports whether the column has held only nulls, and so waits for its type.
func (p *plan) isUntyped() bool { return p.Declared == nil && !p.hasValues() }

func (p *plan) isList() bool { return p.Declared == nil && p.kinds.only(kindList) }

// target sends the key's values to a column. It accepts all but those that would rule out a guessed class.
func (p *plan) target(index int) target {
	t := target{column: index, accepts: anyKind, typed: p.Declared != nil && p.Declared.Type != column.String}
	switch p.Class {
	case infer.Numbers:
		t.accepts = numbers | kindNonFinite
	case infer.Bools:
		t.accepts = kindBool
	}
	return t
}

// checkDensity refuses keys that are data, which would fill the memory with nulls.
func checkDensity(plans []plan, rows, size int) error {
	if !infer.TooSparse(rows, len(plans), size) {
		return nil
	}
	children := map[string]int{}
	widest := ""
	for _, p := range plans {
		if object, _, nested := strings.Cut(p.name, "."); nested {
			children[object]++
			if children[object] > children[widest] {
				widest = object
			}
		}
	}
	advice := "the keys seem to be data; Pattern reads parts of each line"
	if 2*children[widest] > len(plans) {
		advice = keysAsData(widest)
	}
	return fmt.Errorf("%d records with %d keys among them would make a table of almost nothing but nulls, past the limit for its size; %s", rows, len(plans), advice)
}

func (s *keyInfo) hasValues() bool { return s.kinds&^(kindNull|kindParent) != 0 }

// guessPlan gives the plan that a key will have, unless later records bear on it.
func (s *catalog) guessPlan(seen *keyInfo) plan {
	p := plan{Known: infer.Known{Name: seen.label(), Class: classOf(seen.kinds)}, keyInfo: *seen}
	for i := range s.job.Typing.Types {
		if d := &s.job.Typing.Types[i]; strings.EqualFold(d.Name, p.Name) {
			p.Declared = d
			p.Class = infer.Text
		}
	}
	return p
}
