package session

import (
	"reflect"

	"github.com/weir/weir/session/internal/symbols"
)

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
