package logline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/severity"
)

var syslogColumns = []Column{
	{Name: "time", Kind: Time}, {Name: "level", Optional: true}, {Name: "host"}, {Name: "program"}, {Name: "pid", Kind: Int}, {Name: "msg"},
	{Name: "facility", Optional: true}, {Name: "msgid", Optional: true}, {Name: "data", Optional: true}, {Name: "procid", Optional: true},
}

const (
	syslogTime = iota
	syslogLevel
	syslogHost
	syslogProgram
	syslogPid
	_
	syslogFacility
	syslogMsgID
	syslogData
	syslogProcID // a pid that is not a number
)

// The names of the two parts of a priority.
var (
	syslogLevels = strings.Fields("emerg alert crit err warning notice info debug")
	facilities   = strings.Fields("kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit console clock " +
		"local0 local1 local2 local3 local4 local5 local6 local7")
)

// splitSyslog reads the layouts of RFC 3164 and RFC 5424, with or without the priority, which files mostly lack.
func splitSyslog(l *Layout, line []byte, r *Record) bool {
	at := r.readPriority(line)
	if at > 0 && hasAt(line, at, "1 ") {
		at += len("1 ")
	}
	end := l.stampAt(line, at, &r.Stamp)
	if end == 0 || !r.Stamp.family.isSure() || byteAt(line, end) != ' ' {
		return false
	}
	r.Cells[syslogTime] = span(at, end)
	message := 0
	if r.Stamp.family == yearFirst {
		message = r.readStructuredHeader(line, end+1)
	}
	if message == 0 {
		message = r.readTraditionalHeader(line, skip(line, end, isBlank))
	}
	if r.Cells[syslogLevel].IsNull() {
		message = l.readOwnLevel(line, message, r)
	}
	l.setMessage(line, message, r)
	return true
}

// readOwnLevel reads a level that the program put in its message, at line[at:].
// It gives the start of the message, which is past a level that opens it.
func (l *Layout) readOwnLevel(line []byte, at int, r *Record) int {
	m, found := leadingLevel(line, at)
	if !found && l.shape.level.form != noForm {
		m, found = l.shape.level.find(line, at)
	}
	if !found {
		return at
	}
	r.Cells[syslogLevel] = m.level
	if m.index > 0 || m.form == partForm {
		return at
	}
	return m.next
}

// learnOwnLevel finds where the messages of a sample have a level, if they do.
func learnOwnLevel(l *Layout, sample [][]byte) {
	var records []sampleRecord
	var r Record
	for _, line := range sample {
		if !l.Parse(line, &r) {
			continue
		}
		message := int(r.Whole.Start)
		if level := r.Cells[syslogLevel]; level.In == InLine && r.Cells[syslogFacility].IsNull() {
			message = skipBack(line, int(level.Start), func(c byte) bool { return !isBlank(c) })
		}
		records = append(records, sampleRecord{line: line, head: head{time: token{next: message}}})
	}
	l.shape.level = learnSlot(records)
}

// readPriority reads <34>, if the line starts so, and gives its end.
func (r *Record) readPriority(line []byte) int {
	priority, digits := number(line, 1)
	isBracketed := byteAt(line, 0) == '<' && byteAt(line, 1+digits) == '>'
	isPriority := digits >= 1 && digits <= 3 && priority/8 < len(facilities)
	if !isBracketed || !isPriority {
		return 0
	}
	r.Cells[syslogLevel] = r.add(syslogLevels[priority%8])
	r.Cells[syslogFacility] = r.add(facilities[priority/8])
	return digits + len("<>")
}

// readStructuredHeader reads RFC 5424's host, program, pid, message id and data, and gives the message's start or 0.
func (r *Record) readStructuredHeader(line []byte, at int) int {
	var words [4]Span
	for i := range words {
		end := find(line, at, ' ')
		if end <= at || line[end-1] == ':' {
			return 0
		}
		words[i] = unlessDash(line, at, end)
		at = end + 1
	}
	host := words[0]
	program := words[1]
	pid := words[2]
	msgID := words[3]
	end := structuredDataEnd(line, at)
	if end == 0 || !endsWord(line, end) {
		return 0
	}
	isNumber := pid.IsNull() || isInt(r.Text(line, pid))
	hasPriority := !r.Cells[syslogLevel].IsNull()
	if !hasPriority { // other logs have four words and a dash too
		hasLevelWord := severity.IsWord(r.Text(line, msgID)) || severity.IsWord(r.Text(line, program))
		if !isNumber || r.Stamp.Wall || hasLevelWord {
			return 0
		}
	}
	r.Cells[syslogHost] = host
	r.Cells[syslogProgram] = program
	r.Cells[syslogMsgID] = msgID
	r.Cells[syslogData] = unlessDash(line, at, end)
	if isNumber {
		r.Cells[syslogPid] = pid
	} else {
		r.Cells[syslogProcID] = pid
	}
	if !hasPriority {
		r.Cells[syslogLevel] = levelParameter(line[:end], at)
	}
	const byteOrderMark = "\ufeff"
	end = skip(line, end, isBlank)
	if hasAt(line, end, byteOrderMark) {
		return end + len(byteOrderMark)
	}
	return end
}

