package watermark

import (
	"maps"
	"slices"
	"sync"
)

// PendingNotices holds the notices of rejects that an engine's operators are keeping back, so that
// they can be given when the run ends. Any goroutine may use it, and the zero value is ready.
type PendingNotices struct {
	mu      sync.Mutex
	notices map[*string]string // by the address of the operator's name
}

// put replaces an operator's notice, or withdraws it if text is "".
func (p *PendingNotices) put(name *string, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if text == "" {
		delete(p.notices, name)
		return
	}
	if p.notices == nil {
		p.notices = map[*string]string{}
	}
	p.notices[name] = text
}

// Take gives the notices, once.
func (p *PendingNotices) Take() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	notices := slices.Sorted(maps.Values(p.notices))
	p.notices = nil
	return notices
}
