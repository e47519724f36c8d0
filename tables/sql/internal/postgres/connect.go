package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weir/weir/tables/host/secret"
)

const (
	connectTimeout = 5 * time.Second
	farewell       = 500 * time.Millisecond
	escapeAdvice   = "in a user's name, password or option, write @ as %40, / as %2F, ? as %3F, & as %26, % as %25 and a space as %20"
)

func configure(url string) (*pgconn.Config, error) {
	// With a stray "@" or "/", part of a password would be taken for a host or a
	// database, and be both sent and shown.
	_, rest, _ := strings.Cut(url, "://")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return nil, errors.New("the address is ambiguous: " + escapeAdvice)
	}
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, addressError(url)
	}
	if config.ConnectTimeout == 0 && !strings.Contains(url, "connect_timeout=") && os.Getenv("PGCONNECT_TIMEOUT") == "" {
		config.ConnectTimeout = connectTimeout
	}
	if lookUp, limit := config.LookupFunc, config.ConnectTimeout; limit > 0 { // pgx sets no limit on this step
		config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			return lookUp(ctx, host)
		}
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "weir"
	}
	return config, nil
}

// addressError says what is wrong with url and quotes none of it, as pgx's error would.
func addressError(url string) error {
	_, err := pgconn.ParseConfig(secret.Redact(url))
	if bad, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		bad.ConnString = ""
		_, why, _ := strings.Cut(bad.Error(), ": ")
		if !strings.Contains(why, "TLS") {
			why, _, _ = strings.Cut(why, " (")
		}
		return fmt.Errorf("the address or a PG variable is not valid: %s", why)
	}
	return errors.New("the address is not valid: " + escapeAdvice)
}

func connect(ctx context.Context, url string) (*pgconn.PgConn, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err == nil {
		return conn, nil
	}
	place := fmt.Sprintf("cannot connect to %s port %d", config.Host, config.Port)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return nil, fmt.Errorf("%s: %s", place, refusal.Message)
	}
	if pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: no answer in %s; connect_timeout=SECONDS in the address sets the limit", place, config.ConnectTimeout)
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	attempts := slices.Compact(strings.Split(err.Error(), "\n")) // with TLS and without
	return nil, fmt.Errorf("%s: %s", place, strings.Join(attempts, "; "))
}

// hangUp closes conn, which rolls back, and cancels a query that is still running.
func hangUp(ctx context.Context, conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	if conn.IsBusy() {
		_ = conn.CancelRequest(ctx) // if it is lost, the server stops when it next writes
	}
	_ = conn.Close(ctx) // nothing was written
	// If a read was interrupted, pgx cancels in the background, which an exit would cut short.
	select {
	case <-conn.CleanupDone():
	case <-ctx.Done():
	}
}
