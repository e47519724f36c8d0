// Package remote gives live copies of the tables of a running "weir --serve". Start with Connect.
//
// For each copy, a link (link.go) keeps a subscription (subscription.go) to the server, and
// passes its updates to a mirror, which is the copy's source.
package remote

import (
	"context"
	"fmt"

	"google.golang.org/grpc"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/wire"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/source/mirror"
)

// A Connection is the way to a server. It holds nothing open: each of its tables
// has a network connection of its own, for as long as it is live.
type Connection struct {
	engine *handle.Engine
	url    string
	dial   func() (*grpc.ClientConn, error) // it holds the token, where printing cannot show it
	err    error
}

// Connect prepares to reach the server at grpc://HOST:PORT or grpc+tls://HOST:PORT,
// with the token that is now in WEIR_TOKEN. If either is unfit, Table gives the error.
func Connect(engine *tables.Engine, url string) *Connection {
	e := (*handle.Engine)(engine)
	dial, err := wire.Dialer(url)
	if err != nil {
		e.Core().Host.Fail(fmt.Errorf("%s: %w", call, err))
		return &Connection{engine: e, err: err}
	}
	return &Connection{engine: e, url: url, dial: dial}
}

// String gives the address.
func (c *Connection) String() string { return "connection to " + c.url }

// call starts the package's errors and notices.
const call = "Connect"

// Table gives a live copy of the table in one of the server's variables, once it
// has all the rows. While the server is away, the copy keeps its rows and tries again.
func (c *Connection) Table(name string) *tables.Table {
	t := c.engine.Make(call, func(op *build.Op) (*graph.Table, error) {
		if c.err != nil {
			return nil, c.err
		}
		return op.Mirror(c.url, name, func(ctx context.Context) (*mirror.Mirror, func(), error) {
			conn, err := c.dial()
			if err != nil {
				return nil, nil, err
			}
			core := c.engine.Core()
			l := &link{conn: conn, url: c.url, name: name, zone: core.Zone, notice: core.Notice}
			return l.start(ctx)
		})
	})
	return (*tables.Table)(t)
}
