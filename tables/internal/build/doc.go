// Package build turns a plan into nodes of the graph: it resolves names, compiles
// formulas, and picks and chains operators. Over a large file it scans, by building
// the same operators over one batch after another. Start at Engine.Apply.
//
// An Op is one call, and has a method for each operation. A Table is what a call gives,
// and a Reader reads its cells. A scan is made of a pipeline and its links.
//
// Invariants:
//   - A call begins on the caller's goroutine, which may have a script's turn. Names are
//     looked up and formulas are compiled then.
//   - Whatever can wait runs inside Engine.Wait, which gives up the turn. A cycle may need
//     the turn while it holds the gate, so nothing waits for the gate while it has the turn.
//   - User code is called through Engine.within, so that the calls it makes find their context.
package build
