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
func parseAddress(text, defaultToken string) (a address, err error) {
	server, parameters, _ := strings.Cut(text, "/;")
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "sc" || u.Hostname() == "" || strings.ContainsAny(u.Host, ";=") || strings.TrimSuffix(server, "/") != "sc://"+u.Host {
		return a, errors.New("the address must be sc://HOST, sc://HOST:PORT or sc://HOST:PORT/;NAME=VALUE;NAME=VALUE")
	}
	port := cmp.Or(u.Port(), "15002")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return a, errors.New("the port must be at most 65535")
	}
	a = address{hostPort: net.JoinHostPort(u.Hostname(), port), token: defaultToken, user: "weir", agent: "weir"}
	clear := false
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		name, value, ok := strings.Cut(parameter, "=")
		value, err = url.PathUnescape(value)
		if err != nil || !ok {
			return a, errors.New("each parameter of the address must be NAME=VALUE, with %25 for % and %3B for ;")
		}
		switch name = strings.ToLower(name); name {
		case "token":
			a.token = value
		case "user_id":
			a.user = value
		case "user_agent":
			a.agent = value
		case "use_ssl":
			a.tls, clear = strings.EqualFold(value, "true"), strings.EqualFold(value, "false")
			if !a.tls && !clear {
				return a, errors.New("use_ssl must be true or false")
			}
		case "session_id":
			return a, errors.New("session_id is not supported, as weir changes the settings of its session")
		default:
			if !headerName.MatchString(name) || !headerValue.MatchString(value) {
				return a, errors.New("a parameter of the address cannot be sent as a gRPC header")
			}
			a.headers = append(a.headers, name, value)
		}
	}
	if a.token == "" {
		return a, nil
	}
	if !headerValue.MatchString(a.token) {
		return a, errors.New("the token must be printable ASCII")
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); !ip.IsLoopback() && u.Hostname() != "localhost" {
		if clear {
			return a, errors.New("a token is sent only over TLS or to a loopback address; leave out use_ssl=false")
		}
		a.tls = true
	}
	a.headers = append(a.headers, "authorization", "Bearer "+a.token)
	return a, nil
}
