package connect

import (
	"encoding/json"

	_ "github.com/apache/spark-connect-go/spark/sql/types" // registers the protocol's messages
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

const service = "/spark.connect.SparkConnectService/"

// An object is a message of the protocol, as its JSON mapping has it.
type object = map[string]any

// newMessage gives one of the protocol's messages, whose Go types spark-connect-go does not export.
func newMessage(name string) proto.Message {
	t, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		panic(err)
	}
	return t.New().Interface()
}

// request gives the request of a method, with the session's identity added to fields.
func (s *Session) request(method string, fields object) (proto.Message, error) {
	fields["sessionId"] = s.id
	fields["userContext"] = object{"userId": s.address.user}
	fields["clientType"] = s.address.agent
	if s.serverID != "" && method != "ReleaseSession" {
		fields["clientObservedServerSideSessionId"] = s.serverID // so that a restarted server refuses the call
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	m := newMessage(method + "Request")
	return m, protojson.Unmarshal(text, m)
}

// get follows a path of fields.
func get(m proto.Message, path ...protoreflect.Name) protoreflect.Value {
	v := protoreflect.ValueOfMessage(m.ProtoReflect())
	for _, name := range path {
		parent := v.Message()
		v = parent.Get(parent.Descriptor().Fields().ByName(name))
	}
	return v
}

// chosen gives the name and the value of the field that is set in m's oneof.
func chosen(m protoreflect.Message, oneof protoreflect.Name) (string, proto.Message) {
	field := m.WhichOneof(m.Descriptor().Oneofs().ByName(oneof))
	if field == nil {
		return "", nil
	}
	return string(field.Name()), m.Get(field).Message().Interface()
}

// messages gives the elements of a repeated field.
func messages(v protoreflect.Value) []proto.Message {
	all := make([]proto.Message, v.List().Len())
	for i := range all {
		all[i] = v.List().Get(i).Message().Interface()
	}
	return all
}
