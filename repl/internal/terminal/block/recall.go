package block

import (
	"slices"
	"strings"
)

// A Recall walks through the entries of a history that start with a prefix.
// The prefix is what was before the cursor when the walk began, and an edit ends the walk.
type Recall struct {
	entries []string // oldest first
	index   int      // of the entry shown, or len(entries) for the draft
	draft   Block
}

// NewRecall starts after the last of entries.
func NewRecall(entries []string) *Recall { return &Recall{entries: entries, index: len(entries)} }

// Older gives the entry before b, or b if there is none.
func (r *Recall) Older(b Block) Block {
	if !r.shows(b) {
		r.index = len(r.entries)
		r.draft = b
	}
	for i := r.index - 1; i >= 0; i-- {
		if r.offers(i, b) {
			r.index = i
			return AtEnd(r.entries[i])
		}
	}
	return b
}

// Newer gives the entry after b, and at last what was being typed.
func (r *Recall) Newer(b Block) Block {
	if !r.shows(b) {
		return b
	}
	for r.index++; r.index < len(r.entries); r.index++ {
		if r.offers(r.index, b) {
			return AtEnd(r.entries[r.index])
		}
	}
	return r.draft
}

// Found makes the walk go on, with no prefix, from an entry that a search has found.
func (r *Recall) Found(b Block) {
	for i, entry := range slices.Backward(r.entries) {
		if entry == b.Text {
			r.index = i
			r.draft = Block{}
			return
		}
	}
}

func (r *Recall) shows(b Block) bool { return r.index < len(r.entries) && r.entries[r.index] == b.Text }

func (r *Recall) offers(i int, shown Block) bool {
	return r.entries[i] != shown.Text && strings.HasPrefix(r.entries[i], r.draft.Text[:r.draft.Cursor])
}
