package manual

import (
	"slices"
	"strings"
)

// Find gives the sections that a name stands for, in any case, the closest
// first. The name may be written as a call, or follow a receiver or a topic.
func (m *Manual) Find(query string) []*Section {
	query = strings.Trim(strings.Join(strings.Fields(query), " "), "\"'`")
	titled := m.where(func(s *Section) bool { return strings.EqualFold(s.title, query) })
	if strings.Contains(query, " ") && len(titled) > 0 {
		return titled
	}
	topic, rest, hasSpace := strings.Cut(query, " ")
	if hasSpace && slices.Contains(m.topics(), strings.ToLower(topic)) {
		return slices.DeleteFunc(m.Find(rest), func(s *Section) bool { return !strings.EqualFold(s.topic, topic) })
	}
	name := bareName(query)
	if name == "" {
		return nil
	}
	if receiver, ok := strings.CutSuffix(name, "."+member(name)); ok {
		return m.method(member(receiver), member(name))
	}
	var found []*Section
	for _, matches := range []func(string) bool{
		func(n string) bool { return n == name },
		func(n string) bool { return strings.EqualFold(n, name) },
		func(n string) bool { return strings.EqualFold(strings.TrimLeft(member(n), ":-"), name) },
	} {
		found = append(found, m.named(matches)...)
	}
	return distinct(append(found, titled...))
}

// method finds a method of a type or, if receiver is not one, of any.
func (m *Manual) method(receiver, name string) []*Section {
	qualified := m.named(func(n string) bool { return strings.EqualFold(n, receiver+"."+name) })
	if qualified != nil {
		return qualified
	}
	var bare, onTypePage []*Section
	for _, s := range m.named(func(n string) bool { return strings.EqualFold(n, name) }) {
		if s.isPage() {
			continue
		}
		bare = append(bare, s)
		if strings.EqualFold(s.topic, receiver+"s") {
			onTypePage = append(onTypePage, s)
		}
	}
	if onTypePage != nil {
		return onTypePage
	}
	if strings.EqualFold(receiver, "Table") || receiver == "weir" {
		return bare
	}
	ofAnyType := m.named(func(n string) bool { return n != member(n) && strings.EqualFold(member(n), name) })
	return distinct(append(bare, ofAnyType...))
}

func (s *Section) isPage() bool { return s.parent == nil }

// bareName drops arguments, and the punctuation of a pointer type.
func bareName(query string) string {
	query = strings.TrimLeft(query, "(*.")
	var name strings.Builder
	depth := 0
	for _, r := range query {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case depth == 0:
			name.WriteRune(r)
		}
	}
	return strings.TrimSuffix(strings.TrimRight(name.String(), ". "), ".md")
}

func (m *Manual) named(matches func(name string) bool) []*Section {
	return m.where(func(s *Section) bool { return slices.ContainsFunc(s.names(), matches) })
}

func (m *Manual) where(keep func(*Section) bool) (found []*Section) {
	for _, s := range m.sections {
		if keep(s) {
			found = append(found, s)
		}
	}
	return found
}

// distinct keeps the first of each item.
func distinct[T comparable](items []T) (kept []T) {
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
