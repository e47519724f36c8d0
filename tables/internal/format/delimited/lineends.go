package delimited

import "bytes"

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// pastLineEnd steps over the line end at text[at], if the text has not ended.
func pastLineEnd(text []byte, at int) int {
	if at+1 < len(text) && text[at] == '\r' && text[at+1] == '\n' {
		return at + 2
	}
	return min(at+1, len(text))
}

// nextLine gives the start of the line after the one that holds text[at].
func nextLine(text []byte, at int) int {
	for at < len(text) && !isLineEnd(text[at]) {
		at++
	}
	return pastLineEnd(text, at)
}

// lastLineEnd gives the place of the last CR or LF in text, or -1.
func lastLineEnd(text []byte) int {
	at := len(text) - 1
	for at >= 0 && !isLineEnd(text[at]) {
		at--
	}
	return at
}

// lineFrom gives the line that starts at text[at], without its end.
func lineFrom(text []byte, at int) []byte {
	return bytes.TrimRight(text[at:nextLine(text, at)], "\r\n")
}

// skipLines gives the start of the line that is n lines after the one at start.
func skipLines(text []byte, start, n int) int {
	for ; n > 0 && start < len(text); n-- {
		start = nextLine(text, start)
	}
	return start
}
