package column

import (
	"slices"

	"github.com/weir/weir/tables/internal/memory/pages"
)

// A Pile gives each string a code of its own, without looking for an equal one.
// It grows by blocks, so nothing is copied until Dict. Code 0 is the empty string.
type Pile struct {
	blocks []Dict // code 0 of each is left out
	count  int    // of strings
}

// NewPile gives a pile that starts with the strings of first, and has room for
// n strings of size bytes in all. If that proves about right, Dict need not
// copy what Codes has added.
func NewPile(first *Dict, n, size int) *Pile {
	p := new(Pile)
	if n < first.Len() || size < first.Size() {
		p.AddDict(first)
		return p
	}
	p.count = first.Len() - 1
	p.blocks = []Dict{{
		ends:  append(pages.Dirty[int64](n + 2)[:0], first.ends...),
		bytes: append(pages.Dirty[byte](size)[:0], first.bytes...),
	}}
	return p
}

// Len gives the number of strings, which is the highest code.
func (p *Pile) Len() int { return p.count }

// AddDict adds the strings of d. Each of its codes but 0 goes up by what Len was.
func (p *Pile) AddDict(d *Dict) {
	p.blocks = append(p.blocks, Dict{ends: slices.Clip(d.ends), bytes: slices.Clip(d.bytes)})
	p.count += d.Len() - 1
}

// Blocks gives dictionaries that AddDict would make this pile of.
func (p *Pile) Blocks() []*Dict {
	blocks := make([]*Dict, len(p.blocks))
	for i := range blocks {
		blocks[i] = &p.blocks[i]
	}
	return blocks
}

// Codes copies strs, and gives each a code.
func (p *Pile) Codes(strs []string, codes []uint32) {
	size := 0
	for _, s := range strs {
		size += len(s)
	}
	d := p.roomFor(len(strs), size)
	text := d.bytes
	ends := d.ends
	count := p.count
	for i, s := range strs {
		codes[i] = 0
		if s != "" {
			text = append(text, s...)
			ends = append(ends, int64(len(text)))
			count++
			codes[i] = uint32(count)
		}
	}
	d.bytes = text
	d.ends = ends
	p.count = count
}

// Extend adds a string of its own for each of codes, with at most size bytes in all.
// Write must copy them into text from the offset at, and set where each ends. It may
// overwrite the rest of text.
func (p *Pile) Extend(codes []uint32, size int, write func(text []byte, at int, ends []int64) error) error {
	d := p.roomFor(len(codes), size)
	ends := d.ends[:len(d.ends)+len(codes)]
	if err := write(d.bytes[:cap(d.bytes)], len(d.bytes), ends[len(d.ends):]); err != nil {
		return err
	}
	d.ends = ends
	d.bytes = d.bytes[:ends[len(ends)-1]]
	first := uint32(p.count + 1)
	for i := range codes {
		codes[i] = first + uint32(i)
	}
	p.count += len(codes)
	return nil
}

// roomFor gives a last block that can take n strings of size bytes in all.
func (p *Pile) roomFor(n, size int) *Dict {
	const blockStrings, blockBytes = 1 << 19, 12 << 20
	if last := len(p.blocks) - 1; last >= 0 {
		if d := &p.blocks[last]; len(d.ends)+n <= cap(d.ends) && len(d.bytes)+size <= cap(d.bytes) {
			return d
		}
	}
	strs := max(n+2, min(blockStrings, 64*blockBytes/(size+1)))
	ends := append(pages.Dirty[int64](strs)[:0], 0, 0)
	p.blocks = append(p.blocks, Dict{ends: ends, bytes: pages.Dirty[byte](max(size, blockBytes))[:0]})
	return &p.blocks[len(p.blocks)-1]
}

// Dict joins the blocks, of which there must be one, and uses up the pile. Each
// must call its function for every number below count, and may do so in parallel.
func (p *Pile) Dict(each func(count int, f func(i int)) error) (*Dict, error) {
	codes := make([]int, len(p.blocks)+1)
	offsets := make([]int, len(p.blocks)+1)
	for i := range p.blocks {
		codes[i+1] = codes[i] + p.blocks[i].Len() - 1
		offsets[i+1] = offsets[i] + p.blocks[i].Size()
	}
	d := &Dict{lineage: new(lineage)}
	n := p.count + 2
	size := offsets[len(p.blocks)]
	fits := func(length, room int) bool { return length <= room && length >= room-room/4 }
	kept := 0
	if first := &p.blocks[0]; fits(n, cap(first.ends)) && fits(size, cap(first.bytes)) {
		d.ends = first.ends[:n]
		d.bytes = first.bytes[:size]
		kept = 1
	} else {
		d.ends = pages.Dirty[int64](n)
		d.bytes = pages.Dirty[byte](size)
		d.ends[0] = 0
		d.ends[1] = 0
	}
	return d, each(len(p.blocks)-kept, func(i int) {
		i += kept
		copy(d.bytes[offsets[i]:], p.blocks[i].bytes)
		ends := d.ends[2+codes[i]:]
		offset := int64(offsets[i])
		for k, end := range p.blocks[i].ends[2:] {
			ends[k] = end + offset
		}
	})
}
