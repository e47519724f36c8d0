package graph

import "github.com/weir/weir/tables/internal/cell/column"

// newHistory gives history at most a quarter of the limit on memory, unless it has a limit of its own.
func newHistory(config Config) *column.History {
	limits := config.History
	if limits.ResidentBytes == 0 && config.MaxMemory > 0 {
		limits.ResidentBytes = min(column.DefaultResidentBytes, max(config.MaxMemory/4, 1))
	}
	return column.NewHistory(limits)
}

// NewHolding is for a source that stores rows before its node exists. The node takes the
// Holding over from the Recycler that has it.
func (g *Graph) NewHolding() *column.Holding { return g.history.NewHolding() }

// segment puts the stores and indexes of an append-only node in one Holding. It gives nil for any other node.
func (g *Graph) segment(spec Spec) *column.Holding {
	if spec.Shape != AppendOnly {
		return nil
	}
	holding := g.NewHolding()
	for _, r := range spec.Recyclers {
		if early, ok := r.(interface{ Holding() *column.Holding }); ok && early.Holding() != nil {
			holding = early.Holding()
		}
	}
	for _, r := range spec.Recyclers {
		if segmenter, ok := r.(column.Segmenter); ok {
			segmenter.Segment(holding)
		}
	}
	return holding
}

// stepChecked runs an operator's step, and also fails it if a write to its segments has failed.
// Nobody can read a failed table, so its segments are then freed for the others.
func (n *Node) stepChecked(op Operator, s *Step) error {
	err := op.Step(s)
	if refusal := n.holding.Err(); refusal != nil {
		n.holding.Free(func(int) bool { return true })
		return refusal
	}
	return err
}
