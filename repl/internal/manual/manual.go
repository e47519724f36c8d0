// Package manual looks names up in the pages under docs, and lays them out for a terminal.
//
// A heading names its section, and may give several names with commas between
// them. A method of anything but a table is named as Type.Method.
//
// Start at [Manual.Ask], and at [Answer.Render].
package manual

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	// helpTopic is the page whose opening is the overview.
	helpTopic = "help"
	// guidesFolder has the guides, which that opening names apart from the other topics.
	guidesFolder = "docs/guides"
)

// A Manual is the parsed pages. It never changes.
type Manual struct {
	sections []*Section // of all pages, in reading order
	guides   []string   // the topics of the pages in guidesFolder
}

// A Section is a heading and the text up to the next one. A page is the section of its title.
type Section struct {
	title    string
	topic    string // the page's file name, without its extension
	level    int
	parent   *Section // nil for a page
	children []*Section
	blocks   []block
}

// Load parses the pages in docs and its folders. No two may have the same file name.
func Load(files fs.FS) (*Manual, error) {
	var names []string
	if files != nil {
		for _, pattern := range []string{"docs/*/*.md", "docs/*.md"} {
			matches, _ := fs.Glob(files, pattern) // fails only for a bad pattern
			names = append(names, matches...)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("this build has no manual")
	}
	m := &Manual{}
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		topic := strings.TrimSuffix(path.Base(name), ".md")
		m.addPage(topic, parse(string(text)))
		if path.Dir(name) == guidesFolder {
			m.guides = append(m.guides, topic)
		}
	}
	return m, nil
}

func (m *Manual) addPage(topic string, blocks []block) {
	current := &Section{title: topic, topic: topic, level: 1}
	m.sections = append(m.sections, current)
	for _, b := range blocks {
		switch {
		case b.kind != heading:
			current.blocks = append(current.blocks, b)
		case b.level == 1:
			current.page().title = plain(b.lines[0])
		default:
			parent := current
			for parent.level >= b.level {
				parent = parent.parent
			}
			current = &Section{title: plain(b.lines[0]), topic: topic, level: b.level, parent: parent}
			parent.children = append(parent.children, current)
			m.sections = append(m.sections, current)
		}
	}
}

// Names lists, in order, what Find takes as one word: entries, topics and sections.
func (m *Manual) Names() []string {
	var names []string
	for _, s := range m.sections {
		for _, name := range s.names() {
			if !strings.Contains(name, " ") {
				names = append(names, name, member(name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m *Manual) topics() (topics []string) {
	for _, s := range m.sections {
		if s.parent == nil {
			topics = append(topics, s.topic)
		}
	}
	return topics
}

// Title is the section's heading.
func (s *Section) Title() string { return s.title }

// Topic names the section's page.
func (s *Section) Topic() string { return s.topic }

// Examples is the text of the section's code blocks.
func (s *Section) Examples() string {
	var lines []string
	for _, b := range s.blocks {
		if b.kind == dialogue || b.kind == listing {
			lines = append(lines, b.lines...)
		}
	}
	return strings.Join(lines, "\n")
}

func (s *Section) page() *Section {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *Section) names() []string {
	if s.parent == nil {
		return []string{s.topic}
	}
	names := strings.Split(s.title, ", ")
	for i, name := range names {
		if strings.HasPrefix(name, ":") || strings.HasPrefix(name, "-") { // without its argument
			names[i], _, _ = strings.Cut(name, " ")
		}
	}
	return names
}

// member is a name without its receiver or package.
func member(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
