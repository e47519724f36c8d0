package repl

import (
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// limitMemory gives the engine's limit: the one chosen or, if that is 0, 80% of
// what the machine or cgroup has. It has the collector keep the process near that.
func limitMemory(chosen int64) int64 {
	paceCollector()
	if chosen == 0 {
		has := uint64(math.MaxInt64)
		for _, source := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
			if bytes, err := source(); err == nil && bytes > 0 {
				has = min(has, bytes)
			}
		}
		chosen = int64(has / 5 * 4)
	}
	// The collector aims an eighth above the limit, unless GOMEMLIMIT asks for less.
	goLimit := debug.SetMemoryLimit(-1) // which only reads it
	if chosen < goLimit/9*8 {
		debug.SetMemoryLimit(chosen / 8 * 9)
	}
	return chosen
}
