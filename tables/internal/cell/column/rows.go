package column

// Rows is a sequence of slots: List, or if that is nil the N from Start.
type Rows struct {
	Start, N int
	List     []int32
}

// Range gives the slots [from, to).
func Range(from, to int) Rows { return Rows{Start: from, N: to - from} }

// List gives these slots, without copying them.
func List(slots []int32) Rows { return Rows{N: len(slots), List: slots} }

// At gives the i'th slot.
func (r Rows) At(i int) int {
	if r.List != nil {
		return int(r.List[i])
	}
	return r.Start + i
}

// Slice gives the slots at positions [from, to).
func (r Rows) Slice(from, to int) Rows {
	if r.List != nil {
		return List(r.List[from:to])
	}
	return Range(r.Start+from, r.Start+to)
}

// Pick gives the slots at these positions. The result may be positions itself.
func (r Rows) Pick(s *Scratch, positions []int32) Rows {
	if r.List == nil && r.Start == 0 {
		return List(positions)
	}
	picked := s.Slots(len(positions))
	if r.List != nil {
		gather(picked, r.List, positions)
		return List(picked)
	}
	for i, p := range positions {
		picked[i] = int32(r.Start) + p
	}
	return List(picked)
}

// Slots gives the slots as a list, which must not be written.
func (r Rows) Slots(s *Scratch) []int32 {
	if r.List != nil {
		return r.List
	}
	slots := s.Slots(r.N)
	for i := range slots {
		slots[i] = int32(r.Start + i)
	}
	return slots
}

// End gives one more than the highest slot.
func (r Rows) End() int {
	if r.List == nil {
		return r.Start + r.N
	}
	end := int32(-1)
	for _, slot := range r.List {
		end = max(end, slot)
	}
	return int(end) + 1
}

func (r Rows) equal(other Rows) bool {
	if r.N != other.N {
		return false
	}
	if r.List == nil && other.List == nil {
		return r.Start == other.Start
	}
	for i := range r.N {
		if r.At(i) != other.At(i) {
			return false
		}
	}
	return true
}

func gather[T any](dst, src []T, slots []int32) []T {
	dst = dst[:len(slots)]
	for i, slot := range slots {
		dst[i] = src[slot]
	}
	return dst
}

// scatter writes src to the given slots of dst.
func scatter[T any](dst []T, slots Rows, src []T) {
	if slots.List == nil {
		// Cells that were computed in place need no copy.
		dst = dst[slots.Start : slots.Start+slots.N]
		if len(src) > 0 && len(dst) > 0 && &dst[0] != &src[0] {
			copy(dst, src)
		}
		return
	}
	src = src[:len(slots.List)]
	for i, slot := range slots.List {
		dst[slot] = src[i]
	}
}

// erase writes zeros to the given slots of dst.
func erase[T any](dst []T, slots Rows) {
	if slots.List == nil {
		clear(dst[slots.Start : slots.Start+slots.N])
		return
	}
	var zero T
	for _, slot := range slots.List {
		dst[slot] = zero
	}
}
