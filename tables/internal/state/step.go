package state

import (
	"context"
	"time"
)

// A Need is what a step must be given again, to go on from some moment.
type Need uint8

const (
	// Later is the rows that its first input gave after that, and all that any other holds.
	Later Need = iota
	// LaterOfEach is the rows that each input gave after that.
	LaterOfEach
	// Open is its input's rows from the oldest that its Keeper then needed.
	Open
	// All is all that its inputs held.
	All
)

// A Step is one call of a live query, or a static table that such a call takes.
// Its exported fields do not change once a sink or another step has it.
type Step struct {
	// Key is the same in every run that has the same calls and values. Steps that share one give the same rows.
	Key    string
	Call   string // for errors
	Inputs []*Step
	// Values are the keys of the call, and of what its formulas have captured.
	Values []string
	// KeepsRows is set if it gives one row for each that comes.
	KeepsRows bool
	Need      Need
	// Grows is set if the step's table stands for every row that it has given.
	Grows bool

	// Varies is set if some cells would differ in another run.
	Varies bool
	// Chance is set if the rows or their order would.
	Chance bool
	// Timed is set if the clock has a say in rows that a Keeper gave, here or in an input.
	Timed bool
	// Refusal is set if no sink may take what comes from the step, and says why.
	Refusal error

	// Rows counts those that it has given in this run. It is nil unless they keep their positions, or it is a source.
	Rows   func() int64
	Keeper Keeper // set for Open, and for a source, whose input is its own rows
	Source Source
	// Journal is set for a source, and for closed windows.
	Journal Journal
	// Digest, which only a static table has, sums up its cells.
	Digest func(context.Context) (string, error)

	// These are guarded by the Run's lock.
	released   int64     // the input row before which Journal has nothing
	tooLargeAt time.Time // when Journal was first too large to keep for no sink
}

// Settle gives a step its key, and what follows from its inputs, once it has all its values.
func (s *Step) Settle() {
	keys := s.Values
	for _, in := range s.Inputs {
		keys = append(keys, in.Key)
		s.Varies = s.Varies || in.Varies
		s.Timed = s.Timed || in.Timed
		s.Chance = s.Chance || in.Timed && s.Need == All
	}
	s.Chance = s.Chance || s.Varies && !s.KeepsRows
	s.Key = Key(keys)
	s.Values = nil
}

func (s *Step) isStatic() bool { return s.Digest != nil }

// lineage gives s and the steps behind it, each once, and each after its inputs.
func (s *Step) lineage() (steps []*Step) {
	seen := map[*Step]bool{}
	var visit func(*Step)
	visit = func(s *Step) {
		if seen[s] {
			return
		}
		seen[s] = true
		for _, in := range s.Inputs {
			visit(in)
		}
		steps = append(steps, s)
	}
	visit(s)
	return steps
}
