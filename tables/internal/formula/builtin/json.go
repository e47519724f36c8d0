package builtin

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/weir/weir/tables/internal/cell/column"
)

// maxJSONDepth bounds the recursion with which a document is validated.
const maxJSONDepth = 10000

func jsonPath(_ *Site, settings []column.Vector) (Kernel, error) {
	path := settings[0].Str(0)
	keys := strings.Split(path, ".")
	for i, key := range keys {
		if key == "" {
			return nil, &SettingError{1, errors.New("a path is keys or positions between dots, such as 'items.0.id'")}
		}
		keys[i] = gjson.Escape(key)
	}
	nested := strings.Join(keys, ".")
	return func(b *Batch) error {
		for i := range b.N {
			var found gjson.Result
			if s := b.Str(0, i); !b.Out.IsNull(i) && !tooDeep(s) && gjson.Valid(s) {
				found = gjson.Get(s, nested)
				if !found.Exists() && len(keys) > 1 {
					found = findDotted(gjson.Parse(s), path)
				}
			}
			switch found.Type {
			case gjson.Null:
				b.SetNull(i)
			case gjson.String:
				b.Out.Strs[i] = found.Str
			default:
				b.Out.Strs[i] = found.Raw
			}
		}
		return nil
	}, nil
}

// findDotted follows a path on which a key may itself have dots, as those of _extra do.
func findDotted(within gjson.Result, path string) (found gjson.Result) {
	if within.Type != gjson.JSON {
		return found
	}
	within.ForEach(func(key, value gjson.Result) bool {
		if name := key.String(); name == path {
			found = value
		} else if rest, ok := strings.CutPrefix(path, name+"."); ok {
			found = findDotted(value, rest)
		}
		return !found.Exists()
	})
	return found
}

func tooDeep(document string) bool {
	if len(document) <= maxJSONDepth {
		return false
	}
	depth := 0
	quoted := false
	for i := 0; i < len(document) && depth <= maxJSONDepth; i++ {
		switch c := document[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxJSONDepth
}
