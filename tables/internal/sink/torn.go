package sink

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/delimited"
)

// A last line with no line end was either torn by a crash or typed without one.
// A torn line must not become a row, and no byte is taken out of a file that others
// may be following. So it gets a seal: more text, which makes any reader reject it.
const tornLabel = "(torn)"

// An ending says how to finish the last record of a file.
type ending struct {
	seal   string
	notice string
}

func tornEnding(record []byte, seal string) ending {
	return ending{seal: seal, notice: fmt.Sprintf("the last line, %.60q, was cut short; it is marked %s, and reads as a reject", record, tornLabel)}
}

var errHalfCharacter = errors.New("the file ends in the middle of a character: mend its last line, or name its encoding with Encoding")

// checkLastCharacter refuses a file that no seal could make readable.
func (e existing) checkLastCharacter(rest []byte) error {
	unitBytes := int64(len(e.encode("\n")))
	start := len(rest) - 1
	for start > 0 && !utf8.RuneStart(rest[start]) {
		start--
	}
	endsInPartOfRune := start >= 0 && !utf8.FullRune(rest[start:])
	if e.size%unitBytes != 0 || endsInPartOfRune {
		return errHalfCharacter
	}
	return nil
}

// jsonEnding is for a file of JSON lines that has no last line end.
func (e existing) jsonEnding(ctx context.Context) (ending, error) {
	rest, err := eachBlock(ctx, e.text(), func(lines []byte) (int, bool) { return len(lines), true })
	if err != nil {
		return ending{}, err
	}
	if err := e.checkLastCharacter(rest); err != nil {
		return ending{}, err
	}
	line := bytes.TrimPrefix(rest, []byte("\ufeff"))
	err = json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	if bytes.HasPrefix(line, []byte("{")) && errors.Is(err, io.ErrUnexpectedEOF) {
		return tornEnding(line, " "+tornLabel), nil
	}
	return ending{}, nil
}

// conventions are what a file's whole records show of how it is written.
type conventions struct {
	width     int
	started   bool   // a record of the full width has come, such as the header
	short     bool   // a later one had fewer fields
	endsEmpty bool   // a later one had nothing in its last field
	lastCell  []byte // of the latest full record
}

func (c *conventions) add(cells []string) {
	if len(cells) != c.width {
		c.short = c.short || c.started && len(cells) < c.width
		return
	}
	last := cells[c.width-1]
	c.started = true
	c.endsEmpty = c.endsEmpty || last == ""
	c.lastCell = append(c.lastCell[:0], last...)
}

// cutShort reports whether a record stops where no earlier one did.
func (c *conventions) cutShort(cells []string) bool {
	if len(cells) != c.width {
		return len(cells) < c.width && !c.short
	}
	cell := cells[c.width-1]
	above := string(c.lastCell)
	switch {
	case cell == "":
		return !c.endsEmpty
	case isBool(above):
		return !isBool(cell) && (strings.HasPrefix("true", cell) || strings.HasPrefix("false", cell))
	case isDate(above):
		return len(cell) < len(above) && isDate(cell+above[len(cell):])
	case isTime(above):
		const dateAlone = len(time.DateOnly)
		return !isTime(cell) && len(cell) != dateAlone && isTime(cell+above[min(len(cell), len(above)):])
	}
	return false
}

func isBool(cell string) bool { return cell == "true" || cell == "false" }

func isDate(cell string) bool {
	_, err := time.Parse(time.DateOnly, cell)
	return err == nil
}

func isTime(cell string) bool {
	_, err := time.Parse(time.RFC3339, cell)
	return err == nil
}

// delimitedEnding is jsonEnding for delimited text. It reads the whole file, as only that shows whether a quote is open.
func (e existing) delimitedEnding(ctx context.Context, separator string, width int, hasHeader bool) (ending, error) {
	c := conventions{width: width}
	rest, err := eachBlock(ctx, e.text(), func(lines []byte) (int, bool) {
		return delimited.Records(lines, separator, c.add), true
	})
	if err != nil {
		return ending{}, err
	}
	if err := e.checkLastCharacter(rest); err != nil {
		return ending{}, err
	}
	// With these a record has too many fields, however few it had.
	surplus := strings.Repeat(separator, width) + tornLabel
	var end ending
	read := delimited.Records(rest, separator, func(cells []string) {
		switch {
		case hasHeader && !c.started: // the header alone
		case bytes.HasSuffix(rest, []byte("\r")): // only half of the line end is missing
		case c.cutShort(cells):
			end = tornEnding(rest, surplus)
		default:
			end.notice = fmt.Sprintf("the last line, %.60q, had no line end; it is kept as it is, so check that it is whole", rest)
		}
	})
	if read < len(rest) && !isStrayQuote(rest, separator, width) {
		return tornEnding(rest, `"`+surplus), nil
	}
	return end, nil
}

// isStrayQuote reports whether a quote that never closes is part of a cell's text,
// because whole rows go on after it.
func isStrayQuote(record []byte, separator string, width int) bool {
	lines := bytes.TrimRight(record, "\r\n")
	lastStart := codec.WholeLines(lines)
	isRow := bytes.Count(lines[lastStart:], []byte(separator)) == width-1
	followsQuoteLine := lastStart > 0 && width > 1
	endedTabbedLine := separator == "\t" && len(lines) < len(record)
	return isRow && (followsQuoteLine || endedTabbedLine)
}
