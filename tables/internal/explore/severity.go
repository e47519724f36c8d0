package explore

import (
	"math"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/cell/severity"
)

// A grader gives the severities of rows. Either field may be nil.
type grader struct{ level, status *column.Field }

func graderOf(fields []column.Field) grader {
	return grader{named(fields, levelNames, levelTypes(fields)...), named(fields, statusNames, column.Int, column.Float, column.Decimal)}
}

// grade sets the severity of each of rows.
func (g grader) grade(s *column.Scratch, rows column.Rows, severities []string) error {
	clear(severities)
	if g.level != nil {
		levels, err := g.level.Data.Read(s, rows)
		if err != nil {
			return err
		}
		gradeLevels(&levels, severities)
	}
	if g.status == nil {
		return nil
	}
	statuses, err := g.status.Data.Read(s, rows)
	if err != nil {
		return err
	}
	for i := range statuses.N {
		status, ok := codeAt(&statuses, i)
		if ok && 500 <= status && status <= 599 && severities[i] == "" {
			severities[i] = severity.Error
		}
	}
	return nil
}

func gradeLevels(levels *column.Vector, severities []string) {
	var byCode []string
	if levels.Dict != nil && levels.Dict.Len() <= levels.N {
		for code := range levels.Dict.Len() {
			byCode = append(byCode, severity.Of(levels.Dict.At(uint32(code))))
		}
	}
	for i := range levels.N {
		switch {
		case levels.IsNull(i):
		case byCode != nil:
			severities[i] = byCode[levels.Codes[i]]
		case levels.Type == column.String:
			severities[i] = severity.Of(levels.Str(i))
		default:
			if level, ok := codeAt(levels, i); ok {
				severities[i] = severity.OfNumber(level)
			}
		}
	}
}

// markFailures sets failed for each of rows.
func (g grader) markFailures(s *column.Scratch, rows column.Rows, failed []bool) error {
	severities := s.Strs(rows.N)
	if err := g.grade(s, rows, severities); err != nil {
		return err
	}
	for i, name := range severities {
		failed[i] = name == severity.Error || name == severity.Fatal
	}
	return nil
}

// codeAt gives a cell of numbers, if it is a whole number that could be a level or a status.
func codeAt(codes *column.Vector, i int) (code int64, ok bool) {
	if codes.IsNull(i) {
		return 0, false
	}
	if codes.Type == column.Int {
		return codes.Ints[i], true
	}
	if codes.Type.IsDecimal() {
		whole, isWhole := codes.Decimals[i].Exact(codes.Type.Scale(), 0)
		code, fits := whole.Int()
		return code, isWhole && fits
	}
	x := codes.Floats[i]
	return int64(x), x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
}
