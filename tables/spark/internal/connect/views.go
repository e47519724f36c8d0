package connect

import (
	"context"
	"encoding/json"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A View is a temporary view, whose columns go by ColumnID.
type View struct {
	Name    string
	Columns []Field // with the names that they had
}

// ColumnID gives the name of a view's column.
func ColumnID(position int) string { return fmt.Sprint("c", position) }

// A Field is a column, or a member of a struct.
type Field struct {
	Name string
	Type
}

// A Type is one of Spark's.
type Type struct {
	Kind             string  // as the protocol has it, such as "long" or "timestamp_ntz"
	Precision, Scale int     // of a decimal
	Members          []Field // of a struct, or an array's one element
}

func typeOf(v protoreflect.Value) Type {
	kind, detail := chosen(v.Message(), "kind")
	t := Type{Kind: kind}
	switch kind {
	case "decimal":
		t.Precision = int(get(detail, "precision").Int())
		t.Scale = int(get(detail, "scale").Int())
	case "array":
		t.Members = []Field{{Type: typeOf(get(detail, "element_type"))}}
	case "struct":
		for _, member := range messages(get(detail, "fields")) {
			t.Members = append(t.Members, Field{get(member, "name").String(), typeOf(get(member, "data_type"))})
		}
	}
	return t
}

func sqlRelation(sql string) object { return object{"sql": object{"query": sql}} }

func renamed(relation any, names []string) object {
	return object{"toDf": object{"input": relation, "columnNames": names}}
}

// Parquet gives a view of the files that match one of Hadoop's patterns, with the columns of them all.
func (s *Session) Parquet(ctx context.Context, pattern string) (v View, err error) {
	source := object{"format": "parquet", "paths": []string{pattern}, "options": object{"mergeSchema": "true"}}
	err = s.withOurSettings(ctx, func() (err error) {
		v, err = s.view(ctx, object{"read": object{"dataSource": source}})
		return err
	})
	return v, err
}

// Table gives a view of a table in the catalog.
func (s *Session) Table(ctx context.Context, name string) (v View, err error) {
	err = s.withTheirSettings(ctx, func() (err error) {
		v, err = s.view(ctx, object{"read": object{"namedTable": object{"unparsedIdentifier": name}}})
		return err
	})
	return v, err
}

// SQL gives a view of a query, or runs a command and gives a view of its answer.
// A view keeps the ANSI mode and the zone in which it was made, here the cluster's.
func (s *Session) SQL(ctx context.Context, sql string) (v View, err error) {
	err = s.withTheirSettings(ctx, func() error {
		var relation json.RawMessage
		command := object{"sqlCommand": object{"input": sqlRelation(sql)}}
		err := s.execute(ctx, object{"command": command}, func(kind string, m proto.Message) (err error) {
			if kind == "sql_command_result" {
				relation, err = protojson.Marshal(get(m, "relation").Message().Interface())
			}
			return err
		})
		if err == nil {
			v, err = s.view(ctx, relation)
		}
		return err
	})
	return v, err
}

func (s *Session) view(ctx context.Context, relation any) (View, error) {
	columns, err := s.analyze(ctx, relation)
	if err != nil {
		return View{}, err
	}
	v := View{Columns: columns}
	ids := make([]string, len(v.Columns))
	for i := range ids {
		ids[i] = ColumnID(i)
	}
	v.Name, err = s.createView(ctx, renamed(relation, ids))
	return v, err
}

func (s *Session) analyze(ctx context.Context, relation any) ([]Field, error) {
	ctx, stop := s.watch(ctx)
	defer stop()
	response, err := s.call(ctx, "AnalyzePlan", object{"schema": object{"plan": object{"root": relation}}})
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	return typeOf(get(response, "schema", "schema")).Members, nil
}

// createView makes a view of a relation, and gives its name.
func (s *Session) createView(ctx context.Context, relation object) (string, error) {
	name := fmt.Sprint("weir_", s.views.Add(1))
	return name, s.command(ctx, object{"createDataframeView": object{"name": name, "input": relation}})
}

// Upload gives the name of a new view of an Arrow IPC stream.
func (s *Session) Upload(ctx context.Context, stream []byte) (name string, err error) {
	err = s.withOurSettings(ctx, func() (err error) {
		name, err = s.createView(ctx, object{"localRelation": object{"data": stream}})
		return err
	})
	return name, err
}

// Write makes a new directory of Parquet files from a query, whose columns take these names.
func (s *Session) Write(ctx context.Context, sql string, names []string, path string) error {
	write := object{"input": renamed(sqlRelation(sql), names), "source": "parquet", "path": path, "mode": "SAVE_MODE_ERROR_IF_EXISTS"}
	return s.withOurSettings(ctx, func() error { return s.command(ctx, object{"writeOperation": write}) })
}
