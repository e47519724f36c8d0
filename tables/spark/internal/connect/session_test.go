package connect

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

func TestAddresses(t *testing.T) {
	bearer := []string{"authorization", "Bearer s=3;t"}
	for text, want := range map[string]address{
		"sc://host":   {hostPort: "host:15002"},
		"sc://[::1]/": {hostPort: "[::1]:15002"},
		"sc://host:1/;use_ssl=true;user_id=me;x-id=7;": {hostPort: "host:1", tls: true, user: "me", headers: []string{"x-id", "7"}},
		"sc://host/;token=s=3%3Bt":                     {hostPort: "host:15002", tls: true, token: "s=3;t", headers: bearer},
		"sc://127.0.0.1/;token=s=3%3Bt":                {hostPort: "127.0.0.1:15002", token: "s=3;t", headers: bearer},
	} {
		if want.agent = "weir"; want.user == "" {
			want.user = "weir"
		}
		if got, err := parseAddress(text, ""); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	if a, _ := parseAddress("sc://host", "hunter2"); !a.tls {
		t.Error("the environment's token would go in the clear")
	}
	for _, text := range []string{
		"", "host:1", "http://host", "sc://", "sc://host/hunter2", "sc://host;token=hunter2", "sc://host:1;token=hunter2", "sc://me:hunter2@host",
		"sc://host?token=hunter2", "sc://host:99999", "sc://host/;hunter2", "sc://host/;token=hunter2%", "sc://host/;token=hunter2%0A",
		"sc://host/;token=hunter2;use_ssl=false", "sc://host/;use_ssl=hunter2", "sc://host/;session_id=hunter2",
	} {
		if _, err := parseAddress(text, ""); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// An exchange is one call to a mock server.
type exchange struct {
	grpc.ServerStream
	method  string
	request proto.Message
}

func (x exchange) reply(json string) error {
	response := newMessage(strings.Replace(x.method, "ReattachExecute", "ExecutePlan", 1) + "Response")
	return errors.Join(protojson.Unmarshal([]byte(json), response), x.SendMsg(response))
}

func mock(t *testing.T, serve func(exchange) error) (url string, stop func()) {
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		name, _ := grpc.MethodFromServerStream(stream)
		x := exchange{ServerStream: stream, method: strings.TrimPrefix(name, service)}
		x.request = newMessage(x.method + "Request")
		if err := stream.RecvMsg(x.request); err != nil {
			return err
		}
		return serve(x)
	}))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return "sc://" + listener.Addr().String(), server.Stop
}

func open(t *testing.T, url string) *Session {
	t.Helper()
	s, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func ignore(arrow.RecordBatch) error { return nil }

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.HasSuffix(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestTokensAndAServerThatIsDown(t *testing.T) {
	url, stop := mock(t, func(x exchange) error {
		switch got := fmt.Sprint(metadata.ValueFromIncomingContext(x.Context(), "authorization")); {
		case got != "[Bearer hunter2]":
			return status.Error(codes.Unauthenticated, got)
		case x.method == "ExecutePlan":
			return status.Error(codes.Internal, "no quota for hunter2")
		}
		return x.reply("{}")
	})
	_, err := Open(t.Context(), url)
	expectError(t, err, "wants a token; set SPARK_CONNECT_AUTHENTICATE_TOKEN")
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "hunter2")
	_, err = Open(t.Context(), url+"/;token=hunter3")
	expectError(t, err, "refused the token")
	expectError(t, open(t, url).Query(t.Context(), "", ignore), "no quota for xxxxx")
	stop()
	_, err = Open(t.Context(), url)
	expectError(t, err, "cannot be reached: connection refused")
}

func TestARestartedServerRunsNothing(t *testing.T) {
	var life atomic.Int64
	url, _ := mock(t, func(x exchange) error {
		if x.method == "ExecutePlan" {
			t.Error("a query was sent")
		}
		return x.reply(fmt.Sprintf(`{"serverSideSessionId": "%d"}`, life.Load()))
	})
	s := open(t, url)
	life.Add(1)
	expectError(t, s.Query(t.Context(), "", ignore), errSessionLost.Error())
}

func TestAStreamThatEndsEarly(t *testing.T) {
	for _, resumes := range []bool{true, false} {
		url, _ := mock(t, func(x exchange) error {
			switch {
			case x.method == "ExecutePlan":
				return x.reply(`{"responseId": "1"}`)
			case x.method != "ReattachExecute":
				return x.reply("{}")
			case resumes && get(x.request, "last_response_id").String() == "1":
				return x.reply(`{"resultComplete": {}}`)
			}
			return nil
		})
		if err := open(t, url).Query(t.Context(), "", ignore); resumes && err != nil || !resumes && !errors.Is(err, errIncomplete) {
			t.Errorf("resumes %v: got %v", resumes, err)
		}
	}
}

func TestCancellingInterruptsTheOperation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ids := make(chan string, 2)
	url, _ := mock(t, func(x exchange) error {
		if x.method == "ExecutePlan" || x.method == "Interrupt" {
			ids <- get(x.request, "operation_id").String()
		}
		if x.method == "ExecutePlan" {
			cancel()
			<-x.Context().Done()
		}
		return x.reply("{}")
	})
	if err := open(t, url).Query(ctx, "", ignore); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if started, interrupted := <-ids, <-ids; started != interrupted {
		t.Errorf("started %v, but interrupted %v", started, interrupted)
	}
}

