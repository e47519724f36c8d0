package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
)

// version is that of the folder's format. A release opens folders of this version and of every earlier one.
const version = 1

// firstLine comes before a checkpoint's JSON. It has the version, and the sum of the JSON.
const firstLine = "weir state %d %08x\n"

// A checkpoint is all that a restart is told. Its maps are by the keys of steps and sinks.
// It is stored as JSON, so the names of its fields are part of the format.
type checkpoint struct {
	// Sealed is set once the script is taken to have made all its sinks. Until then sources start from their first row.
	Sealed  bool                 `json:",omitempty"`
	Sources map[string]Position  `json:",omitempty"`
	Keepers map[string]Resume    `json:",omitempty"`
	Rows    map[string]int64     `json:",omitempty"` // that a step had given before the first that it gives again
	Sinks   map[string]savedSink `json:",omitempty"`
}

// A savedSink is one sink's part of a checkpoint.
type savedSink struct {
	Label   string
	Query   string   // the key of its calls and options
	Tables  string   `json:",omitempty"` // the digest of its static tables, if rows go through those again
	Columns []string `json:",omitempty"`
	Skip    int64    `json:",omitempty"` // the rows that will come again, and that it has had
	// Ambiguous is set if rows must be skipped that might not come again as they did.
	Ambiguous bool     `json:",omitempty"`
	End       *fileEnd `json:",omitempty"` // of its file
	// Pending is the bytes that follow End, or an Outbox's messages.
	Pending *Blob `json:"Owed,omitempty"`
}

// blobs gives those that c names: the sources' samples, and what the sinks have pending.
func (c *checkpoint) blobs() (samples, pending []*Blob) {
	for _, p := range c.Sources {
		samples = append(samples, p.Samples...)
	}
	for _, s := range c.Sinks {
		if s.Pending != nil {
			pending = append(pending, s.Pending)
		}
	}
	return samples, pending
}

// encode gives the content of c's file.
func (c *checkpoint) encode() ([]byte, error) {
	body, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	header := fmt.Appendf(nil, firstLine, version, crc32.ChecksumIEEE(body))
	return append(header, body...), nil
}

// decode checks and parses a checkpoint's file.
func decode(data []byte) (*checkpoint, error) {
	var savedVersion int
	var sum uint32
	if _, err := fmt.Sscanf(string(data), firstLine, &savedVersion, &sum); err != nil {
		return nil, damaged(checkpointName + " is not a checkpoint")
	}
	if savedVersion > version {
		return nil, fmt.Errorf("its format has version %d, and this weir knows only up to %d: use a later release", savedVersion, version)
	}
	_, body, _ := bytes.Cut(data, []byte("\n"))
	saved := new(checkpoint)
	err := json.Unmarshal(body, saved)
	if err != nil || crc32.ChecksumIEEE(body) != sum {
		return nil, damaged(checkpointName + " is not as it was written")
	}
	return saved, nil
}
