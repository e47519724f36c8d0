package build

import (
	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/plan"
)

// demanding adds to keep the strings that p's filters require of a text's columns,
// so that the pass that types it also finds the segments that cannot match.
func (p *pipeline) demanding(keep keepPolicy) keepPolicy {
	return func(e *Engine) segment.Keep {
		k := keep(e)
		steps := p.steps()
		for _, step := range steps {
			k.Demands = append(k.Demands, step.last.demands(steps[0].before.blank.Fields)...)
		}
		return k
	}
}

// demands gives what the link requires of the root, which has these fields.
func (l *link) demands(root []column.Field) (demands []segment.Demand) {
	if _, filters := l.op.(plan.Where); !filters {
		return nil
	}
	for _, condition := range l.programs {
		for c, text := range condition.Demands() {
			if origin, ok := column.Origin(c).(*rootColumn); ok {
				demands = append(demands, segment.Demand{Name: root[origin.field].Name, Text: text})
			}
		}
	}
	return demands
}
