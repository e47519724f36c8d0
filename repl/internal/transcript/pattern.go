package transcript

import (
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// wildcard stands for any text within a line.
const wildcard = "[*]"

func matches(pattern, line string) bool {
	parts := strings.Split(pattern, wildcard)
	if len(parts) == 1 {
		return pattern == line
	}
	line, ok := strings.CutPrefix(line, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, line, ok = strings.Cut(line, part)
		}
	}
	return ok && strings.HasSuffix(line, parts[len(parts)-1])
}

var (
	workerNumbers   = lazyregexp.New(`\b(compute|concurrent|update|io|goroutine)-\d+`)
	footerLine      = lazyregexp.New(`^(\d+ rows? .*× \d+ columns?.* · .* in )\S+$`)
	footerWorkers   = lazyregexp.New(`-\d+(?:(?:,|\.\.)\d+)*(,? )`)
	measuredHeading = lazyregexp.New(`│ Goroutine +│.*│ +Time +│$|│ +Rows │ Live +│ Memory +│$`)
	tookLine        = lazyregexp.New(`took \d[\d.hm]*[nµm]?s$`)
	poolsHeading    = lazyregexp.New(`^│ Pool +│ Workers │ +Busy │ +Queued │ +Done │$`)
	laterCells      = lazyregexp.New(`^(.[^│┬┼┴]+[│┬┼┴]).*`)
	lastCell        = lazyregexp.New(`([│┬┼┴])[^│┬┼┴]+[│┐┤┘]$`)
	fileMarker      = lazyregexp.New(`^-- .* --$`)
)

// generalise turns output into patterns that hold on another run.
func generalise(lines []string) []string {
	patterns := make([]string, len(lines))
	var varying *lazyregexp.Regexp // cells of the table under way, which set their columns' widths too
	for i, line := range lines {
		if strings.HasPrefix(line, "┌") {
			switch heading := lines[min(i+1, len(lines)-1)]; {
			case measuredHeading.MatchString(heading):
				varying = lastCell
			case poolsHeading.MatchString(heading):
				varying = laterCells
			}
		}
		if varying != nil {
			line = varying.ReplaceAllString(line, "$1"+wildcard)
			if strings.HasPrefix(line, "└") {
				varying = nil
			}
		}
		if m := footerLine.FindStringSubmatch(line); m != nil {
			line = footerWorkers.ReplaceAllString(m[1], "-"+wildcard+"$1") + wildcard
			line = strings.Replace(line, "serial-"+wildcard, "serial-1", 1)
		}
		line = tookLine.ReplaceAllLiteralString(line, "took "+wildcard)
		patterns[i] = disguise(workerNumbers.ReplaceAllString(line, "$1-"+wildcard))
	}
	return patterns
}

// disguise keeps a line of output from being read back as anything else.
func disguise(line string) string {
	if text, ok := strings.CutSuffix(line, "\r"); ok {
		line = text + wildcard
	}
	if hasPrompt(line, Prompt) || hasPrompt(line, Continuation) || fileMarker.MatchString(line) {
		return wildcard + line
	}
	return line
}
