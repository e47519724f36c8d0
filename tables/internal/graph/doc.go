// Package graph keeps tables up to date. It holds each table's rows, runs
// operators in cycles, and lets readers in between two cycles.
//
// To write an operator, start at Spec and Step. To follow an update, start at
// Graph.runCycle. Graph.Add makes a node, and Node.Read reads one.
//
// Invariants:
//   - Graph.cycleLock is held for a whole cycle, its listeners included, so cycles never overlap.
//   - The gate admits either one cycle or any number of readers. A cycle leaves it before
//     its listeners run. A live table's rows and cells change only in a cycle, or in its first step.
//   - Graph.mu guards the links between nodes, their status, and the cycle's queue. It is
//     never held while an operator or a listener runs.
//   - These are taken in that order: cycleLock, the gate, mu.
//   - A node is higher than all that it reads. A cycle steps it at most once, after those.
//   - Only a node's own step writes its rows and its change. Higher nodes read them later in the cycle.
//   - The slots of removed rows are freed when the cycle is published, and not before.
package graph
