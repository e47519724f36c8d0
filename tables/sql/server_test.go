//go:build linux

package sql_test

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	random "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// The password needs escaping in an address. The limit on connecting allows for a busy machine.
const password, escaped, patient = "s3cr@t/?", "s3cr%40t%2F%3F", "?connect_timeout=120"

var errNoPostgres = errors.New("PostgreSQL is not in /usr/lib/postgresql")

// A server is the PostgreSQL that all tests share, with the user and database "ann".
type server struct {
	bin, dir, port string
	owner          *syscall.Credential
	stop           func()
}

var (
	shared      = server{stop: func() {}}
	startShared = sync.OnceValue(shared.start)
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PG") || name == "HOME" {
			_ = os.Unsetenv(name)
		}
	}
	defer func() { shared.stop(); _ = os.RemoveAll(shared.dir) }()
	m.Run()
}

func postgres(t *testing.T) *server {
	t.Helper()
	err := startShared()
	if errors.Is(err, errNoPostgres) && os.Getenv("WEIR_REQUIRE_SERVERS") == "" {
		t.Skip(err)
	}
	must(t, err)
	return &shared
}

func (s *server) host() string { return "127.0.0.1:" + s.port }
func (s *server) url() string  { return "postgres://ann:" + escaped + "@" + s.host() + "/ann" + patient }

func (s *server) start() (err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		return errNoPostgres
	}
	s.bin = filepath.Dir(found[len(found)-1])
	// Another user may have no way into TMPDIR.
	if s.dir, err = os.MkdirTemp("/tmp", "weir-postgres"); err != nil {
		return err
	}
	if err := s.makeFiles(); err != nil {
		return err
	}
	initdb := s.command("initdb", "-D", "data", "-U", "ann", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--locale", "C", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
	for range 5 { // the port may be taken
		if err = s.listen(); err == nil {
			return run(strings.Replace(s.url(), "/ann?", "/postgres?", 1), "CREATE DATABASE ann")
		}
	}
	return err
}

func (s *server) makeFiles() error {
	uid, gid := -1, -1
	if os.Geteuid() == 0 { // which PostgreSQL refuses to be
		nobody, err := user.Lookup("nobody")
		if err != nil {
			return err
		}
		uid, _ = strconv.Atoi(nobody.Uid)
		gid, _ = strconv.Atoi(nobody.Gid)
		s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	certificate, key, err := selfSigned()
	for name, content := range map[string][]byte{"password": []byte(password), "cert.pem": certificate, "key.pem": key} {
		path := filepath.Join(s.dir, name)
		err = errors.Join(err, os.WriteFile(path, content, 0o600), os.Chown(path, uid, gid))
	}
	return errors.Join(err, os.Chown(s.dir, uid, gid))
}

func selfSigned() (certificate, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{NotAfter: time.Now().AddDate(1, 0, 0), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "test"
	if certificate, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private); err != nil {
		return nil, nil, err
	}
	key, err = x509.MarshalPKCS8PrivateKey(private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), err
}

func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"LC_ALL=C", "TZ=UTC"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner, Pdeathsig: syscall.SIGQUIT}
	return cmd
}

func (s *server) listen() error {
	s.port = strconv.Itoa(10_000 + random.IntN(10_000))
	cmd := s.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", s.port, "-k", s.dir, "-F",
		"--ssl=on", "--ssl_cert_file=../cert.pem", "--ssl_key_file=../key.pem")
	log, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); said.WriteString(lines.Text() + "\n") {
		if strings.Contains(lines.Text(), "ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			s.stop = func() { _ = cmd.Process.Signal(syscall.SIGQUIT); _ = cmd.Wait() }
			return nil
		}
	}
	return fmt.Errorf("postgres: %w\n%s", cmd.Wait(), &said)
}

// run carries out statements that may write.
func run(url, statements string) error {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, statements).Close()
}

// schema runs statements in a schema of the test's own, and gives an address that sees it.
func (s *server) schema(t *testing.T, statements string) string {
	t.Helper()
	name := "s" + strings.ToLower(rand.Text())
	url := s.url() + "&search_path=" + name
	must(t, run(url, "CREATE SCHEMA "+name+"; "+statements))
	return url
}
