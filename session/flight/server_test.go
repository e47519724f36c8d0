package flight_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime"
	"strings"
	"sync"
	"testing"

	arrowflight "github.com/apache/arrow-go/v18/arrow/flight"
	pb "github.com/apache/arrow-go/v18/arrow/flight/gen/flight"
	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/session"
	"github.com/weir/weir/session/flight"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host/wire"
)

// A rig is a server on loopback and the manual clock. Once it stops, no goroutine may be left.
type rig struct {
	t       *testing.T
	ctx     context.Context // has the token
	session *session.Session
	address string
}

func newRig(t *testing.T) *rig {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })
	s := session.New(session.Config{Engine: tables.Config{ManualClock: true}, ConcurrentWorkers: 2})
	t.Cleanup(s.Close)
	server, err := flight.Start(flight.Config{
		Endpoint: flight.Endpoint{Address: "127.0.0.1:0"}, Token: "right", Session: s,
		Display: func(io.Writer) session.Display { return nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer right")
	return &rig{t, ctx, s, strings.TrimPrefix(server.URL, "grpc://")}
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) run(code string) {
	r.t.Helper()
	r.check(r.session.Eval(r.t.Context(), "test", 1, code))
}

// dial gives a connection whose window stays small, so that what is not read stays with the server.
func (r *rig) dial(options ...grpc.DialOption) *grpc.ClientConn {
	conn, err := grpc.NewClient("passthrough:///"+r.address, append(options, grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(1<<16))...)
	r.check(err)
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func opener(name string) *pb.FlightData {
	return &pb.FlightData{FlightDescriptor: &pb.FlightDescriptor{Type: arrowflight.DescriptorPATH, Path: []string{name}}}
}

// subscribe returns once the server has begun to send.
func (r *rig) subscribe(conn *grpc.ClientConn, name string) pb.FlightService_DoExchangeClient {
	stream, err := pb.NewFlightServiceClient(conn).DoExchange(r.ctx)
	r.check(err)
	r.check(stream.Send(opener(name)))
	_, err = stream.Recv()
	r.check(err)
	return stream
}

// nextUpdate gives the last mark of an update, with Reset set if any had it.
func nextUpdate(stream pb.FlightService_DoExchangeClient) (mark wire.Mark, err error) {
	for err == nil && !mark.End {
		var data *pb.FlightData
		if data, err = stream.Recv(); err == nil {
			reset := mark.Reset
			err = json.Unmarshal(data.AppMetadata, &mark)
			mark.Reset = mark.Reset || reset
		}
	}
	return mark, err
}

func TestEveryMethodNeedsTheToken(t *testing.T) {
	r := newRig(t)
	conn, service := r.dial(), pb.FlightService_ServiceDesc
	var methods []string
	for _, m := range service.Methods {
		methods = append(methods, m.MethodName)
	}
	for _, s := range service.Streams {
		methods = append(methods, s.StreamName)
	}
	for header, accepted := range map[string]bool{
		"": false, "right": false, "Bearer": false, "Bearer ": false, "Bearer righ": false, "Bearer right2": false,
		"Bearer RIGHT": false, "Basic right": false, "Bearer right": true, "bearer right": true,
	} {
		for _, method := range methods {
			ctx := t.Context()
			if header != "" {
				ctx = metadata.AppendToOutgoingContext(ctx, "authorization", header)
			}
			err := conn.Invoke(ctx, "/"+service.ServiceName+"/"+method, &pb.Empty{}, &pb.Empty{})
			if refused := status.Code(err) == codes.Unauthenticated; refused == accepted {
				t.Errorf("%s with %q: %v", method, header, err)
			}
		}
	}
}

// vanish begins a call of each long kind, and then cuts the connection with no word to the server.
func (r *rig) vanish() {
	sockets := make(chan net.Conn, 1)
	conn := r.dial(grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err == nil {
			sockets <- socket
		}
		return socket, err
	}))
	client := pb.NewFlightServiceClient(conn)
	r.subscribe(conn, "wide")
	put, err := client.DoPut(r.ctx)
	r.check(err)
	r.check(put.Send(opener("never")))
	get, err := client.DoGet(r.ctx, &pb.Ticket{Ticket: []byte("big")})
	r.check(err)
	_, err = get.Recv()
	r.check(err)
	eval, err := client.DoAction(r.ctx, &pb.Action{Type: "eval", Body: []byte(`fmt.Println(); for {}`)})
	r.check(err)
	_, err = eval.Recv()
	r.check(err)
	r.check((<-sockets).Close())
	r.check(conn.Close())
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools of buffers
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCyclesGoOnWhateverClientsDo(t *testing.T) {
	const readers, cycles, rowsPerCycle = 49, 200, 2000
	r := newRig(t)
	r.run(`log := NewInput("n int"); counted := log.Table()
		in := NewInput("k int key", "n int", "pad string"); wide := in.Table(); big := EmptyTable(10000000).View("n = i")`)
	shared := r.dial()
	var reading sync.WaitGroup
	defer reading.Wait()
	defer shared.Close()
	for range readers {
		stream := r.subscribe(shared, "counted")
		reading.Go(func() {
			for want := 0; ; want++ {
				mark, err := nextUpdate(stream)
				if errors.Is(err, io.EOF) && want == cycles+1 {
					return
				} else if err != nil || mark.Size != want || mark.Reset != (want == 0) {
					t.Errorf("update %d: %+v, %v", want, mark, err)
					return
				}
			}
		})
	}
	stuck := r.subscribe(shared, "wide")
	var early int64
	for n := range cycles {
		r.run(fmt.Sprintf(`{ pad := strings.Repeat("x", 200) + "%d"
			log.Add(0); in.AddAll(EmptyTable(%d).Update("k = i", "n = %[1]d", "pad = pad")); Tick() }`, n, rowsPerCycle))
		if n%50 == 10 {
			r.vanish()
		}
		if n == 60 { // by now the stuck client's backlog has been dropped
			early = liveHeap()
		}
	}
	// The later cycles changed 280,000 rows, which would take over 10 MB to keep.
	if grown := liveHeap() - early; grown > 5<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	r.run("counted.Close(); wide.Close()")
	reading.Wait()
	var last wire.Mark
	mark, err := nextUpdate(stuck)
	for ; err == nil; mark, err = nextUpdate(stuck) {
		last = mark
	}
	if !errors.Is(err, io.EOF) || !last.Reset || last.Size != rowsPerCycle {
		t.Errorf("the stuck client ended with %+v, %v", last, err)
	}
	if all, err := r.session.Tables(t.Context()); err != nil || all["never"] != nil {
		t.Errorf("tables: %v, %v", all, err)
	}
}
