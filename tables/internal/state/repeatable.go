package state

import (
	"fmt"
	"slices"
)

// checkAllRepeatable is checkRepeatable for each of the sinks that is a file.
func checkAllRepeatable(sinks []*Sink) error {
	reread := rereadBy(sinks)
	for _, s := range sinks {
		if s.target.Path == "" {
			continue
		}
		if err := checkRepeatable(s.steps, reread); err != nil {
			return err
		}
	}
	return nil
}

// checkRepeatable refuses the steps of a file if a restart would have to skip, by their
// number, rows that depend on chance. Others is rereadBy of all the sinks.
func checkRepeatable(steps []*Step, others map[string]*Step) error {
	own := map[string]*Step{}
	noteReread(own, steps)
	for _, s := range steps {
		if !s.Chance {
			continue
		}
		if own[s.Key] != nil || s.rereadsAny() {
			return fmt.Errorf("the rows of %s depend on the clock or on chance, so a restart could not repeat them in a file; "+
				"append them to a broker or a webhook, or run without a state folder", s.Call)
		}
		if by := s.rereadFor(others); by != nil {
			return fmt.Errorf("the rows of %s depend on the clock or on chance, and a restart would read them again for %s; "+
				"give each of the two a Follow of its own", s.Call, by.Call)
		}
	}
	return nil
}

// rereads reports whether the step needs old rows of an input.
func (s *Step) rereads(input int) bool {
	if s.Inputs[input].isStatic() {
		return false
	}
	if s.Need == Later {
		return input > 0
	}
	return s.Need == Open || s.Need == All
}

func (s *Step) rereadsAny() bool {
	for i := range s.Inputs {
		if s.rereads(i) {
			return true
		}
	}
	return false
}

// noteReread adds, by key, each step that must give old rows again, and the step that needs them.
func noteReread(reread map[string]*Step, steps []*Step) {
	for _, s := range steps {
		for i, in := range s.Inputs {
			if !s.rereads(i) {
				continue
			}
			for _, behind := range in.lineage() {
				reread[behind.Key] = s
			}
		}
	}
}

// rereadBy gives what noteReread finds in all the sinks.
func rereadBy(sinks []*Sink) map[string]*Step {
	reread := map[string]*Step{}
	for _, sink := range sinks {
		noteReread(reread, sink.steps)
	}
	return reread
}

// rereadFor gives the step for which s would be given rows that it has had, or nil.
func (s *Step) rereadFor(reread map[string]*Step) *Step {
	if s.Keeper != nil {
		return reread[s.Key]
	}
	for _, in := range s.Inputs {
		if by := in.rereadFor(reread); by != nil {
			return by
		}
	}
	return nil
}

func hasChance(steps []*Step) bool {
	return slices.ContainsFunc(steps, func(s *Step) bool { return s.Chance })
}
