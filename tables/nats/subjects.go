package nats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// A pattern is the tokens of a subject, which may have wildcards.
type pattern []string

func patternOf(subject string) pattern { return strings.Split(subject, ".") }

func isValidSubject(subject string) bool {
	tokens := patternOf(subject)
	restIsLast := !slices.Contains(tokens[:len(tokens)-1], ">")
	return restIsLast && !slices.Contains(tokens, "") && !strings.ContainsAny(subject, " \t\r\n")
}

func patternsOf(subjects []string) (patterns []pattern) {
	for _, subject := range subjects {
		patterns = append(patterns, patternOf(subject))
	}
	return patterns
}

func (p pattern) String() string { return strings.Join(p, ".") }

// intersect gives the pattern of the subjects that match both, or nil.
func (p pattern) intersect(q pattern) (both pattern) {
	for i := range min(len(p), len(q)) {
		switch {
		case p[i] == ">":
			return append(both, q[i:]...)
		case q[i] == ">":
			return append(both, p[i:]...)
		case p[i] == "*":
			both = append(both, q[i])
		case q[i] == "*" || q[i] == p[i]:
			both = append(both, p[i])
		default:
			return nil
		}
	}
	if len(p) != len(q) {
		return nil
	}
	return both
}

// overlaps reports whether some subject matches both.
func (p pattern) overlaps(q pattern) bool { return p.intersect(q) != nil }

// within reports whether each subject that matches p matches q.
func (p pattern) within(q pattern) bool { return slices.Equal(p.intersect(q), p) }

func (p pattern) hasWildcard() bool { return slices.Contains(p, "*") || slices.Contains(p, ">") }

// withinAny reports whether each subject that matches p matches one of the others.
func (p pattern) withinAny(others []pattern) bool {
	if slices.ContainsFunc(others, p.within) {
		return true
	}
	// "a.*" and "a.*.>" together match all of "a.>".
	last := len(p) - 1
	anyIsLonger := slices.ContainsFunc(others, func(q pattern) bool { return len(q) > len(p) })
	if p[last] != ">" || !anyIsLonger {
		return false
	}
	oneMore := slices.Concat(p[:last], pattern{"*"})
	return oneMore.withinAny(others) && slices.Concat(oneMore, pattern{">"}).withinAny(others)
}

// A route is how a stream stores the messages of a followed subject.
type route struct {
	filters []string // the subjects under which they are stored
	alone   bool     // the stream takes no other messages
	partial bool     // the stream does not take them all
}

func routeOf(subject string, config jetstream.StreamConfig) (route, error) {
	followed := patternOf(subject)
	taken := patternsOf(config.Subjects)
	takesOthers := slices.ContainsFunc(taken, func(p pattern) bool { return !p.within(followed) })
	r := route{
		filters: []string{subject},
		alone:   !takesOthers && len(config.Sources) == 0,
		partial: !followed.withinAny(taken),
	}
	if config.SubjectTransform == nil {
		return r, nil
	}
	t := transformOf(config.SubjectTransform)
	sent := followed.intersect(t.source)
	if sent == nil {
		return r, nil
	}
	stored, exact := t.apply(sent)
	switch {
	case !exact && !r.alone:
		return route{}, fmt.Errorf("the stream %s stores %s as %s, where these messages cannot be told from others: follow one of those two subjects", config.Name, t.source, t.image())
	case followed.within(t.source) && followed.overlaps(t.image()): // under the followed name are other subjects' messages
		r.filters = []string{stored.String()}
	case followed.within(stored): // a server refuses a filter within another
		r.filters = []string{stored.String()}
	case !stored.within(followed): // under the followed name is what the transform leaves alone, or was stored before it
		r.filters = append(r.filters, stored.String())
	}
	return r, nil
}

// A transform renames the messages that a stream takes.
type transform struct{ source, destination pattern }

func transformOf(config *jetstream.SubjectTransformConfig) transform {
	return transform{source: patternOf(cmp.Or(config.Source, ">")), destination: patternOf(config.Destination)}
}

var (
	copiesToken   = lazyregexp.New(`^(?:\$(\d+)|{{\s*[wW]ildcard\s*\(\s*(\d+)\s*\)\s*}})$`)
	makesOneToken = lazyregexp.New(`^{{\s*(?i:partition|left|right|random)\s*\(`)
)

// image is the pattern of all that the transform gives.
func (t transform) image() pattern {
	stored, _ := t.apply(t.source)
	return stored
}

// rename gives a pattern that matches what becomes of a subject.
func (t transform) rename(subject string) string {
	if !patternOf(subject).within(t.source) {
		return subject
	}
	stored, _ := t.apply(patternOf(subject))
	return stored.String()
}

// apply renames a pattern that is within the source. The result is exact unless it
// lacks a token that sets those subjects apart from the rest of the source.
func (t transform) apply(sent pattern) (stored pattern, exact bool) {
	var stars []int // the positions of the source's "*", which the destination counts from 1
	for i, token := range t.source {
		if token == "*" {
			stars = append(stars, i)
		}
	}
	rest := len(t.source) - 1 // the position of its ">"
	known := slices.Clone(t.source)
	for _, token := range t.destination {
		n := starNumber(token)
		switch {
		case n >= 1 && n <= len(stars):
			at := stars[n-1]
			known[at] = sent[at]
			stored = append(stored, sent[at])
		case token == ">":
			known = append(known[:rest], sent[rest:]...)
			stored = append(stored, sent[rest:]...)
		case makesOneToken.MatchString(token):
			stored = append(stored, "*")
		case strings.HasPrefix(token, "{{"): // it splits a token into any number
			return append(stored, ">"), slices.Equal(known, sent)
		default:
			stored = append(stored, token)
		}
	}
	return stored, slices.Equal(known, sent)
}

// starNumber gives the n of "$n" or "{{wildcard(n)}}", or else 0.
func starNumber(token string) int {
	match := copiesToken.FindStringSubmatch(token)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1] + match[2]) // 0 if out of range
	return n
}
