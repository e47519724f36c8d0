// Package delimited splits CSV and its relatives into records and cells.
//
// A record ends at LF, CRLF or CR. A quote is special only at the start of a
// field, after any blanks, so 5" is ordinary text. Space around a field is
// dropped, unless it is within quotes. Quotes may hide line ends, unless the
// lines are each a whole row: see stray.go.
//
// Start at Open. It finds the separator and the header (layout.go), and cuts the text into
// pieces of whole records (cut.go). File.Scan then splits each piece with a scanner
// (scan.go), which has fast paths for usual rows (rows_amd64.go) and for quoted fields
// (quote.go). large.go and stream.go do the same for a large file and for a growing one.
package delimited
