package transcript

import (
	"slices"
	"testing"
)

// Whatever a statement prints, --update must write a transcript that reads back
// with the same entries and fixtures, and that then passes.
func FuzzUpdate(f *testing.F) {
	f.Add("note\nweir> a +\n  ... b\nx [*] y\nweir> c\n-- f.csv --\n1\n", "x 1 y\n")
	f.Add("\ufeffweir>\r\nold\r\n", "weir> no\n  ... no\n-- no --\n1 row · Sort on compute-1,2 in 3ms")
	f.Add("weir> 1\n-- --\n", "-- --")
	f.Fuzz(func(t *testing.T, file, output string) {
		before, err := Parse([]byte(file))
		if err != nil {
			return
		}
		outputs := slices.Repeat([]string{output}, len(before.Steps))
		written := before.Revised(outputs).Bytes()
		after, err := Parse(written)
		if err != nil || len(after.Steps) != len(before.Steps) || len(after.Fixtures) != len(before.Fixtures) {
			t.Fatalf("%q has other entries or fixtures: %v", written, err)
		}
		for i, step := range after.Steps {
			if step.Input() != before.Steps[i].Input() {
				t.Fatalf("the entry %q became %q", before.Steps[i].Input(), step.Input())
			}
		}
		if again := after.Revised(outputs).Dialogue(); !slices.Equal(again, after.Dialogue()) {
			t.Fatalf("%q does not pass, and would become %q", written, again)
		}
	})
}
