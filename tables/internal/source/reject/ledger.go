package reject

import (
	"maps"
	"sync"
)

// A Ledger is the rejects of one source. It is safe for concurrent use.
type Ledger struct {
	mu       sync.Mutex
	kept     []Reject // only ever appended to, so From can share it
	bytes    int      // that Add has kept
	count    int      // kept or not
	byFile   map[string]int
	watchers map[*func()]struct{}

	// The source warns of its first rejects as they come. These are the later ones, until taken.
	untold      int
	firstUntold Reject
}

// NewLedger gives a ledger that keeps all of these.
func NewLedger(rejects []Reject) *Ledger {
	l := &Ledger{kept: rejects, byFile: map[string]int{}, watchers: map[*func()]struct{}{}}
	l.tally(rejects)
	return l
}

// Fill gives an empty ledger all the rejects of a file, once they are known.
func (l *Ledger) Fill(rejects []Reject) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = rejects
	l.tally(rejects)
}

func (l *Ledger) tally(rejects []Reject) {
	l.count += Count(rejects)
	for _, r := range rejects {
		l.byFile[r.File] += 1 + r.More
	}
}

// Add notes more rejects, and reports whether it had the room to keep them all.
func (l *Ledger) Add(rejects []Reject) (keptAll bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count > 0 && len(rejects) > 0 {
		if l.untold == 0 {
			l.firstUntold = rejects[0]
		}
		l.untold += len(rejects)
	}
	l.tally(rejects)
	for wake := range l.watchers {
		(*wake)()
	}
	for _, r := range rejects {
		if l.bytes >= mostBytes {
			return false
		}
		l.kept = append(l.kept, r)
		l.bytes += r.bytes()
	}
	return true
}

// Count gives the number of rejects, kept or not. A nil Ledger has none.
func (l *Ledger) Count() int {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count
}

// HasUntold reports whether TakeUntold would give any.
func (l *Ledger) HasUntold() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.untold > 0
}

// TakeUntold counts the rejects since the first Add or the latest call, and gives the first of them.
func (l *Ledger) TakeUntold() (first Reject, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	count = l.untold
	l.untold = 0
	return l.firstUntold, count
}

// ByFile gives the number of rejects, kept or not, in each file that has any.
func (l *Ledger) ByFile() map[string]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.byFile)
}

// Files gives the length of ByFile.
func (l *Ledger) Files() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.byFile)
}

// ForgetFile leaves a file that is gone out of ByFile.
func (l *Ledger) ForgetFile(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byFile, name)
}

// From gives the kept rejects after the first n. Nobody may write them.
func (l *Ledger) From(n int) []Reject {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.kept[n:]
}

// Watch calls wake at each Add until stop is called. Wake is called under the ledger's lock.
func (l *Ledger) Watch(wake func()) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers[&wake] = struct{}{}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.watchers, &wake)
	}
}
