//go:build linux

package sql_test

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weir/weir/tables"
)

func selectOne(t *testing.T, url string) *tables.Table {
	return open(t, url, tables.Config{}).read("SELECT 1")
}

// imitate serves each connection with greet, and then with silence.
func imitate(t *testing.T, greet func(net.Conn)) (host string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				greet(conn)
				_, _ = io.Copy(io.Discard, conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// down gives a port that refuses connections, and that nobody else can take.
func down(t *testing.T) (host string) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	must(t, err)
	t.Cleanup(func() { _ = syscall.Close(socket) })
	must(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(socket)
	must(t, err)
	return "127.0.0.1:" + strconv.Itoa(address.(*syscall.SockaddrInet4).Port)
}

func TestAServerThatIsDown(t *testing.T) {
	t.Parallel()
	host := down(t)
	wantError(t, selectOne(t, "postgres://ann:s3cret@"+host+"/x"+patient), "cannot connect to "+host+": connection refused")
}

func TestAServerThatNeverAnswers(t *testing.T) {
	t.Parallel()
	url := "postgres://ann:s3cret@" + imitate(t, func(net.Conn) {}) + "/x"
	wantError(t, selectOne(t, url), "no answer in 5s")
	wantError(t, selectOne(t, url+"?connect_timeout=1"), "no answer in 1s")
}

// A pooler does this when it has no server behind it.
func TestAServerThatSignsInAndNeverAnswers(t *testing.T) {
	t.Parallel()
	host := imitate(t, func(conn net.Conn) {
		backend := pgproto3.NewBackend(conn, conn)
		_, _ = backend.ReceiveStartupMessage()
		backend.Send(&pgproto3.AuthenticationOk{})
		backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
		_ = backend.Flush()
	})
	wantError(t, selectOne(t, "postgres://ann:s3cret@"+host+"/x?sslmode=disable&connect_timeout=1"), "no answer in 1s")
}

func TestInterruptingWhileConnecting(t *testing.T) {
	t.Parallel()
	reached := make(chan bool, 2)
	host := imitate(t, func(net.Conn) { reached <- true })
	interrupt(t, "postgres://ann@"+host+"/x?connect_timeout=0", "SELECT 1", func() { <-reached })
}

func TestBadAddressesDoNotShowThePassword(t *testing.T) {
	t.Parallel()
	host, nowhere := down(t), "host="+t.TempDir()
	for url, want := range map[string]string{
		"mysql://ann:s3cret@" + host:                                  "the address must be postgres://",
		nowhere + " password=s3cret":                                  "the address must be postgres://",
		"postgres://ann:a@s3cret@" + host + "?" + nowhere:             "write @ as %40",
		"postgres://ann:1/s3cret@" + host + "?" + nowhere:             "write @ as %40",
		"postgres://ann:s3cret%zz@" + host:                            "% as %25",
		"postgres://ann:s3cret s3cret@" + host:                        "a space as %20",
		"postgres://" + host + "?password=a&s3cret":                   "not valid",
		"postgres://ann:s3cret/x?" + nowhere:                          "invalid port",
		"postgres://ann:s3cret@" + host + "?sslmode=maybe":            "sslmode is invalid",
		"postgres://ann:s3cret@" + host + "?connect_timeout=soon":     "invalid connect_timeout",
		"postgres://ann:s3cret@" + host + "?sslrootcert=/missing.pem": "/missing.pem: no such file",
	} {
		wantError(t, selectOne(t, url), want)
	}
}

func TestSigningIn(t *testing.T) {
	s := postgres(t)
	const refused = `password authentication failed for user "ann"`
	bare := "postgresql://ann@" + s.host() + patient
	wantError(t, selectOne(t, "postgres://ann:s3cret@"+s.host()+patient), "cannot connect to "+s.host()+": "+refused)
	wantError(t, selectOne(t, bare), refused+"; no password was given")
	wantError(t, selectOne(t, s.url()+"&dbname=none"), `database "none" does not exist`)
	wantError(t, selectOne(t, s.url()+"&require_auth=md5"), "require_auth")
	must(t, selectOne(t, bare+"&password="+escaped).Err())
	must(t, selectOne(t, s.url()+"&host="+s.dir).Err())

	t.Run("several hosts", func(t *testing.T) {
		first := down(t)
		hosts := "@" + first + "," + s.host() + patient
		must(t, selectOne(t, "postgres://ann:"+escaped+hosts).Err())
		wantError(t, selectOne(t, "postgres://ann:s3cret"+hosts), first+": connection refused; "+s.host()+": "+refused)
	})
	t.Run("variables", func(t *testing.T) {
		for name, value := range map[string]string{
			"PGHOST": "127.0.0.1", "PGPORT": s.port, "PGUSER": "ann", "PGPASSWORD": password, "PGDATABASE": "postgres", "PGCONNECT_TIMEOUT": "120",
		} {
			t.Setenv(name, value)
		}
		open(t, "postgres://", tables.Config{}).want(t, "string: <postgres weir>", "", "SELECT current_database() || ' ' || current_setting('application_name')")
	})
	t.Run("pgpass", func(t *testing.T) {
		home := t.TempDir()
		t.Setenv("HOME", home)
		must(t, os.WriteFile(filepath.Join(home, ".pgpass"), []byte(s.host()+":ann:ann:"+password+"\n"), 0o600))
		must(t, selectOne(t, bare+"&dbname=ann").Err())
		must(t, selectOne(t, bare).Err()) // the database is named after the user
		must(t, selectOne(t, "postgres://"+s.host()+patient+"&user=ann&").Err())
	})
}

func TestTLS(t *testing.T) {
	t.Parallel()
	s, stranger := postgres(t), filepath.Join(t.TempDir(), "stranger.pem")
	certificate, _, err := selfSigned()
	must(t, err)
	must(t, os.WriteFile(stranger, certificate, 0o600))
	for options, want := range map[string]string{
		"":                 "bool: true",
		"&sslmode=disable": "bool: false",
		"&sslmode=require&channel_binding=require":                "bool: true",
		"&sslmode=verify-full&sslrootcert=" + s.dir + "/cert.pem": "bool: true",
	} {
		open(t, s.url()+options, tables.Config{}).want(t, want, "", "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
	}
	for _, options := range []string{"&sslmode=verify-full", "&sslmode=verify-full&sslrootcert=" + stranger, "&sslmode=require&sslrootcert=" + stranger} {
		wantError(t, selectOne(t, s.url()+options), "x509: ")
	}
	plain := imitate(t, func(conn net.Conn) { _, _ = conn.Write([]byte("N")) })
	wantError(t, selectOne(t, "postgres://ann:s3cret@"+plain+patient+"&sslmode=require"), "server refused TLS")
}
