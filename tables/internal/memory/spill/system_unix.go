//go:build unix

package spill

import (
	"maps"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

func diskSpace(file *os.File) (free, total int64, err error) {
	var stat unix.Statfs_t
	err = unix.Fstatfs(int(file.Fd()), &stat)
	return int64(stat.Bavail * uint64(stat.Bsize)), int64(stat.Blocks * uint64(stat.Bsize)), err
}

const (
	windowBytes = 64 << 20
	// residence is how long pages stay in the resident set after they are touched.
	residence = time.Second
)

// A mapping shows a file through windows, each mapped when it is first wanted.
type mapping struct {
	file    *os.File
	mu      sync.Mutex                       // is held to map, drop and unmap
	windows atomic.Pointer[map[int64][]byte] // by number; nil for one that the system refused
	touched atomic.Bool                      // a drop is due
}

// copyOut fills p from an offset, if one window has it all.
func (m *mapping) copyOut(p []byte, offset int64) bool {
	number := offset / windowBytes
	within := int(offset % windowBytes)
	window, known := m.mapped()[number]
	if !known {
		window = m.open(number)
	}
	if within+len(p) > len(window) {
		return false
	}
	copy(p, window[within:])
	if !m.touched.Load() && m.touched.CompareAndSwap(false, true) {
		time.AfterFunc(residence, m.drop)
	}
	return true
}

func (m *mapping) mapped() map[int64][]byte {
	if windows := m.windows.Load(); windows != nil {
		return *windows
	}
	return nil
}

func (m *mapping) open(number int64) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if window, known := m.mapped()[number]; known {
		return window
	}
	// A refusal, as under a limit on address space, only makes reads slower.
	window, _ := unix.Mmap(int(m.file.Fd()), number*windowBytes, windowBytes, unix.PROT_READ, unix.MAP_SHARED)
	windows := map[int64][]byte{number: window}
	maps.Copy(windows, m.mapped())
	m.windows.Store(&windows)
	return window
}

// drop takes the pages out of the resident set. The system's cache still has them.
func (m *mapping) drop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.touched.Store(false)
	for _, window := range m.mapped() {
		_ = unix.Madvise(window, unix.MADV_DONTNEED) // only a hint
	}
}

func (m *mapping) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, window := range m.mapped() {
		_ = unix.Munmap(window) // fails only for one that was refused
	}
	m.windows.Store(nil)
	_ = m.file.Close() // nothing in it is wanted
}
