package logfmt

import (
	"fmt"
	"strconv"

	"github.com/weir/weir/tables/internal/format/cells"
)

var errManyKeys = fmt.Errorf("there are more keys than the limit of %d columns", cells.MaxColumns)

// A reader parses lines for one goroutine, and numbers their keys as they appear.
type reader struct {
	keys    []key
	numbers map[string]int
	lines   int
	scratch []byte

	// Of the last line:
	pairs []pair
	keyOf []int // by pair
}

type key struct {
	name          string
	line, repeats int // the last line that had it, and how often
}

// read parses a line. A key that it repeats is told apart as k_2, k_3 and so on.
func (r *reader) read(line []byte) (err error) {
	r.pairs, err = parse(line, r.pairs[:0])
	if err != nil {
		return err
	}
	r.numberKeys(line)
	return nil
}

// numberKeys finds the key of each of a line's pairs.
func (r *reader) numberKeys(line []byte) {
	r.lines++
	for i, p := range r.pairs {
		name := p.key.text(line, &r.scratch)
		// Most lines have the keys of the one before, which spares a look-up.
		if i == len(r.keyOf) {
			r.keyOf = append(r.keyOf, r.number(name))
		} else if r.keys[r.keyOf[i]].name != string(name) {
			r.keyOf[i] = r.number(name)
		}
		first := r.keyOf[i]
		for r.keys[r.keyOf[i]].line == r.lines { // this line has had the key
			r.keys[first].repeats++
			r.keyOf[i] = r.number([]byte(string(name) + "_" + strconv.Itoa(r.keys[first].repeats)))
		}
		k := &r.keys[r.keyOf[i]]
		k.line = r.lines
		k.repeats = 1
	}
}

func (r *reader) number(name []byte) int {
	n, seen := r.numbers[string(name)]
	if !seen {
		if r.numbers == nil {
			r.numbers = map[string]int{}
		}
		n = len(r.keys)
		r.keys = append(r.keys, key{name: string(name)})
		r.numbers[r.keys[n].name] = n
	}
	return n
}