// structuredDataEnd gives the end of a dash, or of elements such as [id key="value"], or else 0.
func structuredDataEnd(line []byte, at int) int {
	if byteAt(line, at) == '-' {
		return at + 1
	}
	end := 0
	for byteAt(line, at) == '[' {
		for ; byteAt(line, at) != ']'; at++ {
			if byteAt(line, at) == '"' {
				at = closingQuote(line, at)
			}
			if at < 0 || at >= len(line) {
				return 0
			}
		}
		at++
		end = at
	}
	return end
}

// levelParameter finds level="INFO" in the structured data at text[at:].
func levelParameter(text []byte, at int) Span {
	const key = ` level="`
	i := bytes.Index(text[at:], []byte(key))
	if i < 0 {
		return Span{}
	}
	start := at + i + len(key)
	end := find(text, start, '"')
	if end < 0 || !severity.IsWord(text[start:end]) {
		return Span{}
	}
	return span(start, end)
}

// readTraditionalHeader reads "host program[pid]: ", of which any part may be missing, and gives the message's start.
func (r *Record) readTraditionalHeader(line []byte, at int) int {
	end := wordEnd(line, at)
	isHost := end > at && !isOneOf(line[end-1], ":]") && selectorDot(line[at:end]) < 0
	if isHost {
		r.Cells[syslogHost] = span(at, end)
		at = skip(line, end, isBlank)
		end = wordEnd(line, at)
	}
	if dot := selectorDot(line[at:end]); dot >= 0 && r.Cells[syslogLevel].IsNull() {
		r.Cells[syslogFacility] = span(at, at+dot)
		r.Cells[syslogLevel] = span(at+dot+1, end)
		at = skip(line, end, isBlank)
	}
	nameEnd := skip(line, at, func(c byte) bool { return !isBlank(c) && c != '[' && c != ':' })
	end = nameEnd
	_, digits := number(line, end+1)
	hasPid := byteAt(line, end) == '[' && digits > 0 && digits <= mostDigits && byteAt(line, end+1+digits) == ']'
	if hasPid {
		end += digits + len("[]")
	}
	if byteAt(line, end) == ':' {
		end++
	}
	if nameEnd == at || end == nameEnd || !endsWord(line, end) {
		return at
	}
	r.Cells[syslogProgram] = span(at, nameEnd)
	if hasPid {
		r.Cells[syslogPid] = span(nameEnd+1, nameEnd+1+digits)
	}
	return end + 1
}

// selectorDot gives the place of the dot in a word such as daemon.info, which BusyBox writes, or -1.
func selectorDot(word []byte) int {
	dot := bytes.IndexByte(word, '.')
	if dot < 0 || !severity.IsWord(word[dot+1:]) || !slices.Contains(facilities, string(word[:dot])) {
		return -1
	}
	return dot
}

// isSyslog tells syslog from other logs whose messages happen to start with two words and a colon.
func isSyslog(l *Layout, sample [][]byte) bool {
	var r Record
	var records, tagged, conclusive int
	hosts := map[string]bool{}
	for _, line := range sample {
		if !l.Parse(line, &r) {
			continue
		}
		records++
		host := r.Text(line, r.Cells[syslogHost])
		program := r.Text(line, r.Cells[syslogProgram])
		hasPriority := !r.Cells[syslogFacility].IsNull()
		hasPid := !r.Cells[syslogPid].IsNull()
		hasProgram := program != nil && !severity.IsWord(program)
		hasTag := hasProgram && isHostName(host) && (host != nil || hasPid)
		if !hasPriority && !hasTag {
			continue
		}
		tagged++
		hosts[string(host)] = true
		isTraditional := r.Stamp.family == monthName && r.Stamp.Yearless && len(hosts) == 1
		if hasPriority || isTraditional || hasPid || string(program) == "kernel" {
			conclusive++
		}
	}
	return 2*tagged > records && conclusive > 0
}

// isHostName reports whether word, if there is one, could be a host's name or address.
func isHostName(word []byte) bool {
	if word == nil {
		return true
	}
	isHostByte := func(c byte) bool { return isAlnum(c) || isOneOf(c, ".-_:") }
	isSpelledAsHost := consistsOf(word, isHostByte) && word[0] != '-'
	isNumber := consistsOf(word, isDigit) && len(word) < 12 // a container's name may be 12 digits
	isLevel := isSureLevel(word) || len(word) == 1 && isUpper(word[0])
	return isSpelledAsHost && !isNumber && !isLevel
}
