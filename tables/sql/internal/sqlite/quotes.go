package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"modernc.org/libc"
	_ "modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// enclosed matches the tokens in which a double quote can stand: strings,
// comments and quoted names.
var enclosed = lazyregexp.New(`(?s)'[^']*'|--[^\n]*|/\*.*?(?:\*/|$)|\[[^\]]*\]|"(?:[^"]|"")*"|` + "`[^`]*`")

// checkQuotedNames refuses a query in which a "name" names nothing. SQLite takes
// that for a string, which stored views rely on, so a misspelled column would be
// text in every row. A name in backticks is never a string, so a copy of the
// query with those is compiled, and not run.
func (c *conn) checkQuotedNames(ctx context.Context, query string) error {
	var names []string
	strict := enclosed.ReplaceAllStringFunc(query, func(token string) string {
		if token[0] != '"' {
			return token
		}
		name := strings.ReplaceAll(token[1:len(token)-1], `""`, `"`)
		names = append(names, name)
		return " `" + strings.ReplaceAll(name, "`", "``") + "` "
	})
	if len(names) == 0 {
		return nil
	}
	text := c.copy(strict)
	statement := c.newPointer()
	code := retryWhileBusy(ctx, func() int32 { return lib.Xsqlite3_prepare_v2(c.tls, c.db, text, -1, statement, 0) })
	err := c.check(code)
	lib.Xsqlite3_finalize(c.tls, libc.AtomicLoadPUintptr(statement))
	if err == nil {
		return nil
	}
	name, unknown := strings.CutPrefix(err.Error(), "no such column: ")
	if unknown && slices.Contains(names, name) {
		return fmt.Errorf("no such column: %q; a string goes in single quotes", name)
	}
	return err
}
