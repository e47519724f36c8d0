// Package arrowipc checks the sizes that Arrow IPC messages claim, before the
// library acts on them. An Index reads single fields of a large file.
//
// Start with claims.go, which has the checks. frames.go applies them to data in memory,
// and index.go to a file.
package arrowipc

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// How a file and a stream begin.
const (
	FileMagic   = "ARROW1"
	StreamMagic = "\xff\xff\xff\xff"
)

// Limit gives the most that so many bytes may unpack to.
func Limit(bytes int) int64 {
	const free, perByte = 1 << 30, 256
	return free + perByte*int64(bytes)
}

// Damaged gives the error for a cause, or nil for nil.
func Damaged(cause any) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the Arrow data is damaged: %v", cause)
}

// CatchDamage makes an error of a panic, which is how FlatBuffers reports an offset out of range.
func CatchDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = Damaged(cause)
	}
}

// Check checks and gives a message that is part of no file, such as one of a Flight call.
func Check(meta, body []byte) (_ *ipc.Message, err error) {
	defer CatchDamage(&err)
	f := frame{meta, body}
	size := len(meta) + len(body)
	if err := NewClaims(size, Limit(size)).message(f); err != nil {
		return nil, err
	}
	return (&frames{f}).Message()
}
