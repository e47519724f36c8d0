// Package arrow reads and writes Arrow IPC. Pass its formats in tables.Config.Formats.
//
// A file is decoded whole by read.go, or a segment at a time by open.go.
package arrow

import (
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/format/arrowipc"
	"github.com/weir/weir/tables/internal/format/codec"
)

const featherV1Mark = "FEA1"

// Format gives the format of .arrow, .feather and .ipc files. It writes Arrow's
// file format, and reads that or the stream format, whichever the bytes are.
func Format() tables.FileFormat {
	return tables.FileFormat(codec.Wrap(codec.Format{
		Name: "arrow", Extensions: []string{"arrow", "feather", "ipc"}, Magic: []string{arrowipc.FileMagic, featherV1Mark},
		Read: read, Open: open, Write: writeFile,
	}))
}

// StreamFormat gives the format of .arrows files. It writes Arrow's stream
// format, and reads as Format does.
func StreamFormat() tables.FileFormat {
	return tables.FileFormat(codec.Wrap(codec.Format{
		Name: "arrows", Extensions: []string{"arrows"}, Magic: []string{arrowipc.StreamMagic},
		Read: read, Open: open, Write: writeStream,
	}))
}
