//go:build linux

package sql_test

import (
	"crypto/rand"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weir/weir/tables"
)

func TestPostgresOnlyReads(t *testing.T) {
	t.Parallel()
	d := open(t, postgres(t).schema(t, `CREATE TABLE t AS SELECT 1 AS n; CREATE SEQUENCE ids;
		CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING n'`), tables.Config{})
	for query, want := range map[string]string{
		"":                          "only reads",
		"DELETE FROM t":             "only reads",
		"DROP TABLE t":              "only reads",
		"COMMIT":                    "only reads",
		"SELECT 1 INTO u":           "only reads",
		"COPY t TO STDOUT":          "only reads",
		"DELETE FROM t RETURNING n": "read-only transaction",
		"SELECT wipe()":             "read-only transaction",
		"SELECT nextval('ids')":     "read-only transaction",
		"WITH d AS (DELETE FROM t RETURNING n) SELECT * FROM d":           "read-only transaction",
		"SELECT set_config('transaction_read_only', 'off', true), wipe()": "read-write mode",
		"SELECT 1; SELECT 2":         "several statements",
		"COMMIT; DELETE FROM t":      "several statements",
		"SELECT 1\x00; DROP TABLE t": "zero byte",
		"SELECT nn FROM t":           `column "nn" does not exist, at character 8; Perhaps you meant`,
		"SELECT 1 / (5000 - n) FROM generate_series(1, 9000) n": "division by zero",
	} {
		wantError(t, d.read(query), want)
	}
	wantError(t, open(t, d.url+"&statement_timeout=1s", tables.Config{}).read(sleep), "statement timeout")
	d.want(t, "int: 1", "", "SELECT n FROM t; -- a comment; and no more")
	// A read-only transaction lets this one through, so it is the rollback that undoes it.
	d.read("EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1")
	wantError(t, d.read("TABLE u"), `relation "u" does not exist`)
}

// watch names a connection, and gives the number of those with the name that meet a condition.
func watch(t *testing.T) (option string, count func(condition string) int) {
	d, name := open(t, postgres(t).url(), tables.Config{}), rand.Text()
	return "&application_name=" + name, func(condition string) int {
		table := d.read("SELECT pid FROM pg_stat_activity WHERE application_name = $1 AND "+condition, name)
		must(t, table.Err())
		return table.Size()
	}
}

const sleep, asleep = "SELECT pg_sleep(3600)", "wait_event = 'PgSleep'"

func TestInterruptingStopsTheServer(t *testing.T) {
	t.Parallel()
	s := postgres(t)
	for _, c := range []struct{ options, query, running string }{
		{"", sleep, asleep},
		{"&sslmode=disable", sleep, asleep},
		{"&host=" + s.dir, sleep, asleep},
		{"", "SELECT generate_series(1, 1e12::int8)", "state = 'active' AND query LIKE '%generate%'"},
	} {
		name, count := watch(t)
		interrupt(t, s.url()+name+c.options, c.query, func() { await(t, "the query", func() bool { return count(c.running) == 1 }) })
		await(t, "the query to end", func() bool { return count("true") == 0 })
	}
}

// A request to cancel goes by a connection of its own, which may fail. A weir that is killed sends none.
func TestTheServerStopsWhenTheConnectionIsLost(t *testing.T) {
	t.Parallel()
	s := postgres(t)
	if open(t, s.url(), tables.Config{}).read("SHOW client_connection_check_interval").Err() != nil {
		t.Skip("it needs PostgreSQL 14")
	}
	var used atomic.Bool
	cut := make(chan struct{})
	relay := imitate(t, func(client net.Conn) {
		defer client.Close()
		if used.Swap(true) {
			return
		}
		if server, err := net.Dial("tcp", s.host()); err == nil {
			defer server.Close()
			go func() { _, _ = io.Copy(server, client) }()
			go func() { _, _ = io.Copy(client, server) }()
			<-cut
		}
	})
	name, count := watch(t)
	d, done := open(t, strings.Replace(s.url(), s.host(), relay, 1)+name, tables.Config{}), make(chan *tables.Table, 1)
	go func() { done <- d.read(sleep) }()
	await(t, "the query", func() bool { return count(asleep) == 1 })
	close(cut)
	wantError(t, <-done, "the connection to the server was lost")
	await(t, "the query to end", func() bool { return count("true") == 0 })
}

func TestPostgresPastTheMemoryLimit(t *testing.T) {
	name, count := watch(t)
	d := open(t, postgres(t).url()+name+"&sslmode=disable", tables.Config{MaxMemory: memoryLimit})
	for _, query := range []string{
		"SELECT n, n, n, n, n, n, n, n FROM (SELECT generate_series(1, 1e12::int8)) s(n)",
		"SELECT repeat('x', 3000000) || n FROM generate_series(1, 15) n",
		"SELECT repeat('x', 40000000)",
		"SELECT array_fill(1000, ARRAY[1000]) FROM generate_series(1, 1500)",
	} {
		wantError(t, d.read(query), "would pass the memory limit")
	}
	await(t, "the queries to end", func() bool { return count("true") == 0 })
	d.want(t, "int: 1", "", "SELECT 1")
}
