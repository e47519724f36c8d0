package connect

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// An address is what a connection string says.
type address struct {
	hostPort           string
	tls                bool
	token, user, agent string
	headers            []string // names and values in turn
}

var (
	headerName  = lazyregexp.New(`^[0-9a-z_.-]+$`)
	headerValue = lazyregexp.New(`^[ -~]*$`)
)

// parseAddress reads sc://HOST:PORT/;NAME=VALUE;... Its errors repeat none of the text, which may hold a token anywhere.
func parseAddress(text, defaultToken string) (address, error) {
	server, parameters, _ := strings.Cut(text, "/;")
	host, port, err := parseServer(server)
	if err != nil {
		return address{}, err
	}
	a := address{hostPort: net.JoinHostPort(host, port), token: defaultToken, user: "weir", agent: "weir"}
	forbidsTLS, err := a.setParameters(parameters)
	if err != nil {
		return a, err
	}
	if a.token == "" {
		return a, nil
	}
	if !headerValue.MatchString(a.token) {
		return a, errors.New("the token must be printable ASCII")
	}
	ip, _ := netip.ParseAddr(host) // a name gives no address, and so none that is loopback
	isLocal := ip.IsLoopback() || host == "localhost"
	if !isLocal {
		if forbidsTLS {
			return a, errors.New("a token is sent only over TLS or to a loopback address; leave out use_ssl=false")
		}
		a.tls = true
	}
	a.headers = append(a.headers, "authorization", "Bearer "+a.token)
	return a, nil
}

var errAddressForm = errors.New("the address must be sc://HOST, sc://HOST:PORT or sc://HOST:PORT/;NAME=VALUE;NAME=VALUE")

// parseServer reads sc://HOST or sc://HOST:PORT.
func parseServer(text string) (host, port string, err error) {
	u, err := url.Parse(text)
	if err != nil {
		return "", "", errAddressForm
	}
	hasHost := u.Hostname() != "" && !strings.ContainsAny(u.Host, ";=")
	hasNothingElse := strings.TrimSuffix(text, "/") == "sc://"+u.Host
	if !hasHost || !hasNothingElse {
		return "", "", errAddressForm
	}
	port = cmp.Or(u.Port(), "15002")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", "", errors.New("the port must be at most 65535")
	}
	return u.Hostname(), port, nil
}

// setParameters reads NAME=VALUE;... It reports whether they say use_ssl=false.
func (a *address) setParameters(text string) (forbidsTLS bool, _ error) {
	for parameter := range strings.SplitSeq(text, ";") {
		if parameter == "" {
			continue
		}
		name, escaped, hasValue := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		if err != nil || !hasValue {
			return false, errors.New("each parameter of the address must be NAME=VALUE, with %25 for % and %3B for ;")
		}
		name = strings.ToLower(name)
		switch name {
		case "token":
			a.token = value
		case "user_id":
			a.user = value
		case "user_agent":
			a.agent = value
		case "use_ssl":
			a.tls = strings.EqualFold(value, "true")
			forbidsTLS = strings.EqualFold(value, "false")
			if !a.tls && !forbidsTLS {
				return false, errors.New("use_ssl must be true or false")
			}
		case "session_id":
			return false, errors.New("session_id is not supported, as weir changes the settings of its session")
		default:
			if !headerName.MatchString(name) || !headerValue.MatchString(value) {
				return false, errors.New("a parameter of the address cannot be sent as a gRPC header")
			}
			a.headers = append(a.headers, name, value)
		}
	}
	return forbidsTLS, nil
}
