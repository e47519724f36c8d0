package follow

import (
	"slices"
	"sort"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
)

// An opener takes a stream from the start of a text, as codec.Format.Follow does.
type opener func(text []byte) (codec.Stream, codec.Table, error)

// trialJob gives a job for an opener, whose text has gaps and leaves no trace.
func trialJob(job codec.Job) codec.Job {
	job.Typing.History = new(infer.History)
	job.Typing.Excerpt = true
	return job
}

// A verifier checks the later records of one text against the types of its sample.
type verifier struct {
	*evidence
	name  string
	head  []byte   // the first records, which stand for the sample in a trial
	blank []string // the columns that are text only for want of a value
	// ambiguous is set if the sample gave a notice, as for dates that could have the day or the
	// month first. A later record may settle that, and so give a column of text a type.
	ambiguous bool
}

// verifier starts the checking of a text, whose sample gave a stream and a table.
// It gives nil if no evidence is sought.
func (e *evidence) verifier(name string, sample []byte, stream codec.Stream, table codec.Table) *verifier {
	if !e.isSought() {
		return nil
	}
	e.endVerifier()
	v := &verifier{evidence: e, name: name, ambiguous: len(table.Notices) > 0}
	e.active = v
	for n := 64 << 10; ; n *= 4 {
		head := sample[:stream.Whole(sample[:min(n, len(sample))])]
		if n >= len(sample) || hasRecord(table, len(head)) {
			v.head = slices.Clone(head)
			break
		}
	}
	for _, f := range table.Fields {
		if isText(f) && !f.Hidden && firstValue(f) < 0 {
			v.blank = append(v.blank, f.Name)
		}
	}
	return v
}

// hasRecord reports whether one of a table's rows is within the first n bytes of its text.
func hasRecord(t codec.Table, n int) bool {
	for _, r := range t.Records.All() {
		return r.End <= n
	}
	return false
}

// firstValue gives the first row in which a decoded field is not null, or -1.
func firstValue(f column.Field) int {
	v, isVector := f.Data.(*column.Vector)
	switch {
	case !isVector:
		return 0
	case v.Nulls == nil:
		return min(v.N-1, 0)
	}
	return slices.Index(v.Nulls[:v.N], false)
}

// decode is stream.Decode. If the records have witnesses, the table's Next is a stream that fits them.
// A nil verifier checks nothing.
func (v *verifier) decode(stream codec.Stream, job codec.Job, records []byte, open opener) (codec.Table, error) {
	const mostRounds = 16 // each finds at least one more column's witnesses
	table, err := stream.Decode(job, records)
	if v == nil || v.active != v {
		return table, err
	}
	for round := 0; err == nil && round < mostRounds; round++ {
		found := v.firstValues(records, table)
		found = append(found, v.misfits(records, table, open)...)
		found = append(found, v.disambiguators(records, table, open)...)
		anyIsNew := v.add(found)
		if !anyIsNew {
			break
		}
		wider, _, refusal := open(slices.Concat(v.head, v.witnesses[v.name]))
		if refusal != nil {
			break
		}
		table, err = wider.Decode(job, records)
		if table.Next == nil {
			table.Next = wider
		}
	}
	return table, err
}

// add makes the records witnesses, and reports whether any of them is new.
func (v *verifier) add(records [][]byte) (added bool) {
	for _, record := range records {
		key := v.name + "\n" + string(record)
		if v.known[key] {
			continue
		}
		v.known[key] = true
		v.witnesses[v.name] = appendRecord(v.witnesses[v.name], record)
		v.stale = true
		added = true
	}
	return added
}

func appendRecord(text, record []byte) []byte {
	text = append(text, record...)
	if len(record) == 0 || record[len(record)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

// firstValues gives the records that first have a value for a blank column.
func (v *verifier) firstValues(records []byte, table codec.Table) (found [][]byte) {
	var rows []int
	for _, f := range table.Fields {
		at := slices.Index(v.blank, f.Name)
		if at >= 0 && firstValue(f) >= 0 {
			rows = append(rows, firstValue(f))
			v.blank = slices.Delete(v.blank, at, at+1)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	for row, r := range table.Records.All() {
		if slices.Contains(rows, row) {
			found = append(found, records[r.Start:r.End])
		}
	}
	return found
}

// misfits gives some of the rows that had a cell rejected, and would not have in a sample.
func (v *verifier) misfits(records []byte, table codec.Table, open opener) (found [][]byte) {
	const most = 20
	if len(table.Rejects) == 0 {
		return nil
	}
	type suspect struct {
		cells.Record
		inTrial int // where it starts
	}
	before := reasonsByStart(table.Rejects)
	trial := slices.Clip(v.head)
	var suspects []suspect
	for _, r := range table.Records.All() {
		if before[r.Start] != nil {
			suspects = append(suspects, suspect{r, len(trial)})
			trial = appendRecord(trial, records[r.Start:r.End])
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	_, tried, err := open(trial)
	if err != nil {
		return nil // the rejects stand
	}
	after := reasonsByStart(tried.Rejects)
	for _, s := range suspects {
		if len(found) < most && !slices.Equal(before[s.Start], after[s.inTrial]) {
			found = append(found, records[s.Start:s.End])
		}
	}
	return found
}

// disambiguators gives a record by which a column of text would have had a type, if there is one.
func (v *verifier) disambiguators(records []byte, table codec.Table, open opener) [][]byte {
	if !v.ambiguous {
		return nil
	}
	textsWith := func(more []byte) (names []string) {
		_, tried, _ := open(slices.Concat(v.head, v.witnesses[v.name], more))
		for _, f := range tried.Fields {
			if isText(f) {
				names = append(names, f.Name)
			}
		}
		return names
	}
	before := textsWith(nil)
	settles := func(r cells.Record) bool {
		after := textsWith(appendRecord(nil, records[:r.End]))
		return slices.ContainsFunc(before, func(name string) bool { return !slices.Contains(after, name) })
	}
	var rows []cells.Record
	for _, r := range table.Records.All() {
		rows = append(rows, r)
	}
	if len(before) == 0 || len(rows) == 0 || !settles(rows[len(rows)-1]) {
		return nil
	}
	at := sort.Search(len(rows)-1, func(i int) bool { return settles(rows[i]) })
	first := rows[at]
	return [][]byte{records[first.Start:first.End]}
}

func reasonsByStart(rejects []cells.Reject) map[int][]string {
	reasons := map[int][]string{}
	for _, r := range rejects {
		reasons[r.Start] = append(reasons[r.Start], r.Reason)
		slices.Sort(reasons[r.Start])
	}
	return reasons
}
