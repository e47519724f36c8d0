package follow

import "fmt"

// A lossCause is how a cursor lost its file.
type lossCause int

const (
	notLost lossCause = iota
	byTruncation
	byRemoval   // of a file that was not open
	byUnlinking // of a file that is still open
)

// reportLosses gives a notice wherever a scan shows that lines may be gone.
func (p *placing) reportLosses() {
	renewed := map[string]bool{} // the bases of the logs that have new content
	missed := map[string]bool{}  // those whose new content was rotated before it was seen
	for _, c := range p.added {
		renewed[c.name.Base] = true
		missed[c.name.Base] = missed[c.name.Base] || !c.name.IsBase()
	}
	for _, c := range p.cursors {
		if !c.reads() || !c.lost() || c.copied || !p.settled(c.name) {
			continue
		}
		base := c.name.Base
		wasAtBase := c.atBase || c.file != nil && c.name.IsBase()
		isLatest := p.logs[base] != nil && p.logs[base].latest == c
		justRotated := wasAtBase && p.rotated[base] && isLatest
		how := p.lostBy[c]
		endWasUnseen := p.overdue || how == byRemoval
		mayHaveGap := missed[base] || renewed[base] && endWasUnseen
		switch {
		case how == byTruncation:
			c.loss = "the file was truncated, and is read again from its start; lines written just before that may be lost"
		case how == byRemoval && c.size > c.offset:
			c.loss = fmt.Sprintf("the file was removed when only %d bytes of it had been read, so the lines after those are lost", c.offset)
		case justRotated && mayHaveGap:
			c.loss = "the file was rotated out of reach between two looks, so lines that were written meanwhile may be lost"
		}
		mayBeRewritten := how == byTruncation && c.distinctive() && c.size <= c.offset
		isCertain := how != notLost && !mayBeRewritten
		if isCertain || c.file != nil {
			p.reportLoss(c)
		}
	}
}

// reportLoss gives the notice that c has kept back, if any.
func (t *tail) reportLoss(c *cursor) {
	if c.loss != "" {
		t.notice(c.part.name + ": " + c.loss)
	}
	c.loss = ""
}
