// Package postgres runs a query in PostgreSQL, in a transaction that may only read. Start with Fetch.
//
// It sends each argument as text (arguments.go). For each column of the result it chooses a
// decoder (types.go), which keeps the cells until they are all there to decide its type.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weir/weir/tables/sql/internal/argument"
	"github.com/weir/weir/tables/sql/internal/gather"
)

// Fetch is a gather.Fetch.
func Fetch(ctx context.Context, url, query string, args []any, result *gather.Result) error {
	config, err := configure(url)
	if err != nil {
		return err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return connectError(config, err)
	}
	defer hangUp(ctx, conn)
	if err := begin(ctx, conn, config.ConnectTimeout); err != nil {
		return fmt.Errorf("cannot start a transaction: %s", reason(config, err))
	}
	if !statesZone(config) {
		if err := setZone(ctx, conn, result.Zone); err != nil {
			return fmt.Errorf("cannot set the time zone %s: %w", result.Zone, err)
		}
	}
	s := &session{conn: conn, zone: result.Zone, types: map[uint32]dataType{}}
	err = s.fetch(ctx, query, args, result)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return explain(refusal, query)
	}
	if err != nil && conn.IsClosed() {
		return fmt.Errorf("the connection to the server was lost: %w", err)
	}
	return err
}

// begin starts the transaction. It has a time limit, unless that is 0, because a pooler
// signs a client in even when it has no server.
func begin(ctx context.Context, conn *pgconn.PgConn, limit time.Duration) error {
	const (
		// What comes as text, such as a range or a point, must be unambiguous and have all its digits.
		readOnly = "BEGIN READ ONLY; SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3"
		// This ends a query whose client is gone, in case no request to cancel it arrives.
		checkClient = "; SET LOCAL client_connection_check_interval = 1000"
	)
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	err := conn.Exec(ctx, readOnly+checkClient).Close()
	_, refused := errors.AsType[*pgconn.PgError](err)
	if refused && !conn.IsClosed() { // a server before version 14, or on Windows, has no such check
		return conn.Exec(ctx, "ROLLBACK; "+readOnly).Close()
	}
	return err
}

func (s *session) fetch(ctx context.Context, query string, args []any, result *gather.Result) error {
	statement, err := s.prepare(ctx, query, args)
	if err != nil {
		return err
	}
	params := make([][]byte, len(args))
	for i, arg := range args {
		params[i], err = s.encode(arg, statement.ParamOIDs[i])
		if err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	decoders := make([]decoder, len(statement.Fields))
	formats := make([]int16, len(statement.Fields))
	for i, field := range statement.Fields {
		decoders[i], formats[i], err = s.decoder(ctx, field)
		if err != nil {
			return err
		}
		result.Add(field.Name, decoders[i])
	}
	// The transaction has held its locks since prepare, so the columns are still the same.
	rows := s.conn.ExecParams(ctx, query, params, statement.ParamOIDs, nil, formats)
	for rows.NextRow() {
		for i, cell := range rows.Values() {
			if err := result.Admit(len(cell)); err != nil {
				return err
			}
			if err := decoders[i].add(cell); err != nil {
				return fmt.Errorf("column %q: %w", statement.Fields[i].Name, err)
			}
		}
		if err := cmp.Or(result.EndRow(), ctx.Err()); err != nil {
			return err // without rows.Close, which would read all the rest
		}
	}
	_, err = rows.Close()
	return err
}

// prepare lets the server infer the parameters' types, and then overrules those
// that would change an argument.
func (s *session) prepare(ctx context.Context, query string, args []any) (*pgconn.StatementDescription, error) {
	statement, err := s.conn.Prepare(ctx, "", query, gather.Map(args, declaredType))
	if err != nil {
		return nil, err
	}
	if len(statement.Fields) == 0 {
		return nil, gather.ErrNoRows
	}
	if err := argument.CheckCount(len(statement.ParamOIDs), args); err != nil {
		return nil, err
	}
	oids := statement.ParamOIDs
	changed := false
	for i, arg := range args {
		inferred, err := s.resolve(ctx, oids[i])
		if err != nil {
			return nil, err
		}
		if better := s.betterType(arg, inferred); better != 0 {
			oids[i] = better
			changed = true
		}
	}
	if changed {
		return s.conn.Prepare(ctx, "", query, oids)
	}
	return statement, nil
}

// explain puts a server's error in the user's terms.
func explain(refusal *pgconn.PgError, query string) error {
	const syntaxError, unknownType = "42601", "42P18"
	if refusal.Code == syntaxError && refusal.Routine == "exec_parse_message" { // the message may be translated
		return gather.ErrSeveral
	}
	text := refusal.Message
	if refusal.Position > 0 {
		text += fmt.Sprintf(", at character %d", refusal.Position)
	}
	usesQuestionMarks := strings.Contains(query, "?") && !strings.Contains(query, "$1")
	if refusal.Code == syntaxError && usesQuestionMarks {
		text += "; PostgreSQL's parameters are $1, $2 and so on, not ?"
	}
	if refusal.Code == unknownType {
		text += ": the query must use each argument, and may need a cast such as $1::int"
	}
	for _, more := range []string{refusal.Detail, refusal.Hint} {
		if more != "" {
			text += "; " + more
		}
	}
	return fmt.Errorf("%s (SQLSTATE %s)", text, refusal.Code)
}
