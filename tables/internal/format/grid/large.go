package grid

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/work"
)

// A Large is a file that gives its grid one window at a time.
type Large struct {
	// Start, Cutter and MayBeInvalid are those of a window.Part.
	Start        int
	Cutter       window.Cutter
	MayBeInvalid bool
	// SegmentBytes is what window.Size gives.
	SegmentBytes int
	CommaLikely  bool
	Implied      []infer.Declaration // see Grid
	// Grid gives the cells of a window, whose Text their records are ranges of. Windows
	// may differ in their Names. It is called on many goroutines, each with its own Run.
	Grid func(job codec.Job, w *window.Window) (Grid, error)
	// Notices, which may be nil, is called once every window has been seen.
	Notices func(ctx context.Context) ([]string, error)
}

// A LargeOpener is an Opener for a file that is not in memory.
type LargeOpener func(job codec.Job, file *io.SectionReader) (Large, error)

// Open is a codec.Format's Open.
func (open LargeOpener) Open(job codec.Job, file *io.SectionReader, keep segment.Keep) (codec.Opened, error) {
	joined, err := JoinLarge(job, []Input{{File: file, Open: open}}, keep)
	if err != nil {
		return codec.Opened{}, err
	}
	joined.Notices = append(joined.FileNotices[0], joined.Notices...)
	return joined.Opened, nil
}

// An Input is one of the files for JoinLarge.
type Input struct {
	// Name, unless it is "", is the File of its rejects, and starts the errors about it.
	Name string
	File *io.SectionReader
	Open LargeOpener
}

// Joined is several files as one. Its Notices are those about the whole.
type Joined struct {
	codec.Opened
	FileNotices [][]string
}

// JoinLarge is Join for files that are not in memory. There must be at least one.
func JoinLarge(job codec.Job, inputs []Input, keep segment.Keep) (Joined, error) {
	j, err := newJoiner(job, inputs, keep)
	if err != nil {
		return Joined{}, err
	}
	columns, notices, err := j.typeColumns(job.Run)
	if err != nil {
		return Joined{}, err
	}
	joined := Joined{Opened: codec.Opened{Notices: notices}, FileNotices: make([][]string, len(inputs))}
	joined.Rejects, err = j.survey.Rejects(job.Run, columns)
	if err != nil {
		return Joined{}, err
	}
	for i, file := range j.files {
		if file.Notices == nil {
			continue
		}
		joined.FileNotices[i], err = file.Notices(job.Run.Ctx)
		if err != nil {
			return Joined{}, j.parts[i].Named(err)
		}
	}
	segments, pages := j.survey.Source(j.unpadded(columns), j.split)
	joined.Source = segments
	joined.Records = segments
	joined.Pages = pages
	return joined, nil
}

func newJoiner(job codec.Job, inputs []Input, keep segment.Keep) (*joiner, error) {
	j := &joiner{files: make([]Large, len(inputs)), parts: make([]window.Part, len(inputs))}
	err := job.Run.Tasks(len(inputs), func(_ *work.Worker, i int) error {
		alone := job
		alone.Run = job.Run.Alone(nil)
		file, err := inputs[i].Open(alone, inputs[i].File)
		j.files[i] = file
		j.parts[i] = window.Part{File: inputs[i].File, Name: inputs[i].Name, Start: file.Start, Cutter: file.Cutter, MayBeInvalid: file.MayBeInvalid}
		return j.parts[i].Named(err)
	})
	if err != nil {
		return nil, err
	}
	largest := slices.MaxFunc(j.files, func(a, b Large) int { return cmp.Compare(a.SegmentBytes, b.SegmentBytes) })
	text := window.New(largest.SegmentBytes, j.parts...)
	for _, file := range j.files {
		job.Typing = job.Typing.Implying(file.Implied)
	}
	job.Typing.CommaLikely = slices.ContainsFunc(j.files, func(file Large) bool { return file.CommaLikely })
	job.Run = nil
	j.job = job
	j.size = text.Size()
	j.survey = infer.NewSurvey(text, job.Typing, keep)
	j.byName = map[string]*joinedColumn{}
	j.nameless = make([][]*joinedColumn, len(inputs))
	return j, nil
}
