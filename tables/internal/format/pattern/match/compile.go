package match

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

type opcode uint8

const (
	opLiteral opcode = iota // the step's text
	opRun                   // least to most members of class, and then the text
	opSave                  // notes the position in slot
	opFork                  // goes on at next, and failing that at other
	opJump                  // goes on at next
	opAssert                // tests the position
	opMatch
)

const (
	unbounded = -1
	mostSteps = 1000
)

// A step is one instruction. Unless its opcode says otherwise, the one after it comes next.
type step struct {
	op   opcode
	text string

	class       *class
	least, most int
	isLazy      bool
	// mayGiveBack is set if a shorter run than the longest could lead to a match.
	mayGiveBack bool
	// follow has the bytes at which what comes after the run may match.
	follow *byteSet

	// slot is an index in the submatches. For a run it is that of the group which is
	// just the run, or 0.
	slot int
	// isOptional is set if a match need not pass the step, so that backtracking must undo it.
	isOptional bool

	next, other int
	assertion   syntax.EmptyOp

	// fields are this step and those after it, for as long as each is one.
	fields []field
}

type program struct {
	steps      []step
	isAnchored bool
	// hasOptionalGroup is set if a match may skip a group, so that each search must first unset them all.
	hasOptionalGroup bool
	starts           *byteSet // the bytes at which a match may begin
}

var assertions = map[syntax.Op]syntax.EmptyOp{
	syntax.OpBeginLine:      syntax.EmptyBeginLine,
	syntax.OpEndLine:        syntax.EmptyEndLine,
	syntax.OpBeginText:      syntax.EmptyBeginText,
	syntax.OpEndText:        syntax.EmptyEndText,
	syntax.OpWordBoundary:   syntax.EmptyWordBoundary,
	syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
}

type compiler struct {
	steps     []step
	label     int // the last step that is jumped to, which cannot be merged into the one before
	branches  int // the depth of optional parts
	isRefused bool
}

// compile gives nil for an expression that is very long, or repeats what may be empty.
func compile(expression string) *program {
	re, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	c := new(compiler)
	c.expression(re)
	c.add(step{op: opMatch})
	if c.isRefused {
		return nil
	}
	p := &program{steps: c.steps, isAnchored: c.steps[0].assertion == syntax.EmptyBeginText}
	p.starts = p.startsOf(0)
	p.hasOptionalGroup = slices.ContainsFunc(p.steps, func(s step) bool { return s.isOptional })
	for i := range p.steps {
		if s := &p.steps[i]; s.op == opRun && s.least != s.most {
			s.follow = p.startsAfterRun(i)
			s.mayGiveBack = s.follow.meets(&s.class.starts)
			s.isLazy = s.isLazy && s.mayGiveBack
		}
	}
	if canTakeFields {
		findFields(p.steps)
	}
	return p
}

func (c *compiler) add(s step) int {
	c.steps = append(c.steps, s)
	c.isRefused = c.isRefused || len(c.steps) > mostSteps
	return len(c.steps) - 1
}

// here gives the next step as a place to jump to.
func (c *compiler) here() int {
	c.label = len(c.steps)
	return c.label
}

func (c *compiler) expression(re *syntax.Regexp) {
	if c.isRefused {
		return
	}
	assertion, isAssertion := assertions[re.Op]
	least, most, isRepeat := boundsOf(re)
	switch class := classOf(re); {
	case re.Op == syntax.OpEmptyMatch:
	case re.Op == syntax.OpLiteral:
		c.literal(re)
	case class != nil:
		c.run(class, 1, 1, false)
	case isAssertion:
		c.add(step{op: opAssert, assertion: assertion})
	case isRepeat:
		c.repeat(re.Sub[0], least, most, re.Flags&syntax.NonGreedy != 0)
	case re.Op == syntax.OpCapture:
		c.group(re)
	case re.Op == syntax.OpAlternate:
		c.alternatives(re.Sub)
	case re.Op == syntax.OpConcat:
		for _, part := range re.Sub {
			c.expression(part)
		}
	default:
		c.isRefused = true
	}
}

func boundsOf(re *syntax.Regexp) (least, most int, isRepeat bool) {
	switch re.Op {
	case syntax.OpStar:
		return 0, unbounded, true
	case syntax.OpPlus:
		return 1, unbounded, true
	case syntax.OpQuest:
		return 0, 1, true
	case syntax.OpRepeat:
		return re.Min, re.Max, true
	}
	return 0, 0, false
}

