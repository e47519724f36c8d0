package follow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/state"
)

// A journal says which of a broker's messages gave which rows, for as long as a
// restart may need them. Messages are noted before their rows are queued.
//
// mu guards everything, since a checkpoint asks for a position while the reader goes on.
type journal struct {
	mu      sync.Mutex
	entries []entry
	sealed  int   // the first entries, which each stand for many batches
	endRow  int64 // after the last entry
	// pending are the last run's messages that are still to come again. Their rows end at pendingEnd.
	pending    []broker.Run
	pendingEnd int64
	place      broker.Place // after the entries and the pending runs
	// samples are the text from which the columns came, and each that brought another.
	samples []*state.Blob
}

// An entry is messages that a restart reads all or none of.
type entry struct {
	runs     []broker.Run
	stored   *state.Blob // has the runs instead, if they are many, so that no checkpoint repeats them
	firstRow int64
	rows     int64
	lost     bool // the broker has since given their numbers to other messages
}

// from gives e without the messages of the rows before one, so that the broker need not
// keep those. It leaves in any whose numbers it cannot tell.
func (e entry) from(row int64) entry {
	var messages int64
	for _, run := range e.runs {
		messages += run.Count
	}
	if messages != e.rows { // some were rejected
		return e
	}
	e.runs = slices.Clone(e.runs)
	for e.firstRow < row {
		run := &e.runs[0]
		n := min(row-e.firstRow, run.Count)
		switch {
		case n == run.Count:
			e.runs = e.runs[1:]
		case run.Count == run.Last-run.First+1: // it has no gaps
			run.First += n
			run.Count -= n
		default:
			return e
		}
		e.firstRow += n
		e.rows -= n
	}
	return e
}

// savedTopic is the Data of a state.Position in a topic.
type savedTopic struct {
	Place broker.Place
	// Samples counts those of the position's that show columns. The rest hold runs.
	Samples int
	Parts   []savedRuns `json:",omitempty"`
	Rows    int64       `json:",omitempty"` // that the runs gave
	Lost    bool        `json:",omitempty"`
}

// savedRuns are given in place, or else by the number of a sample.
type savedRuns struct {
	Runs   []broker.Run `json:",omitempty"`
	Sample int          `json:",omitempty"`
}

// restoreJournal gives the journal of a run that starts at a saved position.
func restoreJournal(p *state.Position) (*journal, error) {
	var saved savedTopic
	if err := json.Unmarshal(p.Data, &saved); err != nil {
		return nil, fmt.Errorf("the state folder is damaged: %w", err)
	}
	if saved.Lost {
		return nil, broker.CannotResume("messages that the last run had not finished with have gone: the broker lost them, or their topic or stream was made anew")
	}
	j := &journal{
		endRow:     -p.Skip,
		pendingEnd: saved.Rows - p.Skip,
		place:      saved.Place,
		samples:    slices.Clone(p.Samples[:saved.Samples]),
	}
	for _, part := range saved.Parts {
		if part.Runs == nil {
			if err := json.Unmarshal(p.Samples[part.Sample].Bytes(), &part.Runs); err != nil {
				return nil, fmt.Errorf("the state folder is damaged: %w", err)
			}
		}
		j.pending = append(j.pending, part.Runs...)
	}
	return j, nil
}

func (j *journal) addSample(text *state.Blob) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.samples = append(j.samples, text)
}

// note takes the next messages, and the number of rows that they give. A nil journal notes nothing.
func (j *journal) note(m *messages, rows int) error {
	if j == nil || m.reached == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	replaying := len(j.pending) > 0
	if replaying {
		j.passPending(m.runs)
	} else if len(j.entries) > 0 && j.wentBack(m) {
		j.entries[len(j.entries)-1].lost = true
	}
	j.place = *m.reached
	if len(m.runs) > 0 {
		j.entries = append(j.entries, entry{runs: m.runs, firstRow: j.endRow, rows: int64(rows)})
		j.endRow += int64(rows)
	}
	replayHasEnded := replaying && len(j.pending) == 0
	if replayHasEnded && j.endRow != j.pendingEnd {
		return broker.CannotResume("the messages that were read again give other rows than in the last run")
	}
	return j.seal()
}

