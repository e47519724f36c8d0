// Package transcript reads, compares and rewrites recorded console dialogues.
// Users store the format, so whatever opens today must keep opening.
// Start at [Parse] and [Transcript.Revised]; record.go writes new ones.
package transcript

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// The prompts that precede input.
const (
	Prompt       = "weir> "
	Continuation = "  ... "
)

// A Transcript is a dialogue and the files that it needs.
type Transcript struct {
	Preamble []string // commentary before the first prompt
	Steps    []Step
	Fixtures []txtar.File
}

// A Step is one entry at the prompt and what it prints.
type Step struct {
	Line   int      // of the prompt, counting from 1
	typed  []string // with prompts, as in the file
	Output []string // patterns, one for each line
}

// Parse reads a txtar archive whose comment is the dialogue.
func Parse(data []byte) (*Transcript, error) {
	archive := txtar.Parse(bytes.TrimPrefix(data, []byte("\ufeff")))
	t := &Transcript{Fixtures: archive.Files}
	var step *Step
	for i, line := range splitLines(string(archive.Comment)) {
		line = strings.TrimSuffix(line, "\r")
		switch {
		case hasPrompt(line, Prompt):
			t.Steps = append(t.Steps, Step{Line: i + 1, typed: []string{line}})
			step = &t.Steps[len(t.Steps)-1]
		case step == nil:
			t.Preamble = append(t.Preamble, line)
		case hasPrompt(line, Continuation) && len(step.Output) == 0:
			step.typed = append(step.typed, line)
		default:
			step.Output = append(step.Output, line)
		}
	}
	if step == nil {
		return nil, errors.New(`not a transcript: no line starts with "` + Prompt + `"`)
	}
	return t, nil
}

// hasPrompt allows for editors, which strip the space after a bare prompt.
func hasPrompt(line, prompt string) bool { return strings.HasPrefix(line+" ", prompt) }

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Input is what was typed, without prompts.
func (s Step) Input() string {
	lines := make([]string, len(s.typed))
	for i, line := range s.typed {
		lines[i] = line[min(len(line), len(Prompt)):]
	}
	return strings.Join(lines, "\n")
}

// Dialogue is the text before the fixtures.
func (t *Transcript) Dialogue() []byte {
	lines := slices.Clone(t.Preamble)
	for _, s := range t.Steps {
		lines = append(lines, s.typed...)
		lines = append(lines, s.Output...)
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

// Bytes is the whole file.
func (t *Transcript) Bytes() []byte {
	return txtar.Format(&txtar.Archive{Comment: t.Dialogue(), Files: t.Fixtures})
}

// Revised returns the transcript that expects outputs, one for each step.
// Its dialogue equals t's exactly when t matches them.
func (t *Transcript) Revised(outputs []string) *Transcript {
	revised := *t
	revised.Steps = slices.Clone(t.Steps)
	for i, s := range t.Steps {
		revised.Steps[i].Output = revise(s.Output, splitLines(outputs[i]))
	}
	return &revised
}

// revise gives patterns for lines. It keeps old ones that still match, counting
// from either end, since their wildcards may have been written by hand.
func revise(old, lines []string) []string {
	patterns := generalise(lines)
	for i, line := range lines {
		for _, j := range []int{i, i + len(old) - len(lines)} {
			if 0 <= j && j < len(old) && matches(old[j], line) {
				patterns[i] = old[j]
				break
			}
		}
	}
	return patterns
}
