package repl

import (
	"context"
	"fmt"

	"github.com/weir/weir/repl/internal/complete"
	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/repl/internal/transcript"
)

// A completingInput is a terminal whose Tab knows the script, and the entry's earlier lines.
type completingInput struct {
	*terminal.Terminal
	session  evaluator
	commands complete.Completer // for what is not Go, which needs no session
	earlier  []byte
}

// withCompletion gives in its Tab key, if it is a terminal.
func (l *loop) withCompletion(in input) input {
	editor, ok := in.(*terminal.Terminal)
	if !ok {
		return in
	}
	c := &completingInput{Terminal: editor, session: l.session, commands: complete.Completer{Commands: commandArguments(), Topics: l.helpNames}}
	editor.OnTab(c.complete)
	return c
}

func commandArguments() map[string]string {
	arguments := map[string]string{}
	for _, command := range commands() {
		arguments[command.name] = command.argument
	}
	return arguments
}

func (c *completingInput) ReadLine(ctx context.Context, prompt string) (string, error) {
	if prompt != transcript.Continuation {
		c.earlier = nil
	}
	line, err := c.Terminal.ReadLine(ctx, prompt)
	c.earlier = append(c.earlier, line+"\n"...)
	return line, err
}

func (c *completingInput) complete(before string, width int) (completed, listing string) {
	result, err := c.result(string(c.earlier) + before)
	if err != nil {
		return before, fmt.Sprintf("weir: completion failed: %q\n", err.Error())
	}
	return before[:len(before)-result.Erase] + result.Insert, complete.Listing(result.Candidates, width)
}

func (c *completingInput) result(entry string) (complete.Result, error) {
	if name, _ := splitCommand(entry); isCommand(entry) && !takesCode(name) {
		return c.commands.Complete(entry), nil
	}
	return c.session.complete(entry)
}
