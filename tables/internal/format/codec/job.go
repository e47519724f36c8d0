package codec

import (
	"fmt"
	"time"

	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/work"
)

// Options hold what the user said about a file. The zero value finds out the rest.
type Options struct {
	Format       string
	Types        []string
	Delimiter    string
	DecimalComma bool
	Nulls        []string
	NullsSet     bool // Nulls, even if empty, replace the defaults
	SkipRows     int
	NoHeader     bool
	Encoding     string
	Sheet        string
	Pattern      string
	Strict       bool
	// Also has further paths, whose files join those of the first.
	Also []string

	ForSpreadsheet bool
	Verbatim       bool

	FromEnd  bool
	KeepRows int
	KeepFor  time.Duration
	Blink    bool
}

func (o Options) hasNulls() bool { return o.NullsSet || len(o.Nulls) > 0 }

// A Job is one call of a format.
type Job struct {
	Options
	// Run is on the compute pool.
	Run *work.Run
	// Typing is Types, Nulls and DecimalComma parsed, with the engine's zone.
	Typing infer.Options
	// PieceBytes is about how much text a worker should take at a time. No
	// result may depend on it.
	PieceBytes int
	// Date is when the text was last written, or the present if that is not known.
	// Times that state no year take it from this.
	Date time.Time
	// OnGuard, if set, has CSV and TSV guard the text that a spreadsheet would run.
	// It is called for each such text, on any goroutine.
	OnGuard func()
}

// NewJob parses the options.
func NewJob(run *work.Run, zone *time.Location, o Options) (Job, error) {
	const bytesPerRow = 128
	job := Job{Options: o, Run: run, PieceBytes: run.ChunkRows * bytesPerRow}
	job.Typing = infer.Options{Nulls: o.Nulls, NullsSet: o.hasNulls(), DecimalComma: o.DecimalComma, Zone: zone}
	for _, text := range o.Types {
		d, err := infer.ParseDeclaration(text)
		if err != nil {
			return job, err
		}
		job.Typing.Types = append(job.Typing.Types, d)
	}
	return job, nil
}

// RefuseText refuses, for a typed format, the options that are about text or sheets.
func (o Options) RefuseText(format string) error {
	for _, option := range []struct {
		name  string
		given bool
	}{
		{"Delimiter", o.Delimiter != ""},
		{"DecimalComma", o.DecimalComma},
		{"Nulls", o.hasNulls()},
		{"SkipRows", o.SkipRows != 0},
		{"NoHeader", o.NoHeader},
		{"Encoding", o.Encoding != ""},
		{"Sheet", o.Sheet != ""},
		{"Pattern", o.Pattern != ""},
		{"ForSpreadsheet", o.ForSpreadsheet},
	} {
		if option.given {
			return fmt.Errorf("%s does not apply to %s", option.name, format)
		}
	}
	return nil
}
