package charset

import (
	"context"
	"io"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/work"
)

// Check gives an error if text, which starts on the line of this number, is not UTF-8.
func Check(text []byte, line int) error {
	bad := Invalid(text)
	if bad < 0 {
		return nil
	}
	return notUTF8(line+Lines(text[:bad]), text[bad])
}

// wholeRunes gives the length of block without a last character that is unfinished.
func wholeRunes(block []byte) int {
	for at := len(block) - 1; at >= max(0, len(block)-(utf8.UTFMax-1)); at-- {
		if utf8.RuneStart(block[at]) && !utf8.FullRune(block[at:]) {
			return at
		}
	}
	return len(block)
}

// ValidateLarge is Validate for a text that is not in memory, on the calling goroutine.
func ValidateLarge(ctx context.Context, text *io.SectionReader) error {
	var lines lineCounter
	buffer := make([]byte, blockBytes)
	for offset := int64(0); offset < text.Size() && ctx.Err() == nil; {
		block := buffer[:min(blockBytes, text.Size()-offset)]
		if _, err := text.ReadAt(block, offset); err != nil {
			return err
		}
		if offset+int64(len(block)) < text.Size() {
			block = block[:wholeRunes(block)]
		}
		if bad := Invalid(block); bad >= 0 {
			lines.add(block[:bad])
			return notUTF8(1+lines.ends, block[bad])
		}
		lines.add(block)
		offset += int64(len(block))
	}
	return ctx.Err()
}

// Validate checks in parallel that text is UTF-8.
func Validate(run *work.Run, text []byte) error {
	const block = 1 << 20
	// boundary moves an offset on to the start of a character.
	boundary := func(at int) int {
		end := min(at+utf8.UTFMax-1, len(text))
		for at > 0 && at < end && !utf8.RuneStart(text[at]) {
			at++
		}
		return min(at, len(text))
	}
	return run.Tasks((len(text)+block-1)/block, func(_ *work.Worker, i int) error {
		at := boundary(i * block)
		end := boundary((i + 1) * block)
		if bad := Invalid(text[at:end]); bad >= 0 {
			return notUTF8(1+Lines(text[:at+bad]), text[at+bad])
		}
		return nil
	})
}