// passPending drops from pending the runs that have come again, which may be cut or joined otherwise.
func (j *journal) passPending(runs []broker.Run) {
	for _, run := range runs {
		for len(j.pending) > 0 && run.Count >= j.pending[0].Count {
			run.Count -= j.pending[0].Count
			j.pending = j.pending[1:]
		}
		if run.Count > 0 {
			j.pending[0].Count -= run.Count
			j.pending[0].First = run.Last + 1
		}
	}
}

// wentBack reports whether the broker has moved a log back to numbers that it had used before.
func (j *journal) wentBack(m *messages) bool {
	for log, next := range j.place.Next {
		if m.reached.Next[log] < next {
			return true
		}
	}
	return slices.ContainsFunc(m.runs, func(run broker.Run) bool { return run.First < j.place.Next[run.Log] })
}

// sealedBatches is how many entries are made one, once twice as many are unsealed.
const sealedBatches = 512

// seal merges the oldest unsealed entries into one, if there are many. That keeps a
// checkpoint small, however many rows are still needed.
func (j *journal) seal() error {
	const mostInPlace = 4
	if len(j.entries)-j.sealed < 2*sealedBatches {
		return nil
	}
	oldest := j.entries[j.sealed : j.sealed+sealedBatches]
	joined := entry{firstRow: oldest[0].firstRow}
	for _, e := range oldest {
		for _, run := range e.runs {
			joined.runs = broker.AppendRun(joined.runs, run)
		}
		joined.rows += e.rows
		joined.lost = joined.lost || e.lost
	}
	if len(joined.runs) > mostInPlace {
		data, err := json.Marshal(joined.runs)
		if err != nil {
			return err
		}
		joined.runs = nil
		joined.stored = state.NewBlob(data)
	}
	j.entries = slices.Replace(j.entries, j.sealed, j.sealed+sealedBatches, joined)
	j.sealed++
	return nil
}

// before counts the entries that a restart at a row can do without.
func (j *journal) before(row int64) (n int) {
	for n < len(j.entries) && j.entries[n].firstRow+j.entries[n].rows <= row {
		n++
	}
	return n
}

// Position implements state.Source.
func (j *journal) Position(row int64) (state.Position, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.place.Next == nil {
		return state.Position{}, errors.New("internal error: the broker has not said where its messages start")
	}
	entries := slices.Clone(j.entries[j.before(row):])
	start := j.endRow
	end := j.endRow
	if len(entries) > 0 {
		entries[0] = entries[0].from(row)
		start = entries[0].firstRow
	}
	p := state.Position{Samples: slices.Clone(j.samples), Skip: row - start}
	saved := savedTopic{Place: j.place, Samples: len(j.samples)}
	for _, e := range entries {
		saved.Lost = saved.Lost || e.lost
		saved.addRuns(e.runs)
		if e.stored != nil {
			saved.Parts = append(saved.Parts, savedRuns{Sample: len(p.Samples)})
			p.Samples = append(p.Samples, e.stored)
		}
	}
	if len(j.pending) > 0 {
		saved.addRuns(j.pending)
		end = j.pendingEnd
	}
	saved.Rows = end - start
	var err error
	p.Data, err = json.Marshal(saved)
	return p, err
}

// addRuns appends runs that are given in place.
func (s *savedTopic) addRuns(runs []broker.Run) {
	for _, run := range runs {
		if len(s.Parts) == 0 || s.Parts[len(s.Parts)-1].Runs == nil {
			s.Parts = append(s.Parts, savedRuns{})
		}
		last := &s.Parts[len(s.Parts)-1]
		last.Runs = broker.AppendRun(last.Runs, run)
	}
}

// NotedBytes implements state.Source.
func (j *journal) NotedBytes() (n int) {
	const entryBytes, runBytes = 56, 40
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range j.entries {
		n += entryBytes + len(e.runs)*runBytes
		if e.stored != nil {
			n += len(e.stored.Bytes())
		}
	}
	return n
}

// Release implements state.Source.
func (j *journal) Release(row int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	n := j.before(row)
	j.entries = slices.Delete(j.entries, 0, n)
	j.sealed = max(j.sealed-n, 0)
}
