package encode

import (
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/internal/cell/column"
)

// widestLabel is the longest name that the others are padded to.
const widestLabel = 40

// records is for people: a field to a line, and a blank line after each row.
// A value's further lines have no name, so that none can pass for a field.
type records struct {
	labels    []string
	continued string // the label of a further line
	zone      *time.Location
	text      []byte
}

func newRecords(fields []column.Field, zone *time.Location) *records {
	r := &records{zone: zone}
	margin := 0
	for _, f := range fields {
		name := escape.Text(f.Name, "")
		r.labels = append(r.labels, name)
		if width := displaywidth.String(name); width <= widestLabel {
			margin = max(margin, width)
		}
	}
	for i, name := range r.labels {
		r.labels[i] = name + strings.Repeat(" ", max(margin-displaywidth.String(name), 0)) + " |"
	}
	r.continued = strings.Repeat(" ", margin) + " |"
	return r
}

func (*records) head(b []byte) []byte { return b }

func (r *records) row(b []byte, chunk []column.Vector, i int, _ bool) []byte {
	for c := range chunk {
		label := r.labels[c]
		for line := range strings.SplitSeq(r.value(&chunk[c], i), "\n") {
			b = append(b, label...)
			if line != "" {
				b = append(b, ' ')
				b = append(b, line...)
			}
			b = append(b, '\n')
			label = r.continued
		}
	}
	return append(b, '\n')
}

func (r *records) value(v *column.Vector, i int) string {
	if v.IsNull(i) {
		return "null"
	}
	r.text = v.AppendText(r.text[:0], i, r.zone)
	if string(r.text) == "null" {
		return `"null"`
	}
	return escape.Text(string(r.text), "\n\t")
}

func (*records) foot(b []byte, _ int) []byte { return b }
