package process

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/session/internal/rt"
)

// waiting replaces the calls that wait or start goroutines and need more care than [blocks] gives.
func (p *Process) waiting(name string) any {
	switch name {
	case "time.Sleep":
		return p.sleep
	case "runtime.Gosched":
		return func() { p.runtime.Block(func(context.Context) { runtime.Gosched() }) }
	case "time.AfterFunc":
		return func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, p.guarded(f)) }
	case "context.AfterFunc":
		return func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, p.guarded(f)) }
	case "(*sync.WaitGroup).Go":
		return func(wg *sync.WaitGroup, f func()) { wg.Go(p.guarded(f)) }
	case "(*sync.Mutex).Lock":
		return func(m *sync.Mutex) { p.lock(m.TryLock, m.Lock, m.Unlock) }
	case "(*sync.RWMutex).Lock":
		return func(m *sync.RWMutex) { p.lock(m.TryLock, m.Lock, m.Unlock) }
	case "(*sync.RWMutex).RLock":
		return func(m *sync.RWMutex) { p.lock(m.TryRLock, m.RLock, m.RUnlock) }
	// Unlocking what is not locked is fatal to the process, where a panic is not.
	case "(*sync.Mutex).Unlock":
		return func(m *sync.Mutex) { unlock(m.TryLock, m.Unlock, m.Unlock) }
	case "(*sync.RWMutex).Unlock":
		return func(m *sync.RWMutex) { unlock(m.TryRLock, m.RUnlock, m.Unlock) }
	case "(*sync.RWMutex).RUnlock":
		return func(m *sync.RWMutex) { unlock(m.TryLock, m.Unlock, m.RUnlock) }
	case "(*sync.Cond).Wait":
		return func(c *sync.Cond) { p.runtime.BlockOn(c.Wait, c.L.Unlock) }
	}
	return nil
}

func (p *Process) sleep(d time.Duration) {
	p.runtime.Block(func(ctx context.Context) {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	})
}

// guarded makes f fit to be a goroutine's first function.
func (p *Process) guarded(f func()) func() {
	ctx := p.runtime.Inherited()
	return func() { p.runtime.Spawn(ctx, f) }
}

func (p *Process) lock(try func() bool, lock, unlock func()) {
	taken := try()
	if !taken {
		p.runtime.BlockOn(lock, unlock)
	}
}

// unlock releases a lock, unless probe succeeds, which it cannot while the lock is held.
func unlock(probe func() bool, undoProbe, release func()) {
	wasFree := probe()
	if wasFree {
		undoProbe()
		panic(rt.Error("sync: unlock of unlocked mutex"))
	}
	release()
}

// blocks reports whether a function may wait for long, on something other than the script.
func blocks(name string) bool {
	return queries(name) || slices.Contains([]string{
		"(*sync.WaitGroup).Wait", "(sync.Locker).Lock",
		"(*os.Process).Wait",
		"net.Dial", "net.DialTimeout", "(*net.Dialer).Dial", "(*net.Dialer).DialContext", "(net.Listener).Accept",
		"(*net.TCPListener).Accept", "(*net.TCPListener).AcceptTCP", "(*net.UnixListener).Accept",
		"(net.PacketConn).ReadFrom", "(*net.UDPConn).ReadFrom", "(*net.UDPConn).ReadFromUDP",
		"os.Open", "os.ReadFile", "(*io.PipeWriter).Write", // The first two wait on a named pipe.
		"net/http.Get", "net/http.Head", "net/http.Post", "net/http.PostForm", "net/http.Serve", "net/http.ListenAndServe",
		"(*net/http.Client).Do", "(*net/http.Client).Get", "(*net/http.Client).Head", "(*net/http.Client).Post",
		"(*net/http.Client).PostForm",
		"(*net/http.Server).Serve", "(*net/http.Server).ListenAndServe",
		"net/http.ServeTLS", "net/http.ListenAndServeTLS", "(*net/http.Server).ServeTLS", "(*net/http.Server).ListenAndServeTLS",
		"net/http/fcgi.Serve", "net/smtp.Dial", "net/smtp.SendMail",
		"crypto/tls.Dial", "crypto/tls.DialWithDialer", "(*crypto/tls.Dialer).Dial", "(*crypto/tls.Dialer).DialContext",
		"(*crypto/tls.Conn).Handshake", "(*crypto/tls.Conn).HandshakeContext",
		"net/rpc.Accept", "net/rpc.Dial", "net/rpc.DialHTTP", "net/rpc.ServeConn", "net/rpc/jsonrpc.Dial", "net/rpc/jsonrpc.ServeConn",
		"(*net/rpc.Client).Call", "(*net/rpc.Server).Accept", "(*net/rpc.Server).ServeConn",
		"syscall.Wait4",
	}, name)
}

// queries reports whether a method of database/sql waits for the database to carry out a statement.
func queries(name string) bool {
	receiver, method, _ := strings.Cut(name, ").")
	methods := []string{"Begin", "BeginTx", "Commit", "Exec", "Ping", "Prepare", "Query", "QueryRow"}
	return strings.HasPrefix(receiver, "(*database/sql.") && slices.Contains(methods, strings.TrimSuffix(method, "Context"))
}

func (p *Process) interruptible(fn reflect.Value) reflect.Value {
	return reflect.MakeFunc(fn.Type(), func(args []reflect.Value) []reflect.Value {
		var results []reflect.Value
		args = slices.Clone(args)
		p.runtime.BlockOn(func() { results = rt.Call(fn, args) }, func() {})
		return results
	})
}