func (c *compiler) literal(re *syntax.Regexp) {
	for _, r := range re.Rune {
		if r == utf8.RuneError || !utf8.ValidRune(r) {
			c.isRefused = true
		}
		if re.Flags&syntax.FoldCase != 0 {
			c.run(classOfRune(r, re.Flags), 1, 1, false)
			continue
		}
		last := len(c.steps) - 1
		mayMerge := last >= c.label && (c.steps[last].op == opLiteral || c.steps[last].op == opRun)
		if !mayMerge {
			last = c.add(step{op: opLiteral})
		}
		c.steps[last].text += string(r)
	}
}

func (c *compiler) run(members *class, least, most int, isLazy bool) {
	c.add(step{op: opRun, class: members, least: least, most: most, isLazy: isLazy && least != most})
}

func (c *compiler) group(re *syntax.Regexp) {
	slot := 2 * re.Cap
	isOptional := c.branches > 0
	body := re.Sub[0]
	_, _, isRepeat := boundsOf(body)
	if !isOptional && isRepeat && classOf(body.Sub[0]) != nil {
		c.expression(body)
		c.steps[len(c.steps)-1].slot = slot
		return
	}
	c.add(step{op: opSave, slot: slot, isOptional: isOptional})
	c.expression(body)
	c.add(step{op: opSave, slot: slot + 1, isOptional: isOptional})
}

func (c *compiler) alternatives(all []*syntax.Regexp) {
	c.branches++
	var jumps []int
	for _, re := range all[:len(all)-1] {
		fork := c.add(step{op: opFork})
		c.expression(re)
		jumps = append(jumps, c.add(step{op: opJump}))
		c.aim(fork, fork+1, c.here(), false)
	}
	c.expression(all[len(all)-1])
	for _, jump := range jumps {
		c.steps[jump].next = c.here()
	}
	c.branches--
}

func (c *compiler) repeat(body *syntax.Regexp, least, most int, isLazy bool) {
	if class := classOf(body); class != nil {
		c.run(class, least, most, isLazy)
		return
	}
	// Regexp has rules of its own for a repetition that matches nothing.
	if most != 1 && mayBeEmpty(body) {
		c.isRefused = true
	}
	for range least {
		c.expression(body)
	}
	c.branches++
	var forks []int
	if most == unbounded {
		forks = append(forks, c.add(step{op: opFork}))
		c.expression(body)
		c.add(step{op: opJump, next: forks[0]})
	}
	for range most - least {
		forks = append(forks, c.add(step{op: opFork}))
		c.expression(body)
	}
	for _, fork := range forks {
		c.aim(fork, fork+1, c.here(), isLazy)
	}
	c.branches--
}

// aim makes a fork prefer the step into, or the step past if it is lazy.
func (c *compiler) aim(fork, into, past int, isLazy bool) {
	if isLazy {
		into, past = past, into
	}
	c.steps[fork].next = into
	c.steps[fork].other = past
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch least, _, isRepeat := boundsOf(re); {
	case isRepeat && least == 0:
		return true
	case re.Op == syntax.OpLiteral || classOf(re) != nil:
		return false
	case re.Op == syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	}
	return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !mayBeEmpty(part) })
}

// startsAfterRun is startsOf for what comes after a step's run.
func (p *program) startsAfterRun(i int) *byteSet {
	text := p.steps[i].text
	if text == "" {
		return p.startsOf(i + 1)
	}
	set := new(byteSet)
	set[text[0]] = true
	return set
}

// startsOf gives every byte at which the steps from first on may match, and perhaps more.
func (p *program) startsOf(first int) *byteSet {
	set := new(byteSet)
	seen := make([]bool, len(p.steps))
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		switch s := &p.steps[i]; s.op {
		case opLiteral:
			set[s.text[0]] = true
		case opRun:
			set.add(&s.class.starts)
			if s.least == 0 && s.text != "" {
				set[s.text[0]] = true
			} else if s.least == 0 {
				visit(i + 1)
			}
		case opSave, opAssert:
			if s.assertion != syntax.EmptyEndText {
				visit(i + 1)
			}
		case opFork:
			visit(s.next)
			visit(s.other)
		case opJump:
			visit(s.next)
		case opMatch:
			for c := range set {
				set[c] = true
			}
		}
	}
	visit(first)
	return set
}
