package sink

import (
	"context"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/delimited"
	"github.com/weir/weir/tables/internal/format/infer"
)

// A symbolEvidence is what a column's cells show of a currency or percent sign.
type symbolEvidence struct {
	symbol infer.Symbol // of the first amount
	mixed  bool         // there is a number with another sign, or with none
}

func (s *symbolEvidence) add(cell string) {
	symbol, isAmount := infer.SymbolOf(cell)
	switch {
	case !isAmount:
		point, comma := infer.DecimalMarks(cell)
		s.mixed = s.mixed || point || comma
	case s.symbol.Sign == "":
		s.symbol = symbol
		s.symbol.Sign = strings.Clone(symbol.Sign)
	case s.symbol.Sign != symbol.Sign:
		s.mixed = true
	}
}

// symbols gives, for each field, the sign that all its numbers have at the start of the
// file. New numbers need it too, as a bare one would turn the column into text.
// The fields are in the file's order.
func (e existing) symbols(ctx context.Context, fields []column.Field, separator string, hasHeader bool) ([]infer.Symbol, error) {
	seen := make([]symbolEvidence, len(fields))
	atHeader := hasHeader
	add := func(cells []string) {
		if !atHeader && len(cells) <= len(fields) {
			for i, cell := range cells {
				seen[i].add(cell)
			}
		}
		atHeader = false
	}
	rest, err := e.firstRecords(ctx, separator, add)
	if err != nil {
		return nil, err
	}
	// A last line with no end may have been cut short before its sign.
	inWholeLines := slices.Clone(seen)
	delimited.Records(rest, separator, add)
	symbols := make([]infer.Symbol, len(fields))
	for i := range seen {
		if !inWholeLines[i].mixed {
			symbols[i] = seen[i].symbol
		}
	}
	return symbols, nil
}
