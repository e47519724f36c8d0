package graph

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
)

// Footprint estimates what n holds and, if it is live, what every table behind it does to
// keep it up to date: their columns, their trees and their operators' state. No cycle may be running.
func (n *Node) Footprint() (resident, disk int64) {
	n.graph.mu.Lock()
	nodes := n.needs()
	var states []Operator
	for _, in := range nodes {
		if in.op != nil && in.source == nil { // a source's own goroutines write its state
			states = append(states, in.op)
		}
	}
	n.graph.mu.Unlock()
	var ledger column.Ledger
	var fields []column.Field
	for _, in := range nodes {
		fields = append(fields, in.Table().Fields...)
		resident += in.treeBytes()
	}
	resident += ledger.Add(fields)
	resident += ledger.AddState(states, isState)
	return resident, ledger.Disk()
}

// isState reports whether a struct is part of what an operator keeps, rather than of the
// engine, another table or compiled code.
func isState(t reflect.Type) bool {
	internal := path.Dir(reflect.TypeFor[Node]().PkgPath()) + "/"
	module := path.Dir(path.Dir(path.Dir(internal)))
	name, isInternal := strings.CutPrefix(t.PkgPath(), internal)
	switch {
	case name == "graph":
		return t != reflect.TypeFor[Table]() && t != reflect.TypeFor[Step]() && t != reflect.TypeFor[Node]()
	case isInternal:
		return strings.HasPrefix(name, "op/") || slices.Contains([]string{"compute/keys", "compute/order", "graph/watermark"}, name)
	}
	return !strings.HasPrefix(t.PkgPath(), module) // a library's tree or sketch
}
