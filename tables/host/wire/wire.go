// Package wire carries tables in Arrow Flight messages. Like package host, it
// may change in any release; the messages, which docs/reference/serving.md describes, stay.
//
// A server sends with [Snapshot] and [Subscribe]. A client connects with [Dial].
// Both receive with a [Reader].
package wire

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/format/arrowcols"
)

// MaxMessage is the size in bytes of the largest message that weir accepts.
const MaxMessage = 256 << 20

// The columns that a subscription has after the table's own.
const (
	KeyColumn     = "weir:key"
	RemovedColumn = "weir:removed"
)

// A Mark is the metadata of each batch of a subscription, as JSON.
type Mark struct {
	// Reset says to forget every row before taking those of the batch.
	Reset bool `json:"reset"`
	// End says that the copy is whole after the batch, and then has Size rows.
	End  bool `json:"end"`
	Size int  `json:"size"`
	// Table, with Reset, tells the table from the server's others.
	Table string `json:"table,omitempty"`
	// Untyped lists, with Reset, the columns that had held only nulls when the subscription began.
	Untyped []string `json:"untyped,omitempty"`
	// Retyped lists those that have got a type since. They go on as text.
	Retyped []string `json:"retyped,omitempty"`
	// Lacks lists the columns that the table has gained since. A new subscription has them.
	Lacks []string `json:"lacks,omitempty"`
	// Lost lists the columns that the table has lost since, as a pivot does.
	Lost []string `json:"lost,omitempty"`
}

// ErrRefused matches an error that the request caused, and not the table.
var ErrRefused = errors.New("refused")

type refusal struct{ error }

func (refusal) Is(target error) bool { return target == ErrRefused }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Schema gives the schema of a snapshot of t. It never waits.
func Schema(t *tables.Table) (*arrow.Schema, error) {
	r := (*handle.Table)(t).Reader()
	if r.Err != nil {
		return nil, r.Err
	}
	return arrowcols.NewEncoder(r.Node.Table().Shown(), r.Engine.Zone).Schema(), nil
}
