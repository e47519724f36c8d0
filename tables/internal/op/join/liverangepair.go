package join

import "github.com/weir/weir/tables/internal/cell/column"

// A rangePairing is a step of Inner or Outer with inequalities. Like pair, it visits each pair once.
type rangePairing struct {
	*liveStep
	unmatched []int32 // left rows that stay, and have lost all their old matches
	// The result rows to come, whose keys are made only once it is known that they have room.
	newLefts, newRights []int32
	checked             int // how many of them there were at the last look at the limits
}

func (r *liveStep) pairRanges() error {
	p := &rangePairing{liveStep: r}
	return inTurn(r.skipUnaffecting, p.dropLefts, p.dropRights, p.addRights, p.addLefts, p.insertPairs)
}

func (p *rangePairing) dropLefts() error {
	x := p.ranges
	err := p.each(p.leftRemoved, func(i int, left int32, t *trees) error {
		key := p.leftRemoved.Key(i)
		if p.Kind == Outer && x.matches[left] == 0 {
			p.remove(unmatchedKey(key))
		}
		for _, right := range x.rights(t.right, left) {
			p.remove(pairKey(key, p.rights.key(right)))
		}
		x.left.leave(&t.left, left)
		return nil
	})
	p.recordLefts()
	return err
}

func (p *rangePairing) dropRights() error {
	x := p.ranges
	err := p.each(p.rightRemoved, func(i int, right int32, t *trees) error {
		key := p.rightRemoved.Key(i)
		for _, left := range x.lefts(t.left, right) {
			p.remove(pairKey(p.lefts.key(left), key))
			x.matches[left]--
			if p.Kind == Outer && x.matches[left] == 0 {
				p.unmatched = append(p.unmatched, left)
			}
		}
		x.right.leave(&t.right, right)
		p.aliases.retire(p.rights.links[right].alias)
		return nil
	})
	p.recordRights()
	return err
}

func (p *rangePairing) addRights() error {
	x := p.ranges
	err := p.each(p.rightAdded, func(_ int, right int32, t *trees) error {
		x.right.enter(&t.right, right)
		p.rights.links[right].alias = p.aliases.take(right)
		for _, left := range x.lefts(t.left, right) {
			if p.Kind == Outer && x.matches[left] == 0 {
				p.remove(unmatchedKey(p.lefts.key(left)))
			}
			x.matches[left]++
			p.note(left, right)
		}
		return p.poll()
	})
	for _, left := range p.unmatched {
		if x.matches[left] == 0 {
			p.note(left, column.Missing)
		}
	}
	return err
}

func (p *rangePairing) addLefts() error {
	x := p.ranges
	return p.each(p.leftAdded, func(_ int, left int32, t *trees) error {
		x.left.enter(&t.left, left)
		rights := x.rights(t.right, left)
		x.matches[left] = int32(len(rights))
		if p.Kind == Outer && len(rights) == 0 {
			p.note(left, column.Missing)
		}
		for _, right := range rights {
			p.note(left, right)
		}
		return p.poll()
	})
}

func (p *rangePairing) note(left, right int32) {
	p.newLefts = append(p.newLefts, left)
	p.newRights = append(p.newRights, right)
}

// poll refuses the rows so far if they are too many.
func (p *rangePairing) poll() error {
	if len(p.newLefts)-p.checked < pollMatches {
		return nil
	}
	p.checked = len(p.newLefts)
	return checkSize(p.step, p.step.Out().Len()+p.checked)
}

func (p *rangePairing) insertPairs() error {
	if err := checkSize(p.step, p.step.Out().Len()+len(p.newLefts)); err != nil {
		return err
	}
	for i, left := range p.newLefts {
		if i%pollMatches == 0 && p.step.Ctx.Err() != nil {
			return p.step.Ctx.Err()
		}
		key := p.lefts.key(left)
		if right := p.newRights[i]; right == column.Missing {
			p.insert(unmatchedKey(key), left, column.Missing)
		} else {
			p.insert(pairKey(key, p.rights.key(right)), left, p.rights.links[right].alias)
		}
	}
	return nil
}
