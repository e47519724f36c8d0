package manual

import (
	"slices"
	"strings"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/transcript"
	"github.com/weir/weir/tables/host/escape"
)

const (
	defaultWidth = 80  // where there is no terminal
	widestText   = 100 // longer lines are hard to read
	indent       = "  "
)

// A layout turns sections into paragraphs, each a list of lines.
type layout struct {
	device display.Device
	width  int
}

func newLayout(device display.Device) layout {
	l := layout{device, defaultWidth}
	if device.Width != nil {
		if width := device.Width(); width > 0 {
			l.width = min(width, widestText)
		}
	}
	return l
}

// Overview is the opening of the page on help, and the topics.
func (m *Manual) Overview(device display.Device) string {
	l := newLayout(device)
	var parts [][]string
	for _, page := range m.where(func(s *Section) bool { return s.isPage() && s.topic == helpTopic }) {
		parts = l.blocks(page.blocks)
	}
	isGuide := func(topic string) bool { return slices.Contains(m.guides, topic) }
	topics := slices.DeleteFunc(m.topics(), isGuide)
	return joined(append(parts, l.hanging("Topics: ", strings.Join(topics, ", "))))
}

// Render lays out the answer's sections, and then names what else to ask for.
func (a Answer) Render(device display.Device) string {
	text := render(a.Sections, device)
	if len(a.SeeAlso) == 0 {
		return text
	}
	names := ":help " + strings.Join(a.SeeAlso, ", :help ")
	return text + "\n" + joined([][]string{newLayout(device).hanging("See also ", names)})
}

// render lays out sections, each with a list of those under it.
func render(sections []*Section, device display.Device) string {
	l := newLayout(device)
	var parts [][]string
	for _, s := range sections {
		place := s.topic
		if s.isPage() {
			place = "topic " + place
		} else if !s.parent.isPage() {
			place += " › " + s.parent.title
		}
		parts = append(parts, l.wrap("**"+s.title+"** ("+place+")", l.width))
		parts = append(parts, l.blocks(s.blocks)...)
		parts = append(parts, l.contents(s))
	}
	return joined(parts)
}

func joined(parts [][]string) string {
	var paragraphs []string
	for _, lines := range parts {
		if len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, "\n")+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}

func (l layout) contents(s *Section) []string {
	if len(s.children) == 0 {
		return nil
	}
	lines := l.wrap("More with `:help "+s.topic+" NAME`:", l.width)
	for _, group := range groups(s.children) {
		lines = append(lines, l.hanging(indent+"- ", group)...)
	}
	return lines
}

// groups gives a line for each section that has others under it, and one for each run of those that do not.
func groups(sections []*Section) (lines []string) {
	for i, s := range sections {
		switch {
		case len(s.children) > 0:
			lines = append(lines, "**"+s.title+"**: "+strings.Join(groups(s.children), ", "))
		case i > 0 && len(sections[i-1].children) == 0:
			lines[len(lines)-1] += ", " + s.title
		default:
			lines = append(lines, s.title)
		}
	}
	return lines
}

func (l layout) blocks(blocks []block) (parts [][]string) {
	for _, b := range blocks {
		switch b.kind {
		case list:
			var lines []string
			for _, item := range b.lines {
				marker, text, _ := strings.Cut(item, " ")
				lines = append(lines, l.hanging(marker+" ", text)...)
			}
			parts = append(parts, lines)
		case table:
			parts = append(parts, l.table(b.rows()))
		case dialogue:
			parts = append(parts, l.example(b.lines)...)
		case listing:
			parts = append(parts, indented(b.lines))
		default:
			parts = append(parts, l.wrap(b.lines[0], l.width))
		}
	}
	return parts
}

// example shows a transcript as it would go at the prompt, after the files that it reads.
func (l layout) example(lines []string) (parts [][]string) {
	t, err := transcript.Parse([]byte(strings.Join(lines, "\n") + "\n"))
	if err != nil {
		return [][]string{indented(lines)}
	}
	for _, file := range t.Fixtures {
		if len(file.Data) > 0 {
			caption := l.wrap("With this in `"+file.Name+"`:", l.width)
			parts = append(parts, append(caption, indented(splitLines(file.Data))...))
		}
	}
	if strings.Contains(string(t.Dialogue()), "Advance(") { // transcripts have that clock without asking
		parts = append(parts, l.wrap("After `weir --clock manual`:", l.width))
	}
	varying := strings.NewReplacer(" in [*]", "", "-[*]", "-N", "[*]", "…")
	for _, step := range t.Steps {
		for i, line := range step.Output {
			step.Output[i] = varying.Replace(line)
		}
	}
	return append(parts, indented(splitLines(t.Dialogue())))
}

func splitLines(text []byte) []string {
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// indented sets off code, which is never wrapped, so that it can be copied.
func indented(code []string) []string {
	lines := make([]string, len(code))
	for i, line := range code {
		lines[i] = strings.TrimRight(indent+escape.Text(line, "\t"), " ")
	}
	return lines
}
