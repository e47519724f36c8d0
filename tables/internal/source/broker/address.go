package broker

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/host/secret"
)

// An Address is a parsed URL. It prints without its user and parameters.
type Address struct {
	Hosts          []string // each with a port
	Topic          string   // or subject
	User, Password string
	SASL           string      // for Kafka
	TLS            *tls.Config // nil for none

	scheme, label string
}

// Labelled gives an Address that serves only to name a far end in errors and notices.
func Labelled(label string) Address { return Address{label: label} }

func (a Address) String() string { return a.label }

// Explain puts a client's error in the user's terms.
func (a Address) Explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return fmt.Errorf("the broker gave no answer within %v", Timeout)
	}
	redacted := secret.Redact(err.Error())
	if redacted != err.Error() {
		return errors.New(redacted)
	}
	return err
}

// Named is Explain, with the address in front.
func (a Address) Named(err error) error { return fmt.Errorf("%s: %w", a, a.Explain(err)) }

// schemeOf gives "kafka", "nats" or else "", and reports whether "+tls" follows that.
func schemeOf(path string) (scheme string, secure bool) {
	scheme, _, found := strings.Cut(path, "://")
	scheme, secure = strings.CutSuffix(strings.ToLower(scheme), "+tls")
	isKnown := scheme == "kafka" || scheme == "nats"
	if !found || !isKnown {
		return "", false
	}
	return scheme, secure
}

// IsURL reports whether a path names a broker.
func IsURL(path string) bool {
	scheme, _ := schemeOf(path)
	return scheme != ""
}

// Same reports whether two URLs are written with the same hosts and topic.
func Same(one, other string) bool {
	if !IsURL(one) || !IsURL(other) {
		return false
	}
	a, _ := parse(one)
	b, _ := parse(other)
	return a.label != "" && a.label == b.label
}

// parse reads a URL. All before the last "@" is the user and password. Its errors
// repeat no part of a malformed URL, as any part may be a misplaced password.
func parse(text string) (a Address, err error) {
	scheme, secure := schemeOf(text)
	port := "9092"
	noun := "topic"
	a.scheme = scheme
	if scheme == "nats" {
		port = "4222"
		noun = "subject"
	}
	malformed := func(fault string) (Address, error) {
		return Address{}, fmt.Errorf("the URL %s; its form is %s://[user:password@]host:%s/%s", fault, scheme, port, noun)
	}
	prefix, rest, _ := strings.Cut(text, "://")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		a.User, a.Password, err = parseCredentials(rest[:at])
		if err != nil {
			return malformed("has a % in its user or password that is not written %25")
		}
		rest = rest[at+1:]
	}
	if a.User != "" && a.Password == "" {
		a.Password = os.Getenv("WEIR_" + strings.ToUpper(scheme) + "_PASSWORD")
	}
	rest, query, _ := strings.Cut(rest, "?")
	hosts, topic, _ := strings.Cut(rest, "/")
	for host := range strings.SplitSeq(hosts, ",") {
		lacksPort := !strings.Contains(host, ":") || strings.HasSuffix(host, "]")
		if lacksPort {
			host += ":" + port
		}
		if !isHostAndPort(host) {
			return malformed("has no valid host and port")
		}
		a.Hosts = append(a.Hosts, host)
	}
	a.Topic, err = url.PathUnescape(topic)
	if err != nil || a.Topic == "" {
		return malformed("has no valid " + noun)
	}
	a.label = strings.ToLower(prefix) + "://" + rest
	if err := a.setParameters(query, secure); err != nil {
		return a, a.Named(err)
	}
	return a, nil
}

func parseCredentials(text string) (user, password string, err error) {
	user, password, _ = strings.Cut(text, ":")
	user, err = url.PathUnescape(user)
	if err != nil {
		return "", "", err
	}
	password, err = url.PathUnescape(password)
	return user, password, err
}

func isHostAndPort(text string) bool {
	host, port, _ := net.SplitHostPort(text)
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil && host != ""
}

func (a *Address) setParameters(query string, secure bool) error {
	if secure {
		a.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return errors.New("the URL's parameters are malformed")
	}
	for name := range parameters {
		value := parameters.Get(name)
		switch {
		case name == "sasl" && a.scheme == "kafka":
			a.SASL = strings.ToLower(value)
		case name == "ca" && secure:
			a.TLS.RootCAs, err = readCertificates(value)
			if err != nil {
				return err
			}
		default:
			return errors.New("the only parameters are sasl, for Kafka, and ca, with +tls")
		}
	}
	return nil
}

func readCertificates(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	foundAny := pool.AppendCertsFromPEM(pem)
	if !foundAny {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", path)
	}
	return pool, nil
}
