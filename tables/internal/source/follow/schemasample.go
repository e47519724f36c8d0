package follow

import (
	"bytes"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/state"
)

// A schemaSample is a text from which a log took some columns. A restart decodes the schema
// samples and drops their rows, so that it has the same columns and types wherever it goes on from.
type schemaSample struct {
	Log string
	// Opens is set for the start of the log, and otherwise the text is later records.
	Opens bool `json:",omitempty"`
	// Texts are the columns that it has as text because another log does.
	Texts []string `json:",omitempty"`
	// Widened has the types of the others that follow another log, by name.
	Widened map[string]string `json:",omitempty"`

	text *state.Blob
}

// noteOpening keeps as much of the text that t's log opened with as shows the same columns.
func (d *decoder) noteOpening(t *text, o *opening) {
	if d.readOrder == nil || d.out.evidence.isStale() {
		return
	}
	t.log.columns.add(o.table.Fields)
	s := schemaSample{Log: t.log.path, Opens: true, Widened: map[string]string{}}
	for _, declared := range t.log.types {
		if declared.Type == column.String {
			s.Texts = append(s.Texts, declared.Name)
		} else {
			s.Widened[declared.Name] = declared.Type.Spelled()
		}
	}
	s.text = shortest(o.text, o.witnesses, o.stream, o.table, func(text []byte) (codec.Table, error) {
		format, err := d.formatOf(t, text)
		if err != nil || format.Name != o.format.Name {
			return codec.Table{}, err
		}
		_, table, err := format.Follow(trialJob(d.jobFor(t)), text)
		return table, err
	})
	d.readOrder.mu.Lock()
	defer d.readOrder.mu.Unlock()
	d.readOrder.schemaSamples = append(d.readOrder.schemaSamples, s)
}

// noteRecords keeps records as a schema sample, if they have given t's log a new column.
// It is called within takeSpan, which holds the readOrder's lock, and before t's stream moves on.
func (d *decoder) noteRecords(t *text, records []byte, table codec.Table) {
	order := d.readOrder
	if order == nil || order.replaying || d.out.evidence.isStale() {
		return
	}
	grew := t.log.columns.add(table.Fields)
	if !grew {
		return
	}
	text := shortest(records, nil, t.stream, table, func(text []byte) (codec.Table, error) {
		return t.stream.Decode(trialJob(d.jobFor(t)), text)
	})
	order.schemaSamples = append(order.schemaSamples, schemaSample{Log: t.log.path, text: text})
}

// shortest gives a short start of text, followed by the witnesses, that reads as the whole did.
func shortest(text, witnesses []byte, stream codec.Stream, whole codec.Table, read func([]byte) (codec.Table, error)) *state.Blob {
	for n := 16 << 10; n < len(text); n *= 4 {
		start := text[:stream.Whole(text[:n])]
		trial := slices.Concat(start, witnesses)
		table, err := read(trial)
		if err == nil && readsAlike(table, whole, len(start)) {
			return state.NewBlob(trial)
		}
	}
	return state.NewBlob(slices.Concat(text, witnesses))
}

// readsAlike reports whether two tables have the same columns, and the same cells in the records before some byte.
func readsAlike(part, whole codec.Table, before int) bool {
	rows := 0
	for _, r := range part.Records.All() {
		if r.End <= before {
			rows++
		}
	}
	rows = min(rows-1, whole.Rows) // later lines may continue the last
	return rows > 0 && slices.EqualFunc(part.Fields, whole.Fields, func(a, b column.Field) bool {
		sameType := a.Type == b.Type && a.Elem == b.Elem && a.GoType == b.GoType && a.Untyped == b.Untyped
		return a.Name == b.Name && a.Hidden == b.Hidden && sameType && bytes.Equal(cellsAsText(a, rows), cellsAsText(b, rows))
	})
}

// cellsAsText gives a decoded field's first cells as text.
func cellsAsText(f column.Field, rows int) (text []byte) {
	cells := f.Data.(*column.Vector)
	for i := range rows {
		if !cells.IsNull(i) {
			text = cells.AppendText(text, i, time.UTC)
		}
		text = append(text, 0)
	}
	return text
}

// applySchemaSample gives a log, and the table, the columns of a schema sample.
func (d *decoder) applySchemaSample(s schemaSample, log *logState) error {
	t := &text{part: &part{name: log.path, log: log}}
	for _, name := range s.Texts {
		log.types = append(log.types, infer.Declaration{Name: name, Type: column.String})
	}
	for name, spelled := range s.Widened {
		typ, err := column.ParseType(spelled)
		if err != nil {
			return err
		}
		log.types = append(log.types, infer.Declaration{Name: name, Type: typ})
	}
	job := trialJob(d.jobFor(t))
	if log.stream == nil {
		log.stream = d.declared
	}
	var table codec.Table
	var err error
	if s.Opens {
		t.format, err = d.formatOf(t, s.text.Bytes())
		if err != nil {
			return err
		}
		log.stream, table, err = t.format.Follow(job, s.text.Bytes())
	} else {
		table, err = log.stream.Decode(job, s.text.Bytes())
	}
	if err != nil {
		return err
	}
	if table.Next != nil {
		log.stream = table.Next
	}
	log.columns.add(table.Fields)
	table.Notices = nil // the run that had the text gave them
	return d.emit(t, nil, withoutRows(table))
}
