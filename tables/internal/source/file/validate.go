package file

import (
	"errors"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
)

// validate gives an error for bytes that are not UTF-8, unless the text is a log.
func validate(f *codec.Format, job codec.Job, text []byte) error {
	return allowInvalid(charset.Validate(job.Run, text), f, job, text)
}

// validateLarge is validate for a part that has a file.
func (p *part) validateLarge(job codec.Job) error {
	const enoughToTell = 2 << 20
	head, err := readStart(p.file, enoughToTell)
	if err != nil {
		return err
	}
	return allowInvalid(charset.ValidateLarge(job.Run.Ctx, p.file), p.format, job, head)
}

// allowInvalid drops an error about bytes that are not UTF-8, if the format rejects their lines itself.
func allowInvalid(err error, f *codec.Format, job codec.Job, head []byte) error {
	if errors.Is(err, charset.ErrNotUTF8) && f.RejectsInvalid != nil && f.RejectsInvalid(job, head) {
		return nil
	}
	return err
}
