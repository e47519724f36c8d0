package follow

import (
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
)

// The types of a first load come from all its rows, though only a sample is held at once.
// The rest is checked as it is decoded. A record that would have changed a type, had it
// been in the sample, is a witness. Once there is one, the pass only looks for more, and
// the next pass takes its types from the sample and the witnesses together.

// An evidence is what the passes of a first load have found that their samples did not show.
// It is nil for a source whose types come from a sample alone.
type evidence struct {
	witnesses map[string][]byte // by the name of a text
	known     map[string]bool   // each witness, after its text's name and a line end
	texts     map[string]bool   // the columns that one log has as text, and another not
	active    *verifier         // a first load reads one text after another, so only the latest needs its head
	// stale is set once this pass has found something, so that its rows are of no use.
	stale bool
	// final is set for a pass that looks for nothing.
	final bool
}

func newEvidence() *evidence {
	return &evidence{witnesses: map[string][]byte{}, known: map[string]bool{}, texts: map[string]bool{}}
}

// isStale reports whether this pass's rows will be thrown away.
func (e *evidence) isStale() bool { return e != nil && e.stale }

// isSought reports whether this pass checks types.
func (e *evidence) isSought() bool { return e != nil && !e.final }

// isText reports whether a column must be text, because one log has it so.
func (e *evidence) isText(name string) bool { return e != nil && e.texts[name] }

// beginPass prepares for another reading of the first load.
func (e *evidence) beginPass(final bool) {
	e.endVerifier()
	e.stale = false
	e.final = final
}

// noteTypes finds the fields that are text where the schema, which they are to join, has another type.
func (e *evidence) noteTypes(fields []column.Field, s *schema) {
	for _, f := range fields {
		i, known := s.byName[f.Name]
		if !known || !isText(f) || f.Hidden || e.texts[f.Name] {
			continue
		}
		if own := s.fields[i]; !own.Hidden && own.Type != column.String {
			e.texts[f.Name] = true
			e.stale = true
		}
	}
}

// endVerifier frees the sample of the active verifier, which then checks no more.
func (e *evidence) endVerifier() {
	if e.active != nil {
		e.active.head = nil
	}
	e.active = nil
}

// forget ends the checking of types, and frees what that held.
func (e *evidence) forget() {
	if e != nil {
		e.endVerifier()
		*e = evidence{final: true}
	}
}

// withWitnesses gives the whole records of a sample and then its text's witnesses, or nil if there are none.
func (e *evidence) withWitnesses(name string, sample []byte, stream codec.Stream) []byte {
	if e == nil || len(e.witnesses[name]) == 0 {
		return nil
	}
	return slices.Concat(sample[:stream.Whole(sample)], e.witnesses[name])
}
