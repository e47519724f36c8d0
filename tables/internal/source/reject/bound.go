package reject

import "sync"

// mostBytes bounds what a source's rejects hold, so that any number of them
// takes constant memory. Later ones are only counted.
const mostBytes = 8 << 20

// Bytes gives what a reject whose text and reason have these lengths is taken to hold.
func Bytes(text, reason int) int {
	const overhead = 64
	return overhead + text + reason
}

func (r Reject) bytes() int { return Bytes(len(r.Text), len(r.Reason)) }

// Count gives the number of rejects, with those that are only counted.
func Count(rejects []Reject) int {
	n := len(rejects)
	for _, r := range rejects {
		n += r.More
	}
	return n
}

// Trim keeps as many of the first rejects as a source may, and then the first of each file.
func Trim(rejects []Reject) []Reject { return trim(rejects, mostBytes) }

func trim(rejects []Reject, room int) (kept []Reject) {
	for _, r := range rejects {
		startsFile := len(kept) == 0 || kept[len(kept)-1].File != r.File
		if room > 0 || startsFile {
			kept = append(kept, r)
			room -= r.bytes()
		} else {
			kept[len(kept)-1].More += 1 + r.More
		}
	}
	return kept
}

// A Budget is shared by the numbered parts of a source, whose rejects are found in
// roughly that order. The zero value is unspent. It is safe for concurrent use.
type Budget struct {
	mu       sync.Mutex
	admitted map[int]int // bytes, by part
	total    int
	last     int // the latest part that has been admitted
}

// Admit reports whether a part's rejects, which hold so many bytes, are worth keeping. If
// not, Trim would keep only their first. They replace any that the part had.
func (b *Budget) Admit(part, bytes int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.total >= mostBytes && part > b.last {
		return false
	}
	if b.admitted == nil {
		b.admitted = map[int]int{}
	}
	b.total += bytes - b.admitted[part]
	b.admitted[part] = bytes
	b.last = max(b.last, part)
	return true
}

// Trim gives those of one part's rejects that the budget admits.
func (b *Budget) Trim(part int, rejects []Reject) []Reject {
	rejects = Trim(rejects)
	bytes := 0
	for _, r := range rejects {
		bytes += r.bytes()
	}
	if b.Admit(part, bytes) {
		return rejects
	}
	return trim(rejects, 0)
}
