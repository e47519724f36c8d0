// Package backstage lets the packages beneath tables at what its API hides.
package backstage

import (
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/plan"
)

type door interface {
	Core() *plan.Engine
	Args(formulas []any) (plan.Args, error)
	Make(call string, build func(*plan.Op) (*graph.Table, error)) *tables.Table
}

// Core gives what the operations of e share.
func Core(e *tables.Engine) *plan.Engine { return tables.Control(e).(door).Core() }

// Args reads the formulas of a call.
func Args(e *tables.Engine, formulas []any) (plan.Args, error) {
	return tables.Control(e).(door).Args(formulas)
}

// Make runs an operation as the engine's own methods do: it is observed, and a
// failure is named after the call and stops a script's statement.
func Make(e *tables.Engine, call string, build func(*plan.Op) (*graph.Table, error)) *tables.Table {
	return tables.Control(e).(door).Make(call, build)
}

// Reader gives the node of t, or its error.
func Reader(t *tables.Table) plan.Reader { return tables.Inspect(t).(plan.Reader) }
