package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	neturl "net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weir/weir/tables/host/secret"
)

const (
	connectTimeout = 5 * time.Second
	closeTimeout   = 500 * time.Millisecond // for canceling a query and closing the connection
	escapeAdvice   = "in a user's name, password or option, write @ as %40, / as %2F, ? as %3F, & as %26, % as %25 and a space as %20"
)

// configure parses a URL, with the PG variables, and adds weir's defaults.
func configure(url string) (*pgconn.Config, error) {
	// With a stray "@" or "/", part of a password would be taken for a host or a
	// database, and be both sent and shown.
	_, rest, _ := strings.Cut(url, "://")
	at := strings.LastIndexByte(rest, '@')
	if at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return nil, errors.New("the address is ambiguous: " + escapeAdvice)
	}
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, addressError(url)
	}
	if config.Password == "" && config.Database == "" {
		config.Password = passwordForOwnDatabase(url, config.User)
	}
	statesTimeout := strings.Contains(url, "connect_timeout=") || os.Getenv("PGCONNECT_TIMEOUT") != ""
	if config.ConnectTimeout == 0 && !statesTimeout {
		config.ConnectTimeout = connectTimeout
	}
	if config.ConnectTimeout > 0 { // pgx sets no limit on this step
		config.LookupFunc = limited(config.LookupFunc, config.ConnectTimeout)
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "weir"
	}
	return config, nil
}

func limited(lookUp pgconn.LookupFunc, limit time.Duration) pgconn.LookupFunc {
	return func(ctx context.Context, host string) ([]string, error) {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		return lookUp(ctx, host)
	}
}

// passwordForOwnDatabase looks in .pgpass under the user's name. That is the
// default database, but pgx looks under an empty name.
func passwordForOwnDatabase(url, user string) string {
	separator := "?"
	url = strings.TrimRight(url, "?&")
	if strings.Contains(url, "?") {
		separator = "&"
	}
	config, err := pgconn.ParseConfig(url + separator + "dbname=" + neturl.PathEscape(user))
	if err != nil {
		return ""
	}
	return config.Password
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

// connectError gives the reason of each attempt: pgx tries each host, with TLS and without.
func connectError(config *pgconn.Config, err error) error {
	joined, ok := errors.Unwrap(err).(interface{ Unwrap() []error })
	if !ok { // no host's name was found
		return fmt.Errorf("cannot connect to %s", reason(config, err))
	}
	var reasons []string
	for _, attempt := range joined.Unwrap() {
		text := reason(config, attempt)
		if _, lookUp := errors.AsType[*net.DNSError](attempt); !lookUp {
			address, _, _ := strings.Cut(attempt.Error(), " (") // pgx has no field for it
			text = address + ": " + text
		}
		reasons = append(reasons, text)
	}
	return fmt.Errorf("cannot connect to %s", strings.Join(slices.Compact(reasons), "; "))
}

// reason says in a few words why an attempt to connect failed.
func reason(config *pgconn.Config, err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		const wrongPassword = "28P01"
		if refusal.Code == wrongPassword && config.Password == "" {
			return refusal.Message + "; no password was given in the address, PGPASSWORD or ~/.pgpass"
		}
		return refusal.Message
	}
	if lookUp, ok := errors.AsType[*net.DNSError](err); ok {
		return lookUp.Name + ": " + lookUp.Err
	}
	if pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("no answer in %s (connect_timeout=SECONDS in the address sets the limit)", config.ConnectTimeout)
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err.Error()
	}
	return cmp.Or(errors.Unwrap(err), err).Error()
}

// hangUp closes conn, which rolls back, and cancels a query that is still running.
func hangUp(ctx context.Context, conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	if conn.IsBusy() {
		_ = conn.CancelRequest(ctx) // if it is lost, the server stops when it finds the connection closed
	}
	_ = conn.Close(ctx) // nothing was written
	// If a read was interrupted, pgx cancels in the background, which an exit would cut short.
	select {
	case <-conn.CleanupDone():
	case <-ctx.Done():
	}
}
