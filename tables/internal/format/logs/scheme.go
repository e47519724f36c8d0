package logs

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logline"
)

// The names of the columns that this package gives a meaning.
const (
	timeName  = "time"
	levelName = "level"
	msgName   = "msg"
	logName   = "log"
)

// A scheme is what the first lines of a log show of how to read it. It never changes.
type scheme struct {
	wrapper wrapper
	isTimed bool // a time follows a compose or kubectl prefix
	// programs are by service or container. A log with neither has one, named "".
	programs map[string]*program
	typing   infer.Options
	// records counts those among the first lines.
	records int
	// hasYearless is set if some of those state no year.
	hasYearless bool
	// hasDateless is set if some state no date, and have none from a wrapper.
	hasDateless bool
	// timeDoubt, unless it is "", says why the log's times are left as they were written.
	timeDoubt string
}

// A program is one writer of a log's lines.
type program struct {
	layouts []*logline.Layout // in the order to try
	// writesRecords is set if its other lines are mostly the rest of a record.
	writesRecords bool
}

var (
	generalLayout = namedLayout("log")
	// unknownProgram is one whose layout the first lines did not show.
	unknownProgram = &program{layouts: []*logline.Layout{namedLayout("access"), namedLayout("glog"), generalLayout}}
)

func namedLayout(name string) *logline.Layout {
	layout, _ := logline.Named(name, nil)
	return layout
}

func (s *scheme) programName(l *line) []byte {
	if s.wrapper.splits() {
		return nil
	}
	if s.wrapper == kubectl {
		return l.labels[1] // every pod's container of one name is the same program
	}
	return l.labels[0]
}

func (s *scheme) programOf(l *line) *program {
	return cmp.Or(s.programs[string(s.programName(l))], unknownProgram)
}

// layouts gives those of a log with no wrapper.
func (s *scheme) layouts() []*logline.Layout {
	if s.wrapper != unwrapped {
		return nil
	}
	return s.programs[""].layouts
}

// hasMessages is false if a line that is no record has no column to go to.
func (s *scheme) hasMessages() bool {
	return s.wrapper != unwrapped || slices.ContainsFunc(s.layouts(), func(l *logline.Layout) bool { return l.Msg >= 0 })
}

// firstW3CLayout gives the layout that a W3C log starts with, or nil.
func (s *scheme) firstW3CLayout() *logline.Layout {
	if layouts := s.layouts(); len(layouts) > 0 && layouts[0].Name == "w3c" {
		return layouts[0]
	}
	return nil
}

// keepsWritten reports whether Types wants a column's times as they were written.
func (s *scheme) keepsWritten(name string) bool {
	return slices.ContainsFunc(s.typing.Types, func(d infer.Declaration) bool {
		return strings.EqualFold(d.Name, name) && (d.Type != column.Time || d.Layout != "")
	})
}

func (s *scheme) leavesTimesWritten() bool { return s.timeDoubt != "" || s.keepsWritten(timeName) }

const sampleLines, sampleBytes = 1000, 512 << 10

// sampleOf gives the lines at the start of text from which its scheme is learnt.
func sampleOf(text []byte) []byte {
	return text[:min(lines.Skip(text, sampleLines), lineFrom(text, sampleBytes))]
}

// learn gives the scheme of a log in the named format.
func learn(format string, sample []byte, typing infer.Options) *scheme {
	s := &scheme{typing: typing, programs: map[string]*program{}}
	s.typing.History = nil
	s.wrapper, s.isTimed = findWrapper(sample)
	s.learnLayouts(format, sample)
	s.tally(sample)
	return s
}

func (s *scheme) learnLayouts(format string, sample []byte) {
	r := s.newReader(nil)
	texts := map[string][][]byte{"": nil} // by program
	for l := range r.lines(sample, 0) {
		name := string(s.programName(l))
		own := texts[name]
		if len(l.body) > 0 && !l.isInvalid && !r.splitStructured(l.body) {
			own = append(own, bytes.Clone(l.body))
		}
		texts[name] = own
	}
	for name, bodies := range texts {
		s.programs[name] = &program{layouts: s.layoutsOf(format, bodies)}
	}
}

