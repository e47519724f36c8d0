package follow

import (
	"encoding/json"
	"slices"

	"github.com/weir/weir/tables/internal/state"
)

// savedFiles is the Data of a state.Position in followed files.
type savedFiles struct {
	Declared      bool           `json:",omitempty"`
	SchemaSamples []schemaSample `json:"Lessons,omitempty"` // one for each of the position's samples
	Rotating      []string       `json:",omitempty"`        // the bases of the logs that rotate
	Contents      []savedContent
	Spans         []savedSpan `json:"Legs,omitempty"`
}

// A savedContent is a cursor. It has all that was known of the content, which may go past its Start.
type savedContent struct {
	Path       string // of the file that had it last, without any extension for compression
	Known      int64
	Head, Last []byte
	Checks     [][2]int64 `json:",omitempty"` // offset and sum
	AtBase     bool       `json:",omitempty"`
	Latest     bool       `json:",omitempty"` // of its log

	// Name is its part's, or "" if it is not to be read.
	Name      string   `json:",omitempty"`
	Start     boundary `json:",omitzero"`
	Converted bool     `json:",omitempty"`
	Joins     bool     `json:",omitempty"` // its first line may finish the last of the part before it
	Unread    bool     `json:",omitempty"` // it has bytes that no span covers
}

type savedSpan struct {
	Content int `json:",omitempty"`
	To      boundary
	Rows    int64    `json:",omitempty"`
	Kind    spanKind `json:",omitempty"`
}

// Rereadable gives nil unless the input can be read again, and was opened to be.
func (s *Source) Rereadable() state.Source {
	source, canReread := s.input.(state.Source)
	if canReread && s.resumable {
		return source
	}
	return nil
}

// Position implements state.Source.
func (f *files) Position(row int64) (state.Position, error) {
	order := f.readOrder
	order.mu.Lock()
	defer order.mu.Unlock()
	spans := order.from(row)
	saved := savedFiles{Declared: order.declared, SchemaSamples: order.schemaSamples}
	f.tail.save(&saved, spans)
	data, err := json.Marshal(saved)
	p := state.Position{Data: data}
	if len(spans) > 0 {
		p.Skip = row - spans[0].firstRow
	}
	for _, s := range order.schemaSamples {
		p.Samples = append(p.Samples, s.text)
	}
	return p, err
}

// NotedBytes implements state.Source.
func (f *files) NotedBytes() int {
	const spanBytes = 64
	order := f.readOrder
	order.mu.Lock()
	defer order.mu.Unlock()
	return len(order.spans) * spanBytes
}

// Release implements state.Source.
func (f *files) Release(row int64) {
	order := f.readOrder
	order.mu.Lock()
	defer order.mu.Unlock()
	order.spans = slices.Clone(order.from(row))
}

// save adds the spans to saved, with every cursor that a restart must know. It needs the
// readOrder's lock, for the parts.
func (t *tail) save(saved *savedFiles, spans []span) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for base, l := range t.logs {
		if l.rotates {
			saved.Rotating = append(saved.Rotating, base)
		}
	}
	slices.Sort(saved.Rotating)

	cursors := slices.Concat(t.cursors, t.closed)
	starts := map[*cursor]boundary{}
	var forgotten []*cursor
	for _, s := range spans {
		c := s.part.cursor
		if _, known := starts[c]; known {
			continue
		}
		starts[c] = s.from
		if !slices.Contains(cursors, c) {
			forgotten = append(forgotten, c)
		}
	}
	numbers := map[*cursor]int{}
	for _, c := range slices.Concat(forgotten, cursors) {
		start, hasSpans := starts[c]
		if c.lost() && !hasSpans && t.settled(c.name) {
			continue
		}
		content := t.saveContent(c)
		if hasSpans {
			content.Name = c.part.name
			content.Start = start
		}
		numbers[c] = len(saved.Contents)
		saved.Contents = append(saved.Contents, content)
	}
	for _, s := range spans {
		saved.Spans = append(saved.Spans, savedSpan{Content: numbers[s.part.cursor], To: s.to, Rows: s.rows, Kind: s.kind})
	}
}

func (t *tail) saveContent(c *cursor) savedContent {
	saved := savedContent{Path: c.name.Unpacked, Known: c.offset, Head: c.head, Last: c.last, AtBase: c.atBase}
	for _, check := range c.checks {
		saved.Checks = append(saved.Checks, [2]int64{check.offset, int64(check.sum)})
	}
	if l := t.logs[c.name.Base]; l != nil {
		saved.Latest = l.latest == c
	}
	if c.part == nil {
		return saved
	}
	saved.Start = c.part.reached
	saved.Converted = c.part.converted
	saved.Joins = c.joins
	if c.reads() {
		saved.Name = c.part.name
		hasUndecoded := !saved.Converted && c.offset > saved.Start.Offset
		saved.Unread = c.size > c.offset || hasUndecoded
	}
	return saved
}

// HasFiles reports whether the input is files, which another run would find again.
func (s *Source) HasFiles() bool {
	_, isFiles := s.input.(*files)
	return isFiles
}
