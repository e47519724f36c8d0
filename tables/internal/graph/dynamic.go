package graph

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/weir/weir/tables/internal/work"
)

// Spawn makes a live node that the step's own node feeds, and runs its first
// step. The spec has no inputs: the child steps only when Wake is called for it,
// and stops or fails with its parent, which must be live.
func (s *Step) Spawn(log *work.Log, spec Spec) (*Node, error) {
	return s.node.spawn(s.Ctx, log, spec, s.Now)
}

// Spawn is Step.Spawn for a caller inside Node.Read.
func (n *Node) Spawn(ctx context.Context, log *work.Log, spec Spec) (*Node, error) {
	return n.spawn(ctx, log, spec, n.graph.Now())
}

func (n *Node) spawn(ctx context.Context, log *work.Log, spec Spec, now int64) (*Node, error) {
	g := n.graph
	log.After(n.Log)
	child := g.newNode(log, spec)
	if spec.Shape != Static {
		child.parent = n
		child.accumulated = n.accumulated
	}
	return g.start(ctx, child, spec, now)
}

// checkLinks refuses a new node whose parent, or a node that it adopted, has
// stopped since its first step began. It needs graph.mu.
func (n *Node) checkLinks() error {
	if p := n.parent; p != nil && (p.err != nil || p.Table().Shape == Static) {
		return cmp.Or(p.err, errClosedMidway)
	}
	for in := range n.adopted {
		if in.op == nil {
			return cmp.Or(in.err, errClosedMidway)
		}
	}
	return nil
}

// Wake makes a child that was spawned before this cycle step in it.
func (s *Step) Wake(child *Node) {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	g.current.enqueue(child)
}

// Adopt makes another node an input until Disown, and gives its table as of
// this step, which the caller takes in whole. Only a live node may adopt a live
// one, and not one that depends on it.
func (s *Step) Adopt(input *Node) (*Table, error) {
	n := s.node
	g := s.node.graph
	if input.graph != g {
		return nil, errForeign
	}
	if stepping := g.frame(s.Ctx).stepping; stepping != nil {
		if err := g.pull(stepping, input); err != nil {
			return nil, err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	t := input.Table()
	if err := checkInputs(Spec{Inputs: []*Table{t}}); err != nil || t.Shape == Static {
		return t, err
	}
	if s.out.Shape == Static {
		return nil, errors.New("internal error: a static table cannot follow a live one")
	}
	// A pull finds every circle but one through a child spawned in this step.
	if len(n.spawned.nodes) > 0 && slices.Contains(input.needs(), n) {
		return nil, errCircular
	}
	if n.adopted == nil {
		n.adopted = map[*Node]int{}
	}
	n.adopted[input]++
	isNewLink := n.adopted[input] == 1 && !n.hasInput(input)
	if isNewLink && !s.First { // join links the inputs of a first step
		input.children.add(n)
		// Heights must stand still while nodes are queued by them.
		g.current.adoptions = append(g.current.adoptions, adoption{input: input, adopter: n})
	}
	return t, nil
}

// Disown undoes one Adopt.
func (s *Step) Disown(input *Node) {
	n := s.node
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	if n.adopted[input] > 1 {
		n.adopted[input]--
		return
	}
	delete(n.adopted, input)
	n.adopted = Shrink(n.adopted, &n.mostAdopted)
	if !n.hasInput(input) {
		input.children.remove(n)
	}
}

func (n *Node) hasInput(input *Node) bool {
	return slices.ContainsFunc(n.inputs, func(t *Table) bool { return t.node == input })
}

// AdoptedChanges gives the change of each node that was adopted before this
// cycle and has changed in it.
func (s *Step) AdoptedChanges() map[*Node]Change {
	g := s.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	changes := map[*Node]Change{}
	if !s.First {
		for _, input := range g.current.adoptedChanges[s.node] {
			changes[input] = input.change.change(true)
		}
	}
	return changes
}

// upstream gives every node that n must step after. It needs graph.mu.
func (n *Node) upstream() []*Node {
	nodes := slices.Collect(maps.Keys(n.adopted))
	for _, in := range n.inputs {
		nodes = append(nodes, in.node)
	}
	if n.parent != nil {
		nodes = append(nodes, n.parent)
	}
	return nodes
}

// raiseAbove lifts n above a height, and its dependants above it. It needs graph.mu.
func (n *Node) raiseAbove(above int) {
	if n.height > above {
		return
	}
	n.height = above + 1
	for _, next := range n.dependants() {
		next.raiseAbove(n.height)
	}
}

// dependants gives the nodes that must step after n. It needs graph.mu.
func (n *Node) dependants() []*Node { return append(n.children.all(), n.spawned.all()...) }
