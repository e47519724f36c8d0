package sqlite

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // it sets the library up for this platform
	lib "modernc.org/sqlite/lib"

	"github.com/weir/weir/tables/sql/internal/gather"
)

const (
	lockWait = 2 * time.Second       // for a writer to release its lock
	pause    = 20 * time.Millisecond // between two attempts, or two interrupts
)

// A conn is a database that is open for one statement. One goroutine uses it, apart from
// the interrupt of interruptOn, which SQLite allows from any thread.
type conn struct {
	tls           *libc.TLS
	db, statement uintptr
	owned         []uintptr // C memory
}

// copy gives s as a C string that lasts as long as c.
func (c *conn) copy(s string) uintptr {
	p, err := libc.CString(s)
	if err != nil {
		panic(err) // out of memory; the task reports it
	}
	c.owned = append(c.owned, p)
	return p
}

// newPointer gives room for a pointer that SQLite fills in.
func (c *conn) newPointer() uintptr { return c.copy(strings.Repeat("\x00", 8)) }

func (c *conn) open(path string) error {
	db := c.newPointer()
	code := lib.Xsqlite3_open_v2(c.tls, c.copy(path), db, lib.SQLITE_OPEN_READONLY|lib.SQLITE_OPEN_NOMUTEX, 0)
	c.db = libc.AtomicLoadPUintptr(db)
	if err := c.check(code); err != nil {
		return err
	}
	// Stored views may have strings in double quotes; see checkQuotedNames.
	on := libc.NewVaList(int32(1), uintptr(0))
	c.owned = append(c.owned, on)
	return c.check(lib.Xsqlite3_db_config(c.tls, c.db, lib.SQLITE_DBCONFIG_DQS_DML, on))
}

func (c *conn) close() {
	lib.Xsqlite3_finalize(c.tls, c.statement)
	lib.Xsqlite3_close_v2(c.tls, c.db)
	for _, p := range c.owned {
		libc.Xfree(c.tls, p)
	}
	c.tls.Close()
}

// check gives the error for one of SQLite's result codes.
func (c *conn) check(code int32) error {
	switch code {
	case lib.SQLITE_OK:
		return nil
	case lib.SQLITE_BUSY:
		return fmt.Errorf("the database is still locked by a writer after %s", lockWait)
	}
	return errors.New(libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db)))
}

// prepare compiles the query, and refuses it unless it is one statement that only reads.
func (c *conn) prepare(ctx context.Context, query string) error {
	start := c.copy(query)
	statement := c.newPointer()
	tail := c.newPointer()
	code := retryWhileBusy(ctx, func() int32 { return lib.Xsqlite3_prepare_v2(c.tls, c.db, start, -1, statement, tail) })
	c.statement = libc.AtomicLoadPUintptr(statement)
	if err := c.check(code); err != nil {
		return err
	}
	compiledBytes := libc.AtomicLoadPUintptr(tail) - start
	if !isBlank(query[compiledBytes:]) {
		return gather.ErrSeveral
	}
	hasColumns := lib.Xsqlite3_column_count(c.tls, c.statement) > 0
	onlyReads := lib.Xsqlite3_stmt_readonly(c.tls, c.statement) != 0
	if !hasColumns || !onlyReads {
		return gather.ErrNoRows
	}
	return c.checkQuotedNames(ctx, query)
}

// isBlank reports whether sql has only spaces, semicolons and comments. Compiling
// it to find out would carry out a PRAGMA.
func isBlank(sql string) bool {
	for {
		sql = strings.TrimLeft(sql, " \t\r\n\f;")
		switch {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql == ""
		}
	}
}

// retryWhileBusy tries again while a writer has the lock. SQLite's own wait cannot be interrupted.
func retryWhileBusy(ctx context.Context, try func() int32) int32 {
	deadline := time.Now().Add(lockWait)
	for {
		code := try()
		if code != lib.SQLITE_BUSY || ctx.Err() != nil || time.Now().After(deadline) {
			return code
		}
		time.Sleep(pause)
	}
}

// interruptOn stops the statement once ctx ends. The caller must call stop before close.
func (c *conn) interruptOn(ctx context.Context) (stop func()) {
	stopped := make(chan struct{})
	done := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(done)
		tls := libc.NewTLS()
		defer tls.Close()
		for { // an interrupt that comes before the first step is forgotten
			lib.Xsqlite3_interrupt(tls, c.db)
			select {
			case <-stopped:
				return
			case <-time.After(pause):
			}
		}
	})
	return func() {
		close(stopped)
		prevented := prevent()
		if !prevented {
			<-done
		}
	}
}
