package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/weir/weir/tables/internal/format/aligned"
	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/jsontext"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logfmt"
	"github.com/weir/weir/tables/internal/format/logs"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// Sniff gives a format for a text whose name and options do not tell. With
// Types, a text with no line yet can be followed, as JSON lines, logfmt or a log.
func (s Set) Sniff(text []byte, o codec.Options) *codec.Format {
	f := s.byContent()
	if len(o.Types) > 0 && !impliesDelimited(o) && isBlank(text) {
		f.Follow = s.followUndecided
	}
	return f
}

// byContent gives a format that calls Recognise on the text that it is given.
func (s Set) byContent() *codec.Format {
	return &codec.Format{
		Name: "a stream with no Format",
		Read: func(job codec.Job, text []byte) (codec.Table, error) { return s.Recognise(job, text).Read(job, text) },
		Follow: func(job codec.Job, text []byte) (codec.Stream, codec.Table, error) {
			if looksBinary(text) {
				return nil, codec.Table{}, errors.New("it is compressed or binary, so it cannot be followed; use Read")
			}
			// Half a line may look like anything.
			whole := text[:codec.WholeLines(text)]
			rest := whole[lines.Skip(whole, job.SkipRows):]
			if isBlank(rest) && !impliesDelimited(job.Options) {
				return nil, codec.Table{}, codec.ErrNoRecord
			}
			return s.Recognise(job, whole).Follow(job, text)
		},
	}
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func impliesDelimited(o codec.Options) bool { return o.Delimiter != "" || o.NoHeader || o.DecimalComma }

// Recognise gives the format that the first lines of a text are in.
func (s Set) Recognise(job codec.Job, text []byte) *codec.Format {
	rest := text[lines.Skip(text, job.SkipRows):]
	if impliesDelimited(job.Options) || delimited.NamesSeparator(text) || isBlank(rest) {
		return s.named("csv")
	}
	likeness := logs.Unlike
	if !declaresOnlyLine(job) {
		likeness = logs.Recognise(rest)
	}
	votes := countVotes(rest)
	// The commas of JSON, and the spaces of logfmt, would make a header of a banner.
	hasBanner := !votes.opensWithRecord && logs.IsStructured(rest)
	mayBeAligned := !hasBanner && !declaresOnlyLine(job)
	mayBeDelimited := !hasBanner && !votes.opensWithRecord
	switch {
	case likeness == logs.Wrapped:
		return s.named("log")
	case votes.opensWithJSON && votes.json >= votes.other:
		return s.named("jsonl")
	case isJSONDocument(rest):
		return s.named("json")
	case mayBeAligned && aligned.Recognises(text, job.SkipRows):
		return s.named("aligned")
	case likeness == logs.Sure:
		return s.named("log")
	case mayBeDelimited && delimited.Recognises(text, delimited.LayoutOf(job.Options), job.Typing.Declares):
		return s.named("csv")
	case likeness == logs.AfterHeading:
		return s.named("log")
	case votes.json > votes.logfmt && votes.json >= votes.other:
		return s.named("jsonl")
	case votes.logfmt > 0 && votes.logfmt >= votes.other:
		return s.named("logfmt")
	}
	return s.named("text")
}

// No more of a text than this is looked at.
const mostLines, mostBytes = 500, 1 << 20

// votes weigh the first lines. A line that is plainly a record outweighs a few
// that are not, and those of a Go panic, or indented as in a stack trace, count for nothing.
type votes struct {
	json, logfmt, other            int
	opensWithRecord, opensWithJSON bool
}

func countVotes(text []byte) (v votes) {
	const recordWeight = 5
	count := 0
	isPanicking := false
	var scratch []byte
	for start, end := range lines.All(text) {
		line := charset.DropColours(text[start:end], &scratch)
		isRecord := true
		switch trimmed := bytes.TrimSpace(line); {
		case len(trimmed) == 0:
			continue
		case trimmed[0] != '{' && logfmt.Recognises(line):
			v.logfmt += min(recordWeight, 2*bytes.Count(line, []byte{'='})-1)
		case structlog.OpensPanic(line):
			isRecord = false
			isPanicking = true
		case trimmed[0] != '{' && logfmt.RecognisesPrefixed(line):
			v.logfmt++
		case !jsontext.Recognises(line):
			isRecord = false
			if !isPanicking && line[0] != ' ' && line[0] != '\t' {
				v.other++
			}
		case trimmed[0] == '{':
			v.json += recordWeight
			v.opensWithJSON = v.opensWithJSON || count == 0
		default:
			v.json++
		}
		if isRecord {
			v.opensWithRecord = v.opensWithRecord || count == 0
			isPanicking = false
		}
		count++
		hasEnoughBytes := end > mostBytes && count > 2
		if count == mostLines || hasEnoughBytes {
			break
		}
	}
	return v
}

// isJSONDocument reports whether text begins as an array, or as an object of several lines.
func isJSONDocument(text []byte) bool {
	const enoughTokens = 20
	text = bytes.TrimSpace(text)
	if text[0] != '[' && text[0] != '{' {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(text[:min(len(text), mostBytes)]))
	decoder.UseNumber()
	for range enoughTokens {
		if _, err := decoder.Token(); err != nil {
			return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
	return true
}
