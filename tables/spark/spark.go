// Package spark runs weir's static table operations on a Spark cluster, through
// Spark Connect. The same chain gives the same rows there as locally; what cannot
// be sent is refused by name.
//
// Start with Connect and Table. Under internal, query and scalar translate operations and
// formulas into SQL, native converts Spark's own types, and connect talks to the server.
package spark

import (
	"context"
	"fmt"
	"runtime"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/spark/internal/connect"
)

// A Cluster is a session on a Spark Connect server.
type Cluster struct {
	engine  *handle.Engine
	core    *build.Engine
	session *connect.Session
	err     error
}

// Connect opens a session at a URL such as "sc://host:15002". Results are tables of e.
// The session ends when e closes, or when the Cluster and its tables are unreachable.
func Connect(e *tables.Engine, url string) *Cluster {
	engine := (*handle.Engine)(e)
	c := &Cluster{engine: engine, core: engine.Core()}
	c.err = c.core.Wait(func(ctx context.Context) (err error) {
		c.session, err = connect.Open(ctx, url)
		return err
	})
	if c.err != nil {
		c.err = fmt.Errorf("Spark: %w", c.err) //nolint:staticcheck // an error starts with the name of the call
		c.core.Host.Fail(c.err)
		return c
	}
	release := c.core.Outputs.AtClose(c.session.Close)
	inBackground := func(release func()) { go release() } // it waits for the server, and a cleanup must not
	runtime.AddCleanup(c, inBackground, release)
	return c
}

// wait runs f, which uses the session, as a call that the user can interrupt. It keeps the session open meanwhile.
func (c *Cluster) wait(f func(context.Context) error) error {
	defer runtime.KeepAlive(c)
	return c.core.Wait(f)
}

// String gives the server's address, without its parameters.
func (c *Cluster) String() string {
	if c.session == nil {
		return fmt.Sprintf("failed connection (%v)", c.err)
	}
	return "Spark at sc://" + c.session.Address()
}

// Err gives the error of Connect, which every table of c then has.
func (c *Cluster) Err() error { return c.err }
