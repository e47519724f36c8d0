package repl

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Go lets the heap double between collections, whatever they cost. Columns hold no
// pointers, so a heap that is mostly columns is cheap to collect more often.
const (
	usualGrowth = 100 // percent
	leastGrowth = 60

	// No heap smaller than leastHeap is worth collecting. Go's own least is goLeastHeap, times the growth.
	leastHeap   = 16 << 20
	goLeastHeap = 4 << 20
)

// paceCollector sets the heap's growth after each collection, unless the user has chosen it.
var paceCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		growth := growthFor(0, 0)
		debug.SetGCPercent(int(growth))
		paceNext(growth)
	}
})

// paceNext is given the growth that is in force, and stops if a script has set another.
func paceNext(inForce uint64) {
	type sentinel struct{ _ *int } // with a pointer, so that it is allocated alone
	runtime.AddCleanup(new(sentinel), func(inForce uint64) {
		samples := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/live:bytes"}}
		metrics.Read(samples)
		current := samples[0].Value.Uint64()
		scanned := samples[1].Value.Uint64()
		live := samples[2].Value.Uint64()
		if current != inForce {
			return
		}
		growth := growthFor(scanned, live)
		if growth != inForce {
			debug.SetGCPercent(int(growth))
		}
		paceNext(growth)
	}, inForce)
}

// growthFor is given the bytes that are live, and those of them that must be scanned.
func growthFor(scanned, live uint64) uint64 {
	growth := uint64(leastGrowth)
	if 2*scanned >= live {
		growth = usualGrowth
	}
	if live >= leastHeap {
		return growth
	}
	toLeastHeap := 100 * (leastHeap - live) / max(live, 1)
	return max(growth, min(toLeastHeap, 100*leastHeap/goLeastHeap))
}
