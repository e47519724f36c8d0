package encode

import (
	"bytes"

	reading "github.com/weir/weir/tables/internal/format/delimited"
)

// quoteIfLikeRows quotes every field of the record b[start:] but its nulls, if its
// lines could otherwise be taken for rows with stray quotes.
func quoteIfLikeRows(b []byte, start int, separator string, width int) []byte {
	if !reading.LooksLikeRows(b[start:], separator, width) {
		return b
	}
	record := bytes.Clone(b[start:])
	b = b[:start]
	for i, part := range bytes.Split(record, []byte{'"'}) {
		if i > 0 {
			b = append(b, '"')
		}
		if inQuotes := i%2 == 1; inQuotes {
			b = append(b, part...)
			continue
		}
		for k, field := range bytes.Split(part, []byte(separator)) {
			if k > 0 {
				b = append(b, separator...)
			}
			if len(field) > 0 {
				b = appendQuoted(b, "", field)
			}
		}
	}
	return b
}
