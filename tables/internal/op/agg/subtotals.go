package agg

// subtotals is a table with a row for each group.
type subtotals struct {
	words  []int64
	stride int
}

func (t subtotals) at(group, col int) *int64 { return &t.words[group*t.stride+col] }

func (t subtotals) groups() int { return (len(t.words) + t.stride - 1) / t.stride }

// from gives the columns from col on.
func (t subtotals) from(col int) subtotals {
	return subtotals{t.words[min(col, len(t.words)):], t.stride}
}

// fromGroup gives the rows from a group on.
func (t subtotals) fromGroup(group int) subtotals {
	return subtotals{t.words[group*t.stride:], t.stride}
}

// valueCount gives what a group's first subtotal adds to its count of values. A mean has
// the number in column counted. A sum needs only to know whether there are any.
func (t subtotals) valueCount(group int, mean bool, counted int) int64 {
	if mean {
		return numberIn(*t.at(group, counted))
	}
	return *t.at(group, 0) & 1
}

// addTotals is addColumns for a table of one group.
func (t subtotals) addTotals(addends [][]int64) (full bool) {
	for col, values := range addends {
		t.words[col] = plus(t.words[col], total(values))
		full = full || t.words[col]+1<<fullBits < 0
	}
	return full
}

// addColumns adds the addends of the first rows of groups, and reports whether a subtotal is full.
// The groups of later rows only tell what to fetch.
func (t subtotals) addColumns(groups []int32, addends [][]int64) (full bool) {
	n := len(addends[0])
	done := 0
	if vectors && n >= 4 {
		done = n &^ 3
		full = t.addVectors(groups, addends, done)
	}
	for col, values := range addends {
		filled := t.from(col).addColumn(groups[done:n], values[done:])
		full = full || filled
	}
	return full
}

func (t subtotals) addColumn(groups []int32, addends []int64) (full bool) {
	var signs int64
	for i, g := range groups {
		word := t.at(int(g), 0)
		*word = plus(*word, addends[i])
		signs |= *word + 1<<fullBits
	}
	return signs < 0
}

// addVectors is addColumns for the first n rows, a multiple of four.
func (t subtotals) addVectors(groups []int32, addends [][]int64, n int) (full bool) {
	const cachedWords = 4096 // more are fetched ahead
	job := scatterJob{stride: 8 * t.stride, groups: &groups[0], rows: n}
	if len(t.words) > cachedWords {
		job.fetchable = len(groups)
	}
	for col := 0; col < len(addends); col += 4 {
		some := addends[col:min(col+4, len(addends))]
		job.sums = &t.words[col]
		// The assembly takes two or four columns, so an odd number is padded.
		job.addends[1] = &zeros[0]
		job.addends[3] = &zeros[0]
		for i, values := range some {
			job.addends[i] = &values[0]
		}
		var filled bool
		switch {
		case t.stride == 1:
			filled = scatterOne(&job)
		case len(some) <= 2:
			filled = scatterTwo(&job)
		default:
			filled = scatterFour(&job)
		}
		full = full || filled
	}
	return full
}

// A scatterJob is the arguments of the assembly.
type scatterJob struct {
	sums      *int64
	stride    int // in bytes
	groups    *int32
	rows      int
	fetchable int // the length of groups, or 0 to fetch nothing ahead
	addends   [4]*int64
}

// total gives the one addend that stands for all of these.
func total(addends []int64) (sum int64) {
	done := 0
	if vectors && len(addends) >= 4 {
		done = len(addends) &^ 3
		sum = totalVectors(addends[:done])
	}
	for _, addend := range addends[done:] {
		sum = plus(sum, addend)
	}
	return sum
}
