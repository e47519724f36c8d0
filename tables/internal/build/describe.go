package build

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/formula/syntax"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/op/project"
	"github.com/weir/weir/tables/internal/plan"
)

// Describe stacks a row of aggregates for each column.
func (o *Op) Describe(in *graph.Table) (*graph.Table, error) {
	fields := in.Shown()
	if len(fields) == 0 {
		return nil, errors.New("the table has no columns")
	}
	rows := make([]*graph.Table, len(fields))
	for i, f := range fields {
		vars := map[string]reflect.Value{"name": reflect.ValueOf(f.Name), "kind": reflect.ValueOf(f.Type.String())}
		names := withVars(noNames{}, vars, false)
		alone, err := o.add(project.New(in).Spec([]column.Field{f}))
		if err == nil {
			rows[i], err = o.Agg(alone, Args{}, Args{Formulas: summary(f), Names: names})
		}
		if err != nil {
			return nil, err
		}
	}
	return o.Merge(rows)
}

// summary gives the formulas that describe a column.
func summary(f column.Field) (formulas []plan.Formula) {
	t := f.Type
	ordered := []string{"Distinct = countDistinct(x)", "Min = string(min(x))", "Max = string(max(x))"}
	if t == column.Any {
		ordered = []string{"Distinct = int(nil)", "Min = string(nil)", "Max = string(nil)"}
	}
	numeric := []string{"Mean = avg(x)", "Std = std(x)", "Q1 = quantile(x, 0.25)", "Median = median(x)", "Q3 = quantile(x, 0.75)"}
	if !t.Numeric() {
		numeric = []string{"Mean = float(nil)", "Std = float(nil)", "Q1 = float(nil)", "Median = float(nil)", "Q3 = float(nil)"}
	}
	for _, text := range slices.Concat([]string{"Name = $name", "Type = $kind", "Nulls = count() - count(x)"}, ordered, numeric) {
		formulas = append(formulas, plan.Formula{Text: strings.Replace(text, "(x", "("+syntax.Quote(f.Name), 1)})
	}
	return formulas
}
