package session

import (
	"context"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/weir/weir/session/internal/symbols"
	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/host"
)

// Vocabulary gives what the console's completion needs of s. Like package host,
// it may change in any release.
func Vocabulary(s *Session) host.Vocabulary { return vocabulary{s} }

type vocabulary struct{ s *Session }

func (v vocabulary) Functions() host.Functions { return tables.Control(v.s.engine).Functions() }

func (v vocabulary) NamesAfter(src string) []host.Name {
	v.s.scope.Lock()
	defer v.s.scope.Unlock()
	withdraw, _ := v.s.offerResult(&v.s.inputs.last, src)
	defer withdraw()
	found := v.s.checker.Following(src)
	var names []host.Name
	for _, text := range slices.Sorted(maps.Keys(found)) {
		name := host.Name{Text: text}
		switch obj := found[text].(type) {
		case *types.Var:
			name.Kind = host.Variable
			name.Columns = v.columns(obj)
		case *types.Const:
			name.Kind = host.Variable
		case *types.Func:
			name.Kind = host.Function
		case *types.PkgName:
			name.Kind = host.Package
		}
		names = append(names, name)
	}
	return names
}

func (v vocabulary) Signature(src string) string {
	v.s.scope.Lock()
	defer v.s.scope.Unlock()
	return v.s.checker.Signature(src, qualifier)
}

func (v vocabulary) Fields(src string) []string {
	v.s.scope.Lock()
	defer v.s.scope.Unlock()
	return v.s.checker.Fields(src)
}

// listingTimeout is how long Tab waits for the go command. After it, only the compiled-in packages are offered.
const listingTimeout = 1500 * time.Millisecond

func (v vocabulary) ImportPaths() []string {
	ctx, cancel := context.WithTimeout(context.Background(), listingTimeout)
	defer cancel()
	paths := slices.Concat(symbols.Paths(), v.s.ImportPaths(ctx))
	slices.Sort(paths)
	return paths
}

// columns reads a variable without waiting for the script's turn, which a
// listener may keep for ever. It reads only a pointer, which cannot be half written.
func (v vocabulary) columns(variable *types.Var) []string {
	value, ok := v.s.program.Value(variable)
	if !ok || value.Kind() != reflect.Pointer {
		return nil
	}
	return tables.Control(v.s.engine).Columns(value.Interface())
}
