package flight

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/weir/weir/session"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/host/wire"
)

// A service has a method for each Flight call that is answered.
type service struct {
	flight.BaseFlightServer
	config Config
}

// A client is known by its address, since all have the same token.
type client string

func (c client) User() string { return string(c) }

func clientOf(ctx context.Context) client {
	p, _ := peer.FromContext(ctx)
	return client(p.Addr.String())
}

func withClient(ctx context.Context) context.Context { return host.WithClient(ctx, clientOf(ctx)) }

func nameIn(d *flight.FlightDescriptor) (string, error) {
	if d.GetType() != flight.DescriptorPATH || len(d.Path) != 1 {
		return "", failure(codes.InvalidArgument, "the descriptor must be a path of one element, the name of a variable")
	}
	return d.Path[0], nil
}

func (s *service) find(ctx context.Context, name string) (*tables.Table, error) {
	all, err := s.config.Session.Tables(withClient(ctx))
	if err != nil {
		return nil, asStatus(ctx, err)
	}
	t, ok := all[name]
	if !ok {
		others := "there are none"
		if len(all) > 0 {
			others = "there are " + strings.Join(slices.Sorted(maps.Keys(all)), ", ")
		}
		return nil, failure(codes.NotFound, fmt.Sprintf("no table variable is named %.80q; %s", name, others))
	}
	return t, nil
}

func (s *service) findDescribed(ctx context.Context, d *flight.FlightDescriptor) (*tables.Table, error) {
	name, err := nameIn(d)
	if err != nil {
		return nil, err
	}
	return s.find(ctx, name)
}

// describe gives one endpoint with no location, which means this server.
func describe(name string, t *tables.Table) (*flight.FlightInfo, error) {
	schema, err := wire.Schema(t)
	if err != nil {
		return nil, err
	}
	const unknown = -1
	return &flight.FlightInfo{
		Schema:           flight.SerializeSchema(schema, memory.DefaultAllocator),
		FlightDescriptor: &flight.FlightDescriptor{Type: flight.DescriptorPATH, Path: []string{name}},
		Endpoint:         []*flight.FlightEndpoint{{Ticket: &flight.Ticket{Ticket: []byte(name)}}},
		TotalRecords:     int64(t.Size()),
		TotalBytes:       unknown,
		Ordered:          true,
	}, nil
}

// ListFlights leaves out the tables that have failed.
func (s *service) ListFlights(criteria *flight.Criteria, stream flight.FlightService_ListFlightsServer) error {
	if len(criteria.GetExpression()) > 0 {
		return failure(codes.InvalidArgument, "ListFlights takes no criteria")
	}
	ctx := stream.Context()
	all, err := s.config.Session.Tables(withClient(ctx))
	if err != nil {
		return asStatus(ctx, err)
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		info, err := describe(name, all[name])
		if err != nil {
			continue
		}
		if err := stream.Send(info); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) GetFlightInfo(ctx context.Context, d *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	t, err := s.findDescribed(ctx, d)
	if err != nil {
		return nil, err
	}
	info, err := describe(d.Path[0], t)
	return info, asStatus(ctx, err)
}

func (s *service) GetSchema(ctx context.Context, d *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	info, err := s.GetFlightInfo(ctx, d)
	if err != nil {
		return nil, err
	}
	return &flight.SchemaResult{Schema: info.Schema}, nil
}

func (s *service) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	ctx := stream.Context()
	t, err := s.find(ctx, string(ticket.GetTicket()))
	if err != nil {
		return err
	}
	return asStatus(ctx, wire.Snapshot(ctx, t, s.config.Session.Concurrent(), stream))
}

func (s *service) DoExchange(stream flight.FlightService_DoExchangeServer) error {
	first, err := opening(stream)
	if err != nil {
		return err
	}
	if isConsole(first.FlightDescriptor) {
		return s.console(first.FlightDescriptor, stream)
	}
	ctx := stream.Context()
	t, err := s.findDescribed(ctx, first.FlightDescriptor)
	if err != nil {
		return err
	}
	return asStatus(ctx, wire.Subscribe(ctx, t, s.config.Session.Concurrent(), stream))
}

func (s *service) DoPut(stream flight.FlightService_DoPutServer) error {
	first, err := opening(stream)
	if err != nil {
		return err
	}
	name, err := nameIn(first.FlightDescriptor)
	if err != nil {
		return err
	}
	if err := session.CheckName(name); err != nil {
		return failure(codes.InvalidArgument, err.Error())
	}
	t := wire.Upload(s.config.Session.Engine(), &resumed{first, stream})
	err = t.Err()
	if err == nil {
		err = s.config.Session.Bind(withClient(stream.Context()), name, t)
	}
	return asStatus(stream.Context(), err)
}

// opening gives a stream's first message, which has its descriptor.
func opening(stream flight.DataStreamReader) (*flight.FlightData, error) {
	first, err := stream.Recv()
	if _, isStatus := status.FromError(err); !isStatus {
		err = failure(codes.InvalidArgument, "the stream ended before it gave a descriptor")
	}
	return first, err
}

// resumed is a stream with its first message put back.
type resumed struct {
	first *flight.FlightData
	rest  flight.DataStreamReader
}

func (r *resumed) Recv() (data *flight.FlightData, err error) {
	data = r.first
	r.first = nil
	if data != nil {
		return data, nil
	}
	return r.rest.Recv()
}
