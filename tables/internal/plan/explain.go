package plan

import (
	"fmt"
	"strings"

	"github.com/weir/weir/tables/internal/format/segment"
)

// Explain gives a line for each call behind n, with its inputs indented under it. For
// a file it adds what is read, if every column of n is.
func (n *Node) Explain() string {
	e := explanation{shown: map[*Node]int{}}
	e.add(n, 0, All(n.Fields), nil)
	return strings.Join(e.lines, "\n")
}

type explanation struct {
	lines []string
	shown map[*Node]int // how often
}

const (
	// mostRepeats bounds the lines for a node that many others share.
	mostRepeats = 4
	// deepestIndent keeps the text of a long chain from growing as its square.
	deepestIndent = 24
)

func (e *explanation) line(depth int, text string) {
	e.lines = append(e.lines, strings.Repeat("  ", min(depth, deepestIndent))+text)
}

// add takes pruning from the last filter of the scan that n is part of.
func (e *explanation) add(n *Node, depth int, wanted Columns, pruning *Pruning) {
	e.shown[n]++
	if e.shown[n] > mostRepeats {
		e.line(depth, title(n.Op)+", as above")
		return
	}
	e.line(depth, title(n.Op))
	if pruning == nil {
		pruning = n.Pruning
	}
	if read, isFile := n.Op.(Read); isFile {
		e.addFile(read.Layout, depth+1, wanted, pruning)
	}
	for i, needs := range n.Op.Needs(n.Inputs, wanted) {
		e.add(n.Inputs[i], depth+1, needs, pruning)
		pruning = nil
	}
}

// title is the call, with the keys that a By gave it.
func title(op Operation) string {
	var by []Formula
	switch op := op.(type) {
	case Agg:
		by = op.By
	case Rollup:
		by = op.By
	case Window:
		by = op.By
	}
	if len(by) == 0 {
		return op.Call().String()
	}
	return "By(" + Quote(Texts(by)...) + ")." + op.Call().String()
}

func (e *explanation) addFile(layout *segment.Layout, depth int, wanted Columns, pruning *Pruning) {
	if layout == nil {
		e.line(depth, "loaded whole")
		return
	}
	var names []string
	columnsInAll := 0 // a hidden one counts only if it is read
	for _, f := range layout.Fields {
		if wanted.Has(f.Name) {
			names = append(names, f.Name)
		}
		if wanted.Has(f.Name) || !f.Hidden {
			columnsInAll++
		}
	}
	columns := fmt.Sprintf("columns: %d of %d", len(names), columnsInAll)
	if len(names) > 0 {
		columns += " (" + strings.Join(names, ", ") + ")"
	}
	e.line(depth, columns)

	read := layout.Segments
	if pruning != nil {
		e.line(depth, "conditions: "+Quote(pruning.Conditions...))
		read = nil
		for _, i := range pruning.Segments {
			read = append(read, layout.Segments[i])
		}
	}
	all := count(layout.Segments)
	some := count(read)
	if all.files > 1 {
		e.line(depth, fmt.Sprintf("files: %d of %d", some.files, all.files))
	}
	if layout.GroupName != "" {
		e.line(depth, fmt.Sprintf("%s: %d of %d", layout.GroupName, some.groups, all.groups))
	}
	e.line(depth, fmt.Sprintf("rows: %d of %d", some.rows, all.rows))
}

type counts struct{ files, groups, rows int }

func count(segments []segment.Segment) (c counts) {
	for i, s := range segments {
		if i == 0 || s.File != segments[i-1].File {
			c.files++
		}
		if i == 0 || s.Group != segments[i-1].Group {
			c.groups++
		}
		c.rows += s.Rows
	}
	return c
}
