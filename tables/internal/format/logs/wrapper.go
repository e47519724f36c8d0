package logs

import (
	"bytes"
	"time"
	"unsafe"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/jsontext"
)

// A wrapper is what a container runtime or its client puts around each line of a program.
type wrapper uint8

const (
	unwrapped  wrapper = iota
	cri                // 2026-03-04T10:00:00Z stdout F text
	docker             // {"log":"text\n","stream":"stdout","time":"2026-03-04T10:00:00Z"}
	compose            // api-1  | text
	kubectl            // [pod/api-1/app] text
	timestamps         // 2026-03-04T10:00:00.000000000Z text
)

// labels gives the names of the columns that say whose a line is.
func (w wrapper) labels() []string {
	switch w {
	case cri, docker:
		return []string{"stream"}
	case compose:
		return []string{"service"}
	case kubectl:
		return []string{"pod", "container"}
	case unwrapped, timestamps:
	}
	return nil
}

// splits reports whether the wrapper writes a long line in parts.
func (w wrapper) splits() bool { return w == cri || w == docker }

// dockerLineEnd is in each line of Docker's that is not a part.
const dockerLineEnd = `\n","stream":"`

// mayHaveParts is false only if no line of text is a part that a later one continues.
func (w wrapper) mayHaveParts(text []byte) bool {
	if w == docker {
		return bytes.Count(text, []byte(dockerLineEnd)) < charset.Lines(text)
	}
	if w != cri {
		return false
	}
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], 'P')
		if next < 0 {
			return false
		}
		at += next
		if bytes.HasSuffix(text[:at], []byte("stdout ")) || bytes.HasSuffix(text[:at], []byte("stderr ")) {
			return true
		}
	}
}

// A line is one that a program wrote, and what its wrapper says of it.
type line struct {
	// start and end are those of its first and last parts, without the line end.
	start, end int
	// next is where the line after its first part starts.
	next   int
	labels [2][]byte // as wrapper.labels names them
	time   []byte    // in RFC 3339, or nil
	body   []byte
	// log and others are Docker's: the text with its line end and colours, and any further keys.
	log    []byte
	others []jsontext.Member
	isPart bool
	// isInvalid is set if it is not UTF-8.
	isInvalid bool
}

// A peeler takes the wrapper off one line at a time, and owns the memory of the last.
type peeler struct {
	wrapper wrapper
	isTimed bool // a time follows a compose or kubectl prefix
	json    *jsontext.Splitter
	plain   []byte
}

// peel reports whether text has the wrapper. If not, it is all the line's body.
func (p *peeler) peel(text []byte, l *line) bool {
	text = charset.DropColours(text, &p.plain)
	*l = line{others: l.others[:0]}
	var isWrapped bool
	switch p.wrapper {
	case unwrapped:
	case cri:
		isWrapped = l.peelCRI(text)
	case docker:
		isWrapped = p.peelDocker(text, l)
	case compose:
		isWrapped = l.peelService(text)
	case kubectl:
		isWrapped = l.peelPod(text)
	case timestamps:
		l.time, l.body = cutTime(text)
		return l.time != nil
	}
	switch {
	case !isWrapped:
		*l = line{body: text, others: l.others[:0]}
	case p.isTimed:
		l.time, l.body = cutTime(l.body)
	}
	return isWrapped
}

var space = []byte{' '}

func (l *line) peelCRI(text []byte) bool {
	l.time, text = cutTime(text)
	stream, text, _ := bytes.Cut(text, space)
	tags, body, _ := bytes.Cut(text, space)
	tag, _, _ := bytes.Cut(tags, []byte{':'})
	l.labels[0] = stream
	l.body = body
	l.isPart = string(tag) == "P"
	isStream := string(stream) == "stdout" || string(stream) == "stderr"
	isTag := l.isPart || string(tag) == "F"
	return l.time != nil && isStream && isTag
}

func (p *peeler) peelDocker(text []byte, l *line) bool {
	if p.json == nil {
		p.json = jsontext.NewSplitter(infer.Options{})
	}
	members, _ := p.json.Split(text)
	for _, m := range members {
		switch {
		case m.Name == logName && l.log == nil && m.Class == infer.Strings:
			l.log = m.Text
		case m.Name == "stream" && l.labels[0] == nil:
			l.labels[0] = m.Text
		case m.Name == timeName && l.time == nil && isTime(m.Text):
			l.time = m.Text
		default:
			l.others = append(l.others, m)
		}
	}
	l.body = l.log
	l.isPart = !bytes.HasSuffix(l.log, []byte{'\n'})
	return l.log != nil && l.labels[0] != nil && l.time != nil
}

func (l *line) peelService(text []byte) bool {
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	body, hasBar := bytes.CutPrefix(bytes.TrimLeft(text[n:], " "), []byte{'|'})
	l.labels[0] = text[:n]
	l.body = bytes.TrimPrefix(body, space)
	if !hasBar || n == 0 {
		return false
	}
	hasSpaceAfter := len(body) == 0 || body[0] == ' '
	return text[n] == ' ' && hasSpaceAfter
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func isNameByte(c byte) bool {
	isDigit := c-'0' < 10
	return isLetter(c) || isDigit || c == '_' || c == '-' || c == '.'
}

func (l *line) peelPod(text []byte) bool {
	prefix, body, _ := bytes.Cut(text, space)
	names, opens := bytes.CutPrefix(prefix, []byte("[pod/"))
	names, closes := bytes.CutSuffix(names, []byte{']'})
	l.labels[0], l.labels[1], _ = bytes.Cut(names, []byte{'/'})
	l.body = body
	return opens && closes
}

// cutTime gives the RFC 3339 time that is the first word of text, or nil, and the rest.
func cutTime(text []byte) (stamp, rest []byte) {
	stamp, rest, _ = bytes.Cut(text, space)
	if !isTime(stamp) {
		return nil, text
	}
	return stamp, rest
}

func isTime(text []byte) bool {
	const shortest = len("2006-01-02T15:04:05Z")
	if len(text) < shortest || text[4] != '-' || text[10] != 'T' {
		return false
	}
	_, err := time.Parse(time.RFC3339, view(text))
	return err == nil
}

// view gives text as a string, which must not outlive a change to it.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