func TestAServerThatFallsSilent(t *testing.T) {
	for _, method := range []string{"AnalyzePlan", "ExecutePlan"} {
		var silent atomic.Bool
		url, _ := mock(t, func(x exchange) error {
			if x.method == method || silent.Load() {
				silent.Store(true)
				<-x.Context().Done()
				return x.Context().Err()
			}
			return x.reply(map[bool]string{true: `{"schema": {"schema": {"struct": {}}}}`, false: "{}"}[x.method == "AnalyzePlan"])
		})
		s := open(t, url)
		s.answerTimeout, s.probePause = 50*time.Millisecond, time.Millisecond
		_, err := s.view(t.Context(), sqlRelation(""))
		if expectError(t, err, "does not answer"); errors.Is(err, context.Canceled) {
			t.Error("silence looks like Ctrl-C")
		}
	}
}

func TestASlowJobIsNotSilence(t *testing.T) {
	probed := make(chan struct{})
	url, _ := mock(t, func(x exchange) error {
		if x.method == "ExecutePlan" {
			for range 3 {
				<-probed
			}
			return x.reply(`{"resultComplete": {}}`)
		}
		select {
		case probed <- struct{}{}:
		default:
		}
		return x.reply("{}")
	})
	s := open(t, url)
	s.probePause = time.Millisecond
	if err := s.Query(t.Context(), "", ignore); err != nil {
		t.Error(err)
	}
}

func cluster(t *testing.T) *Session {
	url := os.Getenv("WEIR_TEST_SPARK")
	if url == "" && os.Getenv("WEIR_REQUIRE_SERVERS") == "" {
		t.Skip("WEIR_TEST_SPARK is not set")
	}
	return open(t, url)
}

func TestGivingUpFreesTheExecutors(t *testing.T) {
	s, enough := cluster(t), errors.New("enough")
	// The first task ends at once. The others would hold every executor past the deadline.
	const slow = "SELECT java_method('java.lang.Thread', 'sleep', IF(id = 0, 0L, 60000L)) FROM range(0, 8, 1, 8)"
	if err := s.Query(t.Context(), slow, func(arrow.RecordBatch) error { return enough }); !errors.Is(err, enough) {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
	defer cancel()
	var sum int64
	err := s.Query(ctx, "SELECT sum(id) FROM range(5)", func(b arrow.RecordBatch) error {
		sum = b.Column(0).(*array.Int64).Value(0)
		return nil
	})
	if err != nil || sum != 10 {
		t.Error(sum, err)
	}
}

func TestALostSessionIsAnError(t *testing.T) {
	expired, replaced := cluster(t), cluster(t)
	if _, err := expired.call(t.Context(), "ReleaseSession", object{}); err != nil {
		t.Fatal(err)
	}
	replaced.serverID = replaced.id // as if it came from an earlier server
	for _, s := range []*Session{expired, replaced} {
		expectError(t, s.Query(t.Context(), "SELECT 1", ignore), errSessionLost.Error())
	}
}
