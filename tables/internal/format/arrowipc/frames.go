package arrowipc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var (
	errCutShort       = errors.New("the Arrow data is cut short or damaged")
	errMoreFollows    = errors.New("more data follows the end of the Arrow stream")
	errOutsideMessage = Damaged("a buffer lies outside its message")
)

// A frame is a message's metadata and body, where they lie in the file.
type frame struct{ meta, body []byte }

// cutMeta gives the metadata that data starts with, which is empty at an end
// mark. Before Arrow 0.15 its length came without the four bytes of 0xFF.
func cutMeta(data []byte) (meta, rest []byte, ok bool) {
	data = bytes.TrimPrefix(data, []byte(StreamMagic))
	if len(data) < 4 {
		return nil, nil, false
	}
	return cut(data[4:], int64(binary.LittleEndian.Uint32(data)))
}

func cut(data []byte, n int64) (head, rest []byte, ok bool) {
	if n < 0 || n > int64(len(data)) {
		return nil, nil, false
	}
	return data[:n:n], data[n:], true
}

// frames are an ipc.MessageReader that copies nothing.
type frames []frame

func (*frames) Retain()  {}
func (*frames) Release() {}

func (f *frames) Message() (*ipc.Message, error) {
	if len(*f) == 0 {
		return nil, io.EOF
	}
	first := (*f)[0]
	(*f)[0] = frame{}
	*f = (*f)[1:]
	return ipc.NewMessage(memory.NewBufferBytes(first.meta), memory.NewBufferBytes(first.body)), nil
}

// SplitStream checks and gives a stream's messages, and says whether an end mark follows them.
func SplitStream(data []byte, c *Claims) (_ ipc.MessageReader, ended bool, err error) {
	var all frames
	if !bytes.HasPrefix(data, []byte(StreamMagic)) && !startsWithSchema(data) {
		return nil, false, errors.New("it is not an Arrow file or stream")
	}
	for len(data) > 0 {
		meta, rest, ok := cutMeta(data)
		switch {
		case !ok:
			return nil, false, errCutShort
		case len(meta) == 0 && len(rest) > 0:
			return nil, false, errMoreFollows
		case len(meta) == 0:
			return &all, true, nil
		}
		f := frame{meta: meta}
		f.body, data, ok = cut(rest, root(meta).int64(messageBodyLength))
		if !ok {
			return nil, false, errCutShort
		}
		if err := c.message(f); err != nil {
			return nil, false, err
		}
		all = append(all, f)
	}
	return &all, false, nil
}

func startsWithSchema(data []byte) (is bool) {
	defer func() { _ = recover() }() // other bytes lead anywhere
	meta, _, _ := cutMeta(data)
	return messageKind(meta) == ipc.MessageSchema
}

// CheckFile checks a file's footer, and each message that it lists.
func CheckFile(data []byte, c *Claims) error {
	rest, ok := bytes.CutSuffix(data, []byte(FileMagic))
	end := len(rest) - 4
	if !ok || end < 0 {
		return errCutShort
	}
	footerBytes := int64(binary.LittleEndian.Uint32(rest[end:]))
	if footerBytes > int64(end) {
		return errCutShort
	}
	footer := root(slices.Clip(data[end-int(footerBytes) : end]))
	if err := c.schema(footer.table(footerSchema)); err != nil {
		return err
	}
	unclaimed := len(data)
	for _, slot := range []int{footerDictionaries, footerBatches} {
		for block := range slices.Chunk(footer.vector(slot, blockBytes), blockBytes) {
			_, rest, found := cut(data, int64At(block))
			head, rest, hasHead := cut(rest, int64(binary.LittleEndian.Uint32(block[8:])))
			body, _, hasBody := cut(rest, int64At(block[16:]))
			meta, _, hasMeta := cutMeta(head)
			unclaimed -= len(head) + len(body)
			isInFile := found && hasHead && hasBody
			if !isInFile || !hasMeta || unclaimed < 0 {
				return errCutShort
			}
			if kind := messageKind(meta); slot == footerDictionaries && kind != ipc.MessageDictionaryBatch {
				return Damaged("a dictionary is missing")
			}
			if err := c.message(frame{meta, body}); err != nil {
				return err
			}
		}
	}
	return nil
}
