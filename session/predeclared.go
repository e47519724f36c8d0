package session

import (
	"reflect"
	"strings"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/symbols"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/remote"
	"github.com/weir/weir/tables/spark"
	"github.com/weir/weir/tables/sql"
)

// The import paths of the packages whose types a script names bare.
var (
	tablesPath = reflect.TypeFor[tables.Table]().PkgPath()
	execPath   = reflect.TypeFor[exec.Pool]().PkgPath()
)

// predeclared lists what every script can use, bare or as a member of package
// weir: the names below, and the engine's methods.
func (s *Session) predeclared() symbols.Table {
	table := symbols.Table{
		"Change":      symbols.Type[tables.Change](),
		"Chart":       symbols.Type[tables.Chart](),
		"Context":     symbols.Type[tables.Context](),
		"Input":       symbols.Type[tables.Input](),
		"Listener":    symbols.Type[tables.Listener](),
		"Partitioned": symbols.Type[tables.Partitioned](),
		"Pool":        symbols.Type[exec.Pool](),
		"Scope":       symbols.Type[tables.Scope](),
		"SparkTable":  symbols.Type[spark.Table](),
		"Table":       symbols.Type[tables.Table](),
		"Task":        symbols.Type[exec.Task](),
	}
	for name, fn := range map[string]any{
		"Col":     tables.Col,
		"Formula": tables.Formula,
		"Var":     tables.Var,

		"Blink":          tables.Blink,
		"ForSpreadsheet": tables.ForSpreadsheet,
		"FromEnd":        tables.FromEnd,
		"KeepLast":       tables.KeepLast,
		"Pattern":        tables.Pattern,
		"Verbatim":       tables.Verbatim,
		"Also":           tables.Also,
		"Sheet":          tables.Sheet,
		"DecimalComma":   tables.DecimalComma,
		"Delimiter":      tables.Delimiter,
		"Encoding":       tables.Encoding,
		"Format":         tables.Format,
		"NoHeader":       tables.NoHeader,
		"Nulls":          tables.Nulls,
		"SkipRows":       tables.SkipRows,
		"Strict":         tables.Strict,
		"Types":          tables.Types,

		"Connect": func(url string) *remote.Connection { return remote.Connect(s.engine, url) },
		"ReadSQL": func(url, query string, args ...any) *tables.Table { return sql.Read(s.engine, url, query, args...) },
		"Spark":   func(url string) *spark.Cluster { return spark.Connect(s.engine, url) },

		"GoroutineName": exec.GoroutineName,
		"NewPool":       s.newPool,
		"ParallelFor":   s.parallelFor,
		"ParallelFor2D": s.parallelFor2D,
		"ParallelSort":  s.parallelSort,
		"Pools":         s.poolTable,
		"Try":           s.try,
	} {
		table[name] = reflect.ValueOf(fn)
	}
	for method, fn := range reflect.ValueOf(s.engine).Methods() {
		if _, replaced := table[method.Name]; !replaced && method.Name != "Close" {
			table[method.Name] = fn
		}
	}
	return table
}

func (s *Session) loadPackage(path string) (name string, members symbols.Table) {
	if path == check.Provided {
		return path, s.predeclared()
	}
	return s.process.Load(path)
}

// adapt replaces the compiled functions that a script must not call as they are.
func (s *Session) adapt(name string, fn reflect.Value) reflect.Value {
	if replacement := s.poolMethod(name); replacement != nil {
		return reflect.ValueOf(replacement)
	}
	if name == "(*strings.Builder).WriteString" {
		return reflect.ValueOf(s.buildString)
	}
	return s.process.Adapt(name, fn)
}

// buildString holds the text that a formula builds to the memory limit.
func (s *Session) buildString(b *strings.Builder, text string) (int, error) {
	s.runtime.Appending(b.Cap(), b.Len()+len(text), 1)
	return b.WriteString(text)
}

// Predeclared gives the type of each function that scripts can use without
// declaring it, and a pointer to each such type. It is what the manual is held
// to and, like package host, may change in any release.
func Predeclared(s *Session) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for name, value := range s.predeclared() {
		types[name] = value.Type()
		if named, ok := value.Interface().(symbols.TypeName); ok {
			types[name] = reflect.PointerTo(named.Type)
		}
	}
	return types
}
