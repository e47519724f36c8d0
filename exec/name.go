package exec

import (
	"strconv"
	"sync"

	"github.com/petermattis/goid"
)

// identities maps a goroutine's id to its identity. It is package-level state
// because Go has no goroutine-local storage, and GoroutineName and Task.Wait
// must learn who is calling from no argument. Each goroutine touches only its
// own entry, so pools still share nothing.
var identities sync.Map

type identity struct {
	name   string
	worker *worker // nil outside a pool
}

// GoroutineName returns the name of the calling goroutine: a worker's, such as
// compute-2; the one given to RunAs; or else goroutine-<id>.
func GoroutineName() string {
	if id, ok := current(); ok {
		return id.name
	}
	return "goroutine-" + strconv.FormatInt(goid.Get(), 10)
}

// RunAs calls f with the calling goroutine known by name. That does not make it
// a pool worker, nor stop it being one. Calls nest.
func RunAs(name string, f func()) {
	defer setIdentity(identity{name, currentWorker()})()
	f()
}

func current() (identity, bool) {
	v, _ := identities.Load(goid.Get())
	id, ok := v.(identity)
	return id, ok
}

func currentWorker() *worker {
	id, _ := current()
	return id.worker
}

// setIdentity gives the calling goroutine an identity until restore is called.
func setIdentity(id identity) (restore func()) {
	g := goid.Get()
	old, had := identities.Swap(g, id)
	return func() {
		if had {
			identities.Store(g, old)
		} else {
			identities.Delete(g)
		}
	}
}
