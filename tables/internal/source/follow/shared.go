package follow

import (
	"errors"
	"fmt"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/state"
	"github.com/weir/weir/tables/internal/work"
)

// shared is what a source and its input both use. Once the first load is over, only
// the holder of the source's lock may use env's runs or out, apart from its queue and rejects.
type shared struct {
	env     Env
	options codec.Options
	job     codec.Job // without its Run, which changes once the first rows are loaded
	out     *output
	preload preload

	resumable bool
	saved     *state.Position
}

// checkOptions refuses options that are wrong or do not go together, and sets the job.
func (s *shared) checkOptions() (err error) {
	keepsLast := s.options.KeepRows > 0 || s.options.KeepFor > 0
	if s.options.Blink && keepsLast {
		return errors.New("give Blink or KeepLast, not both")
	}
	s.job, err = codec.NewJob(s.env.Compute, s.env.Zone, s.options)
	if err != nil {
		return err
	}
	s.job.Run = nil
	_, err = charset.Lookup(s.options.Encoding)
	return err
}

// chooseFormat gives the format that the options or the path state, or nil.
func (s *shared) chooseFormat(path string) (*codec.Format, error) {
	format, err := s.env.Formats.Choose(path, s.options)
	if err == nil && format != nil && format.Follow == nil {
		return nil, fmt.Errorf("%s is not a format of lines, so it cannot be followed; use Read", format.Name)
	}
	return format, err
}

// dropsRows reports whether the table holds only a few rows at a time.
func (s *shared) dropsRows() bool { return s.options.Blink || s.options.KeepRows > 0 }

// keepsAll reports whether no row ever leaves the table.
func (s *shared) keepsAll() bool { return !s.dropsRows() && s.options.KeepFor == 0 }

// blockBytes is how much is read at a time: little if rows are dropped again,
// as it then sets the memory used.
func (s *shared) blockBytes() int {
	if s.dropsRows() {
		return 256 << 10
	}
	return mostLoadedWhole / 2
}

// mostSampled is how much is read for the columns, unless the rest is to be checked against them.
const mostSampled = 4 << 20

// mostLoadedWhole is the largest first load that is decoded in one piece. Tests lower it.
var mostLoadedWhole = 16 << 20

// sampleBytes is how much is read to find the columns.
func (s *shared) sampleBytes() int {
	if s.dropsRows() || s.options.FromEnd {
		return mostSampled
	}
	return mostLoadedWhole
}

// onIOPool calls read on the I/O pool, and waits for it.
func (s *shared) onIOPool(read func() error) error {
	return s.env.IO.Tasks(1, func(*work.Worker, int) error { return read() })
}