// layoutsOf gives the layouts of one program. It may have two, as a web server
// does that writes requests and errors to one place.
func (s *scheme) layoutsOf(format string, bodies [][]byte) []*logline.Layout {
	if format != generalFormat {
		layout, _ := logline.Named(format, bodies)
		return []*logline.Layout{layout}
	}
	access, _ := logline.Named("access", bodies)
	var record logline.Record
	rest := slices.DeleteFunc(slices.Clone(bodies), func(body []byte) bool { return access.Parse(body, &record) })
	hasRequests := len(rest) < len(bodies)
	if hasRequests {
		rest = slices.DeleteFunc(rest, looksContinued)
	}
	// The general layout takes requests too, so however few they are, theirs must be tried first.
	if s.wrapper != unwrapped {
		return append([]*logline.Layout{access}, s.learnedLayouts(rest)...)
	}
	layouts := s.learnedLayouts(bodies)
	if hasRequests && layouts[0].Name == generalFormat {
		if other := logline.Learn(rest); other != nil && hasLevel(other, rest) {
			return []*logline.Layout{access, other}
		}
	}
	return layouts
}

// learnedLayouts gives the layout that most lines have, and perhaps one for the others. It overwrites bodies.
func (s *scheme) learnedLayouts(bodies [][]byte) []*logline.Layout {
	first := logline.Learn(bodies)
	switch {
	case first == nil && s.wrapper == unwrapped:
		return []*logline.Layout{generalLayout}
	case first == nil:
		return unknownProgram.layouts
	case first.Name == "w3c", first.Msg >= 0 && s.wrapper == unwrapped:
		return []*logline.Layout{first}
	}
	var record logline.Record
	others := slices.DeleteFunc(bodies, func(body []byte) bool { return first.Parse(body, &record) || looksContinued(body) })
	second := logline.Learn(others)
	switch {
	case second == nil, s.wrapper == unwrapped && !hasLevel(second, others):
		return []*logline.Layout{first}
	case first.Name == generalFormat: // which would take the other's lines too
		return []*logline.Layout{second, first}
	}
	return []*logline.Layout{first, second}
}

// hasLevel tells a server's error lines from requests that were cut short.
func hasLevel(layout *logline.Layout, bodies [][]byte) bool {
	var record logline.Record
	return layout.Level >= 0 && slices.ContainsFunc(bodies, func(body []byte) bool {
		return layout.Parse(body, &record) && !record.Cells[layout.Level].IsNull()
	})
}

// tally reads the sample with the layouts. It counts the records, and notes what their times lack.
func (s *scheme) tally(sample []byte) {
	const mostOthers = 3 // lines for each record, besides stack traces
	records := map[*program]int{}
	others := map[*program]int{}
	r := s.newReader(s.firstW3CLayout())
	for l := range r.lines(sample, 0) {
		p := s.programOf(l)
		switch r.read(l) {
		case laidOut:
			s.hasYearless = s.hasYearless || r.record.Stamp.Yearless
			if r.record.Stamp.Dateless && l.time == nil {
				s.hasDateless = true
			}
			if l.time == nil && s.timeDoubt == "" {
				s.timeDoubt = r.doubtAboutTime()
			}
			records[p]++
		case levelled, structured:
			records[p]++
		case unjoined:
			others[p]++
		case blank, invalid, directive, panicked, continuing:
		}
	}
	for p, n := range records {
		s.records += n
		p.writesRecords = others[p] <= mostOthers*n
	}
}

// settleOrder sets the order of day and month, which lines after the sample have shown.
// The scheme must not be shared yet.
func (s *scheme) settleOrder(order logline.DateOrder, sample []byte) {
	for _, p := range s.programs {
		p.layouts = slices.Clone(p.layouts)
		p.writesRecords = false
		for i, layout := range p.layouts {
			if layout.Order == logline.Unsettled {
				p.layouts[i] = layout.WithOrder(order)
			}
		}
	}
	s.records = 0
	s.timeDoubt = ""
	s.tally(sample)
}
