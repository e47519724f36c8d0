package transcript

import (
	"regexp"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
	"github.com/weir/weir/tables/host/secret"
)

// unprintable matches colours, and each character that a replay may spell out
// instead of printing. An invalid byte matches as U+FFFD.
var unprintable = lazyregexp.New(`(?:\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}\x{fffd}])+`)

var (
	tableLine = lazyregexp.New(`^[┌│├└]`)
	padding   = lazyregexp.New(`─+| +`)
	wildcards = lazyregexp.New(`(?:\[\*\]){2,}`)
)

// Entry gives the lines of a transcript that type input, without its secrets.
func Entry(input string) string {
	return Prompt + strings.ReplaceAll(secret.MaskCode(input), "\n", "\n"+Continuation) + "\n"
}

// Expecting gives the lines of a transcript that match output on another run.
// What varies matches, if it is not nil, may differ too, and so may secrets.
func Expecting(output string, varies *regexp.Regexp, secrets *secret.Set) string {
	if varies != nil {
		output = varies.ReplaceAllLiteralString(output, wildcard)
	}
	masked := secrets.MaskOutput(output, wildcard)
	var text strings.Builder
	for _, line := range generalise(splitLines(unprintable.ReplaceAllLiteralString(masked, wildcard))) {
		if masked != output && tableLine.MatchString(line) {
			// On replay a secret has another length, and so has its column.
			line = padding.ReplaceAllLiteralString(line, wildcard)
			line = wildcards.ReplaceAllLiteralString(line, wildcard)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
