// Package bridge translates between the checker's types (go/types) and the
// runtime's (reflect). [Types.Checked] describes a compiled type to the checker,
// and [Types.Runtime] makes the runtime's type for one that a script wrote.
package bridge

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/weir/weir/session/internal/dyntype"
)

// Types keeps the two views of each type. It is for one goroutine.
type Types struct {
	// Context must be shared by everything that instantiates generic types.
	Context *types.Context

	packages map[string]*types.Package
	checked  map[reflect.Type]types.Type
	compiled map[*types.Named]reflect.Type
	structs  map[*types.Struct]reflect.Type // what the structs with stand-ins really are
	runtime  typeutil.Map                   // of reflect.Type
	defined  []Defined
	locals   map[*types.TypeName][]local
}

// A Defined is a type that a script defined, in both views.
type Defined struct {
	Checked types.Type
	Runtime *dyntype.Type
}

// New returns an empty Types.
func New() *Types {
	return &Types{
		Context:  types.NewContext(),
		packages: map[string]*types.Package{},
		checked:  map[reflect.Type]types.Type{},
		compiled: map[*types.Named]reflect.Type{},
		structs:  map[*types.Struct]reflect.Type{},
		locals:   map[*types.TypeName][]local{},
	}
}

// Package returns the one package with the given path.
func (b *Types) Package(path, name string) *types.Package {
	if b.packages[path] == nil {
		b.packages[path] = types.NewPackage(path, name)
	}
	return b.packages[path]
}

// Defined lists the types made so far that can have methods, oldest first.
func (b *Types) Defined() []Defined { return b.defined }

// Compiled gives the runtime's view of a named type that is compiled into the
// program, and nil for any other type.
func (b *Types) Compiled(t types.Type) reflect.Type {
	named, _ := types.Unalias(t).(*types.Named)
	return b.compiled[named]
}

// IsCompiled reports whether Compiled gives a type.
func (b *Types) IsCompiled(t types.Type) bool { return b.Compiled(t) != nil }

// Opaque lets values of t pass through lowered code without describing t to the checker.
func (b *Types) Opaque(t reflect.Type) types.Type {
	named := types.NewNamed(types.NewTypeName(0, nil, t.String(), nil), types.NewStruct(nil, nil), nil)
	b.compiled[named] = t
	return named
}

// An Unsupported is the panic that refuses valid Go. It names the construct.
type Unsupported string
