package repl

import (
	"fmt"
	"strings"

	"github.com/weir/weir/repl/internal/complete"
	"github.com/weir/weir/repl/internal/terminal"
	"github.com/weir/weir/repl/internal/terminal/syntax"
)

// A language tells the editor about Go and the commands.
type language struct {
	session  evaluator
	commands complete.Completer // for what is not Go, which needs no session
}

// enableCompletion tells in about Go and the commands, if it is a line editor.
func (l *loop) enableCompletion(in input) {
	if editor, ok := in.(*terminal.Terminal); ok {
		commands := complete.Completer{Commands: commandArguments(), Topics: l.helpNames}
		editor.SetLanguage(language{session: l.session, commands: commands})
	}
}

func commandArguments() map[string]string {
	arguments := map[string]string{}
	for _, command := range commands() {
		arguments[command.name] = command.argument
	}
	return arguments
}

func (language) Finished(entry string) bool { return mayBeShell(entry) || !incomplete(entry+"\n") }

func (language) Highlight(entry string) syntax.Highlight {
	if mayBeShell(entry) {
		return syntax.Text(entry, 0)
	}
	if !isCommand(entry) {
		return syntax.Go(entry, 0)
	}
	name, _ := splitCommand(entry)
	end := strings.Index(entry, name) + len(name)
	if takesCode(name) {
		return syntax.Go(entry, end)
	}
	return syntax.Text(entry, end)
}

func (l language) Complete(before string, width int) (completed, listing string) {
	result, err := l.result(before)
	if err != nil {
		return before, fmt.Sprintf("weir: completion failed: %q\n", err.Error())
	}
	return before[:len(before)-result.Erase] + result.Insert, result.Listing(width)
}

func (l language) result(entry string) (complete.Result, error) {
	name, _ := splitCommand(entry)
	needsSession := !isCommand(entry) || takesCode(name) || complete.TakesGoName(name)
	if !needsSession {
		return l.commands.Complete(entry), nil
	}
	return l.session.complete(entry)
}
