package layout

import (
	"strconv"
	"strings"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/escape"
)

const (
	nullText = "null"
	// searchedBytes is how far into a cell the grid looks for matches and line ends.
	searchedBytes = 16 << 10
	// bytesPerCell bounds the text that is looked at to fill one cell of the screen.
	bytesPerCell = 8
)

// cellSpans gives a value on one line of at most room cells. Its work does not
// grow with the value.
func cellSpans(cell host.Cell, search *host.Needle, room int) []span {
	switch {
	case cell.Null:
		return cutSpans([]span{{nullText, aside}}, room)
	case cell.Text == nullText:
		return cutSpans(mark(`"null"`, search), room)
	}
	more := moreLines(cell.Text)
	if 2*widthOf(more) > room {
		more = ""
	}
	room -= widthOf(more)
	text := cell.Text
	var spans []span
	if from := excerptStart(text, search, room); from > 0 {
		text = text[from:]
		spans = []span{{ellipsis, aside}}
	}
	shown := head(text, bytesPerCell*(room+1))
	first, _, ended := strings.Cut(shown, "\n")
	if ended && more != "" {
		spans = append(spans, mark(strings.TrimSuffix(first, "\r"), search)...)
	} else {
		spans = append(spans, mark(shown, search)...)
		if len(shown) < len(text) {
			spans = append(spans, span{ellipsis, ordinary})
		}
	}
	return append(cutSpans(spans, room), span{more, aside})
}

// moreLines says how many lines follow the first, or gives "".
func moreLines(text string) string {
	if !strings.Contains(head(text, searchedBytes), "\n") {
		return ""
	}
	if len(text) > searchedBytes {
		return " ↵+…"
	}
	n := strings.Count(strings.TrimSuffix(text, "\n"), "\n")
	if n == 0 {
		return " ↵"
	}
	return " ↵+" + strconv.Itoa(n)
}

// excerptStart gives the offset from which text shows its first match in room cells.
func excerptStart(text string, search *host.Needle, room int) int {
	if search == nil {
		return 0
	}
	at, end := search.Index(head(text, searchedBytes))
	if at <= 0 {
		return 0
	}
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	throughMatch := escape.Text(text[lineStart:end], "")
	start, width := fitting(throughMatch, room)
	endsText := end == len(text)
	matchFits := start == throughMatch && (width < room || endsText) // or an ellipsis needs the last cell
	if lineStart == 0 && matchFits {
		return 0
	}
	from := max(lineStart, boundary(text, at-max(room-(end-at), 0)/3))
	for from < at && (text[from] == '\t' || text[from] == ' ') {
		from++
	}
	return from
}

// cellWidth is the room that a value wants, up to about most.
func cellWidth(cell host.Cell, most int) int {
	width := spansWidth(cellSpans(cell, nil, most))
	if more := moreLines(cell.Text); more != "" {
		return max(width, 2*widthOf(more))
	}
	return width
}
