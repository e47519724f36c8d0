package wire

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/internal/build"
	"github.com/weir/weir/tables/internal/build/handle"
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/feed"
)

// Subscribe sends t and then each cycle's changes, until t will change no more
// or fails. It uses pool as Snapshot does, and not at all while it waits.
func Subscribe(ctx context.Context, t *tables.Table, pool *exec.Pool, to Stream) error {
	for _, name := range t.Columns() {
		if name == KeyColumn || name == RemovedColumn {
			return refuse("a subscription needs the column name %q for itself; rename that column", name)
		}
	}
	s := subscription{table: (*handle.Table)(t).Reader()}
	var stop func()
	err := pool.Execute(func() (err error) {
		s.feed, stop, err = s.table.Feed(ctx)
		return err
	}).Wait()
	if err != nil {
		return err
	}
	defer stop()
	s.sender = newSender(s.table.Engine, withKeys(&feed.Update{Fields: s.feed.Fields}), pool, to)
	return s.run(ctx)
}

var tableSeed = maphash.MakeSeed()

type subscription struct {
	*sender
	table build.Reader
	feed  *feed.Feed
}

func (s *subscription) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var waiter sync.WaitGroup
	defer waiter.Wait()
	defer cancel()
	ended := make(chan error, 1)
	waiter.Go(func() { ended <- s.table.Node.AwaitEnd(ctx) })
	for {
		if err := s.catchUp(ctx); err != nil {
			return err
		}
		select {
		case <-s.feed.Ready:
		case err := <-ended:
			if err == nil {
				err = s.catchUp(ctx)
			}
			if err != nil {
				return err
			}
			return s.table.Node.Status().Err
		}
	}
}

// catchUp sends what the feed has.
func (s *subscription) catchUp(ctx context.Context) error {
	updates, lapsed := s.feed.Take()
	if lapsed {
		err := s.pool.Execute(func() error {
			return s.table.Node.Read(ctx, func(_ context.Context, t *graph.Table) error {
				s.feed.Restart(t)
				updates, _ = s.feed.Take()
				return nil
			})
		}).Wait()
		if err != nil {
			return err
		}
	}
	for i, u := range updates {
		updates[i] = feed.Update{} // a long backlog is freed as it goes
		err := s.send(ctx, codec.Rows{Fields: withKeys(&u), N: u.N}, func(lo, hi int) []byte {
			mark := Mark{Reset: u.Reset && lo == 0, End: hi == u.N, Size: u.Size, Retyped: u.Retyped, Lacks: u.Lacks, Lost: u.Lost}
			if mark.Reset {
				mark.Table = strconv.FormatUint(maphash.Comparable(tableSeed, s.table.Node), 16)
				mark.Untyped = untypedNames(u.Fields)
			}
			text, _ := json.Marshal(mark) // it has nothing that can fail
			return text
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func untypedNames(fields []column.Field) (names []string) {
	for _, f := range fields {
		if f.Untyped {
			names = append(names, f.Name)
		}
	}
	return names
}

func withKeys(u *feed.Update) []column.Field {
	return append(slices.Clip(u.Fields),
		column.Field{Name: KeyColumn, Type: column.String, GoType: reflect.TypeFor[[]byte](), Data: updateColumn{u, column.String}},
		column.Field{Name: RemovedColumn, Type: column.Bool, Data: updateColumn{u, column.Bool}},
	)
}

// An updateColumn gives the keys of an update's rows, or whether each is removed.
type updateColumn struct {
	update *feed.Update
	of     column.Type
}

func (c updateColumn) Read(s *column.Scratch, rows column.Rows) (column.Vector, error) {
	cells := s.Vector(c.of, rows.N)
	for i := range rows.N {
		if c.of == column.String {
			cells.Strs[i] = c.update.Key(rows.At(i))
		} else {
			cells.Bools[i] = rows.At(i) < c.update.Removed
		}
	}
	return cells, nil
}

func (c updateColumn) Snapshot(_ *column.Snapshots, rows column.Rows) column.Column {
	cells, _ := c.Read(nil, rows)
	return &cells
}
