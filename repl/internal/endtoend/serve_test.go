package endtoend

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestServingToPyarrow runs each file of testdata/flight, which starts its own servers.
func TestServingToPyarrow(t *testing.T) {
	python := cmp.Or(os.Getenv("WEIR_PYTHON"), "python3")
	if out, err := exec.Command(python, "-c", "import pyarrow.flight").CombinedOutput(); err != nil {
		if os.Getenv("WEIR_REQUIRE_TOOLS") == "" {
			t.Skip("pyarrow.flight is not installed")
		}
		t.Fatalf("%v\n%s", err, out)
	}
	build(t)
	certificate, key := servedCertificate(t)
	dir := filepath.Join(root, "testdata/flight")
	files, _ := filepath.Glob(filepath.Join(dir, "test_*.py"))
	if len(files) == 0 {
		t.Fatal("no tests in", dir)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), python, "-B", "-m", "unittest", filepath.Base(file))
			cmd.Dir, cmd.Env = dir, append(os.Environ(), noExitDelay, "WEIR_TEST_CERT="+certificate, "WEIR_TEST_KEY="+key)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

// servedCertificate gives the files of a new self-signed certificate for 127.0.0.1.
func servedCertificate(t *testing.T) (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = "weir test"
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	write := func(kind string, der []byte) string {
		name := filepath.Join(t.TempDir(), "test.pem")
		must(t, os.WriteFile(name, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return name
	}
	return write("CERTIFICATE", signed), write("PRIVATE KEY", secret)
}

func TestServingIsRefusedBeforeAnythingRuns(t *testing.T) {
	for args, want := range map[string]string{
		"--serve 0.0.0.0:0":                    "not a loopback address",
		"--serve :0":                           "not a loopback address",
		"--serve 127.0.0.1:0 --tls-cert a.pem": "go together",
		"--serve 10000":                        "HOST:PORT",
		"--tls-cert a.pem --tls-key b.pem":     "only for --serve",
	} {
		cmd := weir(t, append(strings.Fields(args), "-e", `fmt.Println("it " + "ran"); os.Exit(0)`)...)
		out, _ := cmd.CombinedOutput()
		text := string(out)
		if status := cmd.ProcessState.ExitCode(); status != 2 || !strings.Contains(text, want) || strings.Contains(text, "it ran") || strings.Contains(text, "serving on") {
			t.Errorf("%s: status %d, %s", args, status, text)
		}
	}
}
