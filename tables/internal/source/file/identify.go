package file

import (
	"errors"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/format"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/work"
)

// identifyAll settles the formats of the parts.
func (r *reading) identifyAll() (err error) {
	if r.isLarge() {
		err = r.each(r.env.IO, r.identifyLarge)
	} else {
		err = r.each(r.env.Compute, r.identify)
	}
	if err != nil {
		return err
	}
	r.mayHaveLogs = slices.ContainsFunc(r.parts, (*part).mayBeLog)
	if err := r.each(r.env.Compute, r.findLogfmtLog); err != nil {
		return err
	}
	return r.keepReadable(r.checkPlain)
}

// identify settles a part's format, and makes its bytes what that format expects.
func (r *reading) identify(_ int, p *part) (err error) {
	p.format, err = r.env.Formats.Confirm(p.format, p.data, r.job.Options)
	if err != nil || p.isBinary() {
		return err
	}
	job := r.jobFor(p)
	p.data, err = charset.Decode(job.Run, p.data, r.encoding)
	if err != nil && !errors.Is(err, charset.ErrNotUTF8) {
		return err
	}
	if p.format == nil {
		p.format = r.env.Formats.Recognise(job, p.data)
	}
	if p.isPlain() {
		p.badBytes = err
		return nil
	}
	return allowInvalid(err, p.format, job, p.data)
}

// identifyLarge is identify for a part that has a file.
func (r *reading) identifyLarge(_ int, p *part) error {
	head, err := readStart(p.file, format.HeadBytes)
	if err != nil {
		return err
	}
	p.format, err = r.env.Formats.Confirm(p.format, head, r.job.Options)
	if err != nil || p.isBinary() {
		return err
	}
	p.file, err = charset.DecodeLarge(r.env.IO.Ctx, p.file, r.encoding, func(text io.Reader) (*io.SectionReader, error) {
		return r.storeConverted(p, text)
	})
	if err != nil || p.format != nil {
		return err
	}
	const enoughToRecognise = 2 << 20
	start, err := r.firstLines(p, enoughToRecognise)
	if err == nil {
		p.format = r.env.Formats.Recognise(r.job, start)
	}
	return err
}

// storeConverted spools a part's text, after which its own file is not needed.
func (r *reading) storeConverted(p *part, text io.Reader) (file *io.SectionReader, err error) {
	run := r.ioRun()
	err = run.Tasks(1, func(w *work.Worker, _ int) (err error) {
		reader := &reporter{r: interruptible{run.Ctx, text}, worker: w, size: p.file.Size()}
		file, err = r.intake.spool.Add(reader)
		return err
	})
	if p.held != nil {
		p.held.Close()
		p.held = nil
	}
	return file, err
}
