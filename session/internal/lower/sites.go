package lower

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/weir/weir/session/internal/check"
	"github.com/weir/weir/session/internal/rt"
)

// site describes, for call stacks, the function that starts at pos.
func (l *lowerer) site(name string, pos token.Pos) *rt.Site {
	site := &rt.Site{Name: name, File: l.unit.Fset.Position(pos).Filename}
	for i, piece := range l.unit.Pieces {
		file := l.unit.Files[i]
		if file.FileStart <= pos && pos <= file.FileEnd && piece.File == site.File {
			site.Source = piece.Text
			site.FirstLine = piece.Line
		}
	}
	site.Implicit = site.File == "main" && site.Source == "main()" // the session's own call
	return site
}

// innerSite numbers the next literal in the function being lowered.
func (l *lowerer) innerSite(kind string) *rt.Site {
	site := *l.fn.site
	if site.Name == rt.TopLevel {
		site.Name = "main"
	}
	l.fn.literals++
	site.Name += fmt.Sprint(kind, l.fn.literals)
	return &site
}

// blockName names the code of u that is in no function.
func blockName(u *check.Unit) string {
	if u.Statement != nil {
		return rt.TopLevel
	}
	return u.Package.Path() + ".init"
}

// runtimeName gives the name that Go's runtime would give a function or method.
func runtimeName(fn *types.Func) string {
	named := check.Receiver(fn)
	if named == nil {
		return fn.Pkg().Path() + "." + fn.Name() + elided(fn.Signature().TypeParams())
	}
	receiver := named.Obj().Name() + elided(named.TypeParams())
	if is[*types.Pointer](fn.Signature().Recv().Type()) {
		receiver = "(*" + receiver + ")"
	}
	return fn.Pkg().Path() + "." + receiver + "." + fn.Name()
}

func elided(params *types.TypeParamList) string {
	if params.Len() > 0 {
		return "[...]"
	}
	return ""
}
