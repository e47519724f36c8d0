package graph

import "context"

// Drain takes in all that the sources have now, and then what the listeners of
// those cycles write to inputs. It does not chase a source that keeps on coming.
func (g *Graph) Drain(ctx context.Context) error {
	const mostRounds = 8
	err := g.MayWait(ctx)
	for round := 0; err == nil && round < mostRounds && (round == 0 || g.due()); round++ {
		err = g.drainAndCycle(ctx)
	}
	return err
}
