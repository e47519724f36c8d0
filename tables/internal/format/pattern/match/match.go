// Package match finds the submatches that regexp would, several times as fast for the
// patterns that logs are read with.
//
// It takes a whole run of a class in one step, and backtracks in the order of regexp's
// preferences. A line on which that would take more than linear time goes to regexp,
// as does every line if the expression has a shape that is not compiled.
//
// Start with compile.go, which makes the steps, and search.go, which runs them. Steps that
// leave no choice (field.go) run 32 bytes at a time where the processor has AVX2.
package match

import (
	"regexp"
	"slices"

	"github.com/weir/weir/tables/internal/compute/tuning"
)

// An Expression is safe for concurrent use.
type Expression struct {
	re      *regexp.Regexp
	program *program // nil if regexp does it all
}

// New takes an expression that regexp.Compile made.
func New(re *regexp.Regexp) *Expression {
	e := &Expression{re: re}
	if tuning.Fast {
		e.program = compile(re.String())
	}
	return e
}

// A Matcher is for one goroutine.
type Matcher struct {
	*Expression
	groups  []int
	choices []choice
	effort  int // what may yet be spent on the line, in steps and bytes
}

// Matcher gives a new matcher.
func (e *Expression) Matcher() *Matcher {
	return &Matcher{Expression: e, groups: slices.Repeat([]int{-1}, 2*(e.re.NumSubexp()+1))}
}

// Find is regexp's FindSubmatchIndex. The result is valid until the next call.
func (m *Matcher) Find(line []byte) []int {
	if m.program != nil {
		switch m.search(line) {
		case matched:
			return m.groups
		case failed:
			return nil
		case gaveUp:
		}
	}
	return m.re.FindSubmatchIndex(line)
}
