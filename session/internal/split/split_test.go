package split

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// statements gives how many statements Go finds in src, or false if it is not a list of them.
func statements(src string) (n int, ok bool) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() {\n"+src+"\n}", parser.SkipObjectResolution)
	if err != nil || len(file.Decls) != 1 {
		return 0, false
	}
	for _, s := range file.Decls[0].(*ast.FuncDecl).Body.List {
		switch s.(type) {
		case *ast.LabeledStmt: // a label at the end waits for its statement
			return 0, false
		case *ast.EmptyStmt:
		default:
			n++
		}
	}
	return n, true
}

func FuzzPieces(f *testing.F) {
	for _, seed := range []string{
		"x := 1; y := x +\n2", "for i := 0; i < 3; i++ {}\nf()", "if v, ok := m[k]; ok { a } else if b; c {}", "s := `a;\nb` // c;\n/* ; */ t.\nHead(1)",
		"if len([]int(x)) > 0 {}; y", "for range []byte(s) {}; y", "for range []int{1} {}; y", "if func() bool { return a }() {}; y", "switch x.(type) {}; y", "for range map[a]func(){} {}; y",
		"switch x := []int{1}; len(x) {}; go func() {}()", "var (a = 1; b = 2)\ntype T struct{ a; b }", "#!/bin/weir\nfunc (T) m() {}", "for _, x := range []T{{1}} {\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		pieces, incomplete, rest := Pieces("f", 1, src), Incomplete(src), src
		for _, p := range pieces {
			if lines := strings.Split(src, "\n"); p.Line > len(lines) || !strings.Contains(lines[p.Line-1], strings.Split(p.Text, "\n")[0]) {
				t.Fatalf("%q does not start on line %d", p.Text, p.Line)
			}
			var found bool
			if _, rest, found = strings.Cut(rest, p.Text); !found || p.Text == "" {
				t.Fatalf("%q is not the next part", p.Text)
			}
		}
		if n, ok := statements(src); ok && (n != len(pieces) || incomplete) {
			t.Fatalf("Go finds %d statements, and we find %+v; incomplete is %v", n, pieces, incomplete)
		}
	})
}
