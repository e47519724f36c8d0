// Package logs reads text logs, and logs of any kind that a container runtime has wrapped.
// Start at format.read.
//
// The first lines give a scheme: the wrapper, and the layouts of each program. Each line
// then goes through these steps:
//  1. An unwrapper takes off the wrapper, and joins a line that was written in parts.
//  2. A reader finds the line's form, and has package logline split it.
//  3. A parser joins lines into records, and keeps their cells in a block.
//  4. Package infer types the blocks.
//
// A log in which each line is one record with fixed columns skips the block: see direct.go.
// A text is cut only where a record starts, and a carry brings over what that record needs
// of the earlier ones, so no result depends on the cuts.
package logs

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/grid"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logline"
	"github.com/weir/weir/tables/internal/work"
)

// generalFormat finds out the layout.
const generalFormat = "log"

// Formats gives the general format and those that force a layout. No extension means any of them.
func Formats() (formats []codec.Format) {
	for _, f := range []format{generalFormat, "access", "syslog"} {
		formats = append(formats, codec.Format{Name: string(f), Read: f.read, Open: f.open, Follow: f.follow, RejectsInvalid: always})
	}
	return formats
}

func always(codec.Job, []byte) bool { return true }

// A format is the name of a layout.
type format string

// A log is one file that is being read. It is safe for concurrent use.
type log struct {
	*scheme
	fixed   []columnInfo
	years   *yearIndex
	days    dayIndex
	catalog *catalog
}

// learnScheme gives the scheme of the records of a file that lie in [start, size).
func (f format) learnScheme(job codec.Job, sample []byte, readRange rangeReader, start, size int) (*scheme, error) {
	if err := lines.CheckOptions(job.Options, "a log"); err != nil {
		return nil, err
	}
	s := learn(string(f), sample, job.Typing)
	if s.timeDoubt == "" {
		return s, nil
	}
	probes, err := s.probe(readRange, start, size)
	if order := provenOrder(probes); order != logline.Unsettled {
		s.settleOrder(order, sample)
	}
	return s, err
}

// newLog gives the log of those records.
func (s *scheme) newLog(job codec.Job, readRange rangeReader, start, size int) (*log, error) {
	l := &log{scheme: s, fixed: s.fixedColumns()}
	l.catalog = newCatalog(l.fixed)
	var probes []probe
	var err error
	if s.hasYearless {
		probes, err = s.probe(readRange, start, size)
	}
	l.years = newYearIndex(probes, cmp.Or(job.Date, time.Now()))
	if s.infersDates() && err == nil {
		l.days, err = s.newDayIndex(job, readRange, start, size)
	}
	return l, err
}

// options adds what the log knows of its columns.
func (l *log) options(o infer.Options) infer.Options {
	o.Classes = l.catalog.class
	if l.isDirect() && len(o.Types) == 0 { // no column is guessed, so no spelling can be a null
		o.NullsSet = true
	}
	return o
}

func (s *scheme) notices() []string {
	if s.infersDates() {
		return []string{inferredDates}
	}
	if s.timeDoubt == "" || s.typing.Declares(timeName) {
		return nil
	}
	return []string{"the times are left as they were written: " + s.timeDoubt}
}

func (f format) read(job codec.Job, text []byte) (codec.Table, error) {
	start := lines.Skip(text, job.SkipRows)
	s, err := f.learnScheme(job, sampleOf(text[start:]), rangesOf(text), start, len(text))
	if err != nil {
		return codec.Table{}, err
	}
	l, err := s.newLog(job, rangesOf(text), start, len(text))
	if err != nil {
		return codec.Table{}, err
	}
	job.Typing = l.options(job.Typing)
	t, err := grid.Opener(l.grid).Read(job, text)
	t.Fields = pick(t.Fields, l.catalog.arrange(t.Fields, job.Typing))
	t.Notices = append(s.notices(), t.Notices...)
	return t, err
}

// grid is a grid.Opener.
func (l *log) grid(job codec.Job, text []byte) (grid.Grid, error) {
	if l.isDirect() {
		pieces, err := lines.Cut(job, text, job.SkipRows)
		return l.directGrid(text, pieces, 0), err
	}
	pieces := l.cut(text, lines.Skip(text, job.SkipRows), job.PieceBytes, carry{w3cLayout: l.firstW3CLayout()})
	blocks := make([]*block, len(pieces))
	err := job.Run.Tasks(len(pieces), func(_ *work.Worker, i int) (err error) {
		blocks[i], _, err = l.parse(l.newParser(pieces[i]))
		if long, isLong := errors.AsType[longRecordError](err); isLong {
			return fmt.Errorf("line %d: %w", 1+charset.Lines(text[:pieces[i].offset+long.offset]), err)
		}
		return err
	})
	if err != nil {
		return grid.Grid{}, err
	}
	return l.gridOf(blocks), nil
}

// parse runs a parser, and notes what it finds in the catalog.
func (l *log) parse(p *parser) (*block, carry, error) {
	next, err := p.run()
	for _, c := range p.columns {
		l.catalog.note(c.name, c.traits)
	}
	return p.block, next, err
}

func (l *log) gridOf(blocks []*block) grid.Grid {
	names := l.namesOf(blocks)
	return grid.Grid{Source: newBlockSource(blocks, names), Names: names}
}

// namesOf gives the fixed columns, and then the blocks' other columns.
func (l *log) namesOf(blocks []*block) []string {
	return namesOf(append([]*block{{columns: l.fixed}}, blocks...))
}
