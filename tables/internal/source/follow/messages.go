package follow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/reject"
)

// messages are some of a broker's, sorted into JSON objects and rejects.
type messages struct {
	lines   []byte  // an object on each
	places  []place // of each line
	rejects []reject.Reject
	size    int    // about the bytes held
	binary  int    // how many of the rejects are Avro or Protobuf
	poll    int    // that brought them
	notice  string // of the broker, in place of messages

	// These are set only for a journal. Reached is the reader's place after the messages.
	runs    []broker.Run
	reached *broker.Place
}

// A place is where a broker keeps a message.
type place struct {
	log    string
	number int64
}

// linesOf makes a line or a reject of each message. It checks each alone, so that none can run into the next.
func linesOf(label string, all []broker.Message) *messages {
	const overhead = 32
	m := &messages{places: make([]place, 0, len(all))}
	for _, message := range all {
		m.size += len(message.Value) + overhead
		value, prefixed := cutSchemaPrefix(message.Value)
		reason := faultOf(value)
		if reason != "" && prefixed && !startsAsJSON(value) {
			reason = binaryReason
			m.binary++
		}
		if reason != "" {
			m.rejects = append(m.rejects, reject.Reject{
				File:   label + " " + message.Log,
				Line:   int(message.Number),
				Text:   rejectText(message.Value),
				Reason: reason,
			})
			continue
		}
		m.lines = appendAsLine(m.lines, value)
		m.places = append(m.places, place{message.Log, message.Number})
	}
	return m
}

// appendAsLine appends valid JSON, in which any line end is between tokens and may become a space.
func appendAsLine(lines, value []byte) []byte {
	start := len(lines)
	lines = append(lines, bytes.TrimSpace(value)...)
	for i := start; i < len(lines); i++ {
		if lines[i] == '\n' || lines[i] == '\r' {
			lines[i] = ' '
		}
	}
	return append(lines, '\n')
}

const binaryReason = "the message has Schema Registry's prefix and then Avro or Protobuf; only JSON can be read"

// cutSchemaPrefix drops what a Schema Registry serializer puts before a value: a
// zero byte, with which no JSON starts, and the four bytes of a schema's id.
func cutSchemaPrefix(value []byte) (rest []byte, found bool) {
	const prefixBytes = 5
	if len(value) < prefixBytes || value[0] != 0 {
		return value, false
	}
	return value[prefixBytes:], true
}

// startsAsJSON tells JSON that is faulty from a binary encoding.
func startsAsJSON(value []byte) bool {
	trimmed := bytes.TrimSpace(value)
	return bytes.HasPrefix(trimmed, []byte("{")) || bytes.HasPrefix(trimmed, []byte("["))
}

// faultOf says why a value is not one JSON object, if it is not.
func faultOf(value []byte) string {
	trimmed := bytes.TrimSpace(value)
	switch {
	case value == nil:
		return "the message is a tombstone, with no value"
	case len(trimmed) == 0:
		return "the message is empty"
	case len(value) > cells.MaxRecordBytes:
		return fmt.Sprintf("the message is longer than the limit of %d MiB", cells.MaxRecordBytes>>20)
	case !utf8.Valid(value):
		return "the message is not valid UTF-8"
	case !json.Valid(value):
		return fmt.Sprint("the message is not one JSON object: ", json.Unmarshal(value, new(json.RawMessage)))
	case trimmed[0] != '{':
		return "the message is JSON, but not an object"
	}
	return ""
}

func (m *messages) add(more *messages) {
	m.lines = append(m.lines, more.lines...)
	m.places = append(m.places, more.places...)
	m.rejects = append(m.rejects, more.rejects...)
	m.size += more.size
	m.binary += more.binary
	m.runs = append(m.runs, more.runs...)
	m.reached = cmp.Or(more.reached, m.reached)
}

func runsOf(all []broker.Message) (runs []broker.Run) {
	for _, message := range all {
		runs = broker.AppendRun(runs, broker.Run{Log: message.Log, First: message.Number, Last: message.Number, Count: 1})
	}
	return runs
}
