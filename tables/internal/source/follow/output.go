package follow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph/late"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/source/reject"
)

// mostNotices is the most different notices of one kind that a source gives.
const mostNotices = 100

// An output takes all that an input gives: rows, rejects and notices.
type output struct {
	label   string
	unit    unit
	strict  bool
	queue   *queue
	rejects *reject.Ledger
	schema  schema
	noticed map[string]bool // the notices that have been given
	warned  bool            // the first reject has had its notice
	// decoded is the number of the next row. Those below 0, which a restart reads again, are dropped.
	decoded int64
	// evidence is that of the first load, or nil.
	evidence *evidence
	// rejectedFiles is how many the ledger named when it was last pruned.
	rejectedFiles int
}

// A unit is what an input's rejects are counted in.
type unit struct {
	noun  string
	place func(reject.Reject) string
}

func newOutput(label string, o codec.Options, blockBytes int, found *evidence) *output {
	const bytesPerCell = 16
	return &output{
		label:    label,
		unit:     unit{noun: "line", place: reject.Reject.Place},
		strict:   o.Strict,
		queue:    newQueue(blockBytes/bytesPerCell, o.KeepRows),
		rejects:  reject.NewLedger(nil),
		schema:   schema{evidence: found},
		noticed:  map[string]bool{},
		evidence: found,
	}
}

// rows queues a table. One of no rows may still bring columns.
func (o *output) rows(t codec.Table) {
	if o.evidence.isSought() {
		o.evidence.noteTypes(t.Fields, &o.schema)
	}
	grew := o.schema.add(t.Fields)
	b := late.Batch{Fields: t.Fields, Rows: t.Rows}
	if o.decoded < 0 {
		repeated := int(min(-o.decoded, int64(b.Rows)))
		b = sliceBatch(b, repeated, b.Rows)
	}
	o.decoded += int64(t.Rows)
	if (b.Rows > 0 || grew) && !o.evidence.isStale() {
		o.queue.add(b)
	}
}

// notice gives a message about an input's content once, and only so many different ones.
func (o *output) notice(name, message string) {
	message = file.Label(name) + ": " + message
	switch {
	case o.noticed[message] || len(o.noticed) > mostNotices:
		return
	case len(o.noticed) == mostNotices:
		o.queue.notice(o.label + ": further notices are left out")
	default:
		o.queue.notice(message)
	}
	o.noticed[message] = true
}

// reject records some rejects, and warns of the source's first.
func (o *output) reject(rejects []reject.Reject) error {
	if o.evidence.isStale() {
		return nil
	}
	first := rejects[0]
	if o.strict {
		return fmt.Errorf("%s: %s", first.Place(), first.Reason)
	}
	if !o.warned {
		o.warned = true
		o.queue.notice(file.Label(first.File) + ": " + reject.Warning(rejects))
	}
	keptAll := o.rejects.Add(rejects)
	if !keptAll {
		o.notice(o.label, "Rejects() is full; later rejects are only counted")
	}
	o.forgetGoneFiles()
	return nil
}

// forgetGoneFiles keeps the ledger from naming every file that a folder has ever had.
func (o *output) forgetGoneFiles() {
	const few = 256
	if o.rejects.Files() < 2*o.rejectedFiles+few {
		return
	}
	for name := range o.rejects.ByFile() {
		_, err := os.Stat(name)
		if errors.Is(err, fs.ErrNotExist) {
			o.rejects.ForgetFile(name)
		}
	}
	o.rejectedFiles = o.rejects.Files()
}

// untoldRejects gives one warning of the rejects that have had none, if there are any.
// Any goroutine may call it.
func (o *output) untoldRejects() []string {
	first, count := o.rejects.TakeUntold()
	if count == 0 {
		return nil
	}
	reminder := reject.Reminder(count, o.unit.noun, o.unit.place(first), first.Reason)
	return []string{file.Label(first.File) + ": " + reminder}
}

// rejectText gives the start of a record as valid text, for Rejects to show.
func rejectText(record []byte) string {
	const mostBytes = 64 << 10
	start := record[:min(len(record), mostBytes)]
	return strings.ToValidUTF8(string(start), "\ufffd")
}
