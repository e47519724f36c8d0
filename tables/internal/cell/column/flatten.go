package column

// Measure gives the bytes in the strings of v that are not null. It sets
// offsets, which has v.N+1 elements, to their running total, and starts to
// where each is in v.Dict, which must not be nil.
func (v *Vector) Measure(offsets []int32, starts []int64) (size int) {
	ends := v.Dict.ends
	nulls := v.Nulls
	offsets[0] = 0
	for i, code := range v.Codes[:v.N] {
		starts[i] = ends[code]
		if nulls == nil || !nulls[i] {
			size += int(ends[code+1] - starts[i])
		}
		offsets[i+1] = int32(size)
	}
	return size
}

// Flatten copies the strings that Measure found, end to end.
func (d *Dict) Flatten(to []byte, offsets []int32, starts []int64) {
	// A short string is moved as one block, with no call; the next overwrites the excess.
	const block = 16
	text := d.bytes
	for i, start := range starts {
		lo := int(offsets[i])
		hi := int(offsets[i+1])
		from := int(start)
		if hi-lo <= block && lo+block <= len(to) && from+block <= len(text) {
			moved := [block]byte(text[from:])
			*(*[block]byte)(to[lo:]) = moved
		} else {
			copy(to[lo:hi], text[from:])
		}
	}
}
