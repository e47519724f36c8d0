package jsontext

import (
	"bytes"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// This file is for objects that come from a table's cells, one to a line. They are never a log.

// AppendObject appends text without its line ends, if it is one JSON object and nothing else.
func AppendObject(b, text []byte) (longer []byte, isObject bool) {
	l := lexer{text: text, end: len(text)}
	if l.at(0) != '{' || l.object(0, 1) != len(text) || !utf8.Valid(text) {
		return b, false
	}
	for {
		end := bytes.IndexAny(text, "\r\n")
		if end < 0 {
			return append(b, text...), true
		}
		b = append(b, text[:end]...)
		text = text[end+1:]
	}
}

// ReadObjects gives the columns that Read would.
func ReadObjects(job codec.Job, text []byte) (codec.Table, error) {
	s, err := linesSource(job, nil, text, 0)
	if err != nil {
		return codec.Table{}, err
	}
	return s.readAll()
}

// FollowObjects gives a stream that has no columns yet.
func FollowObjects(job codec.Job) codec.Stream {
	return &stream{schema: infer.ClassedSchema(job.Typing.Zone), records: structlog.HeadRecords}
}
