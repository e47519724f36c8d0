package logs

import (
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/logline"
)

// traits say what a column's cells have been.
type traits uint8

const (
	// Below these bits there is one for each infer.Class.
	present traits = 1 << (iota + infer.Guessed + 1) // some row has it, if only as a null
	shown                                            // it is not one of the hidden columns
)

func traitOf(class infer.Class) traits { return 1 << class }

// class gives the way to type cells of these classes together.
func (t traits) class() infer.Class {
	classes := t & (present - 1)
	for class := range infer.Guessed {
		if classes == traitOf(class) {
			return class
		}
	}
	if classes&traitOf(infer.Text) != 0 {
		return infer.Text
	}
	return infer.Guessed
}

func (t traits) isHidden() bool { return t&(present|shown) == present }

func classOf(kind logline.Kind) infer.Class {
	switch kind {
	case logline.Int:
		return infer.Numbers
	case logline.Time:
		return infer.Strings
	case logline.Guess:
		return infer.Guessed
	case logline.Text:
	}
	return infer.Text
}

// A columnInfo is a column that a log has or may have, whatever its lines hold.
type columnInfo struct {
	name   string
	traits traits
}

// fixedColumns gives the columns that come before any key's.
func (s *scheme) fixedColumns() (all []columnInfo) {
	add := func(name string, t traits) {
		if !slices.ContainsFunc(all, func(h columnInfo) bool { return h.name == name }) {
			all = append(all, columnInfo{name, t})
		}
	}
	text := traitOf(infer.Text) | present | shown
	if s.wrapper != unwrapped {
		add(timeName, traitOf(infer.Strings)|present|shown)
	}
	for _, name := range s.wrapper.labels() {
		add(name, text)
	}
	for _, layout := range s.layouts() {
		for i, c := range layout.Columns {
			t := traitOf(classOf(c.Kind))
			if c.Kind == logline.Time && s.timeDoubt != "" {
				t = traitOf(infer.Text) // or infer would choose an order for 26/03/14
			}
			if !c.Optional || i == layout.Level {
				t |= present | shown
			}
			add(c.Name, t)
		}
	}
	if s.hasMessages() {
		add(levelName, text)
		add(msgName, text)
	}
	if s.wrapper == docker {
		add(logName, text&^shown)
	}
	return all
}

// A catalog gathers the traits of a file's columns, in any order. It is safe for concurrent use.
type catalog struct {
	mu     sync.Mutex
	traits map[string]traits
}

func newCatalog(fixed []columnInfo) *catalog {
	c := &catalog{traits: map[string]traits{}}
	for _, h := range fixed {
		c.note(h.name, h.traits)
	}
	return c
}

func (c *catalog) note(name string, t traits) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.traits[name] |= t
}

func (c *catalog) of(name string) traits {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.traits[name]
}

func (c *catalog) class(name string) infer.Class { return c.of(name).class() }

// arrange marks the fields that are hidden, and gives the places of those to keep,
// with the hidden ones last. What Types declares is kept.
func (c *catalog) arrange(fields []column.Field, typing infer.Options) []int {
	for i, f := range fields {
		fields[i].Hidden = c.of(f.Name).isHidden()
	}
	isAbsent := func(i int) bool { return c.of(fields[i].Name)&present == 0 && !typing.Declares(fields[i].Name) }
	return slices.DeleteFunc(hiddenLast(fields), isAbsent)
}

// hiddenLast gives the places of the ordinary fields, and then of the hidden ones.
func hiddenLast(fields []column.Field) []int {
	var ordinary, hidden []int
	for i, f := range fields {
		if f.Hidden {
			hidden = append(hidden, i)
		} else {
			ordinary = append(ordinary, i)
		}
	}
	return append(ordinary, hidden...)
}

func pick(fields []column.Field, places []int) []column.Field {
	picked := make([]column.Field, len(places))
	for i, place := range places {
		picked[i] = fields[place]
	}
	return picked
}
