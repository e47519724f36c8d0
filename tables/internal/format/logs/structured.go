package logs

import (
	"encoding/binary"
	"slices"

	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/jsontext"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/logline"
)

// roles finds which members of a JSON or logfmt record are its time, level and message.
// It remembers the answer for each list of keys, as a program has few.
type roles struct {
	known map[string]places
	keys  []byte
}

// places has the index of the member with each role, or -1.
type places struct{ time, level, msg int }

func (r *roles) of(members []jsontext.Member) places {
	const mostKnown = 1000
	r.keys = r.keys[:0]
	for _, m := range members {
		r.keys = append(binary.AppendUvarint(r.keys, uint64(len(m.Name))), m.Name...)
	}
	if found, isKnown := r.known[string(r.keys)]; isKnown {
		return found
	}
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	keys := logkeys.Find(names)
	placeOf := func(role logkeys.Role) int {
		return slices.IndexFunc(names, func(name string) bool { return name != "" && name == keys[role] })
	}
	found := places{placeOf(logkeys.Time), placeOf(logkeys.Level), placeOf(logkeys.Message)}
	if r.known == nil || len(r.known) == mostKnown {
		r.known = map[string]places{}
	}
	r.known[string(r.keys)] = found
	return found
}

// putStructured adds the members of a JSON or logfmt record. Its own keys for the time,
// level and message fill those columns, and stay as hidden ones.
func (p *parser) putStructured(l *line) {
	at := p.roles.of(p.members)
	spelled := p.memberTime(at.time, l)
	givesTime := spelled != nil && l.time == nil
	switch {
	case givesTime && p.keepsWritten(timeName):
		p.putTime(p.members[at.time].Text)
	case givesTime:
		p.putTime(spelled)
	case at.time < 0:
		p.inheritTime(l)
	case l.time == nil:
		p.reserve(p.time)
	}
	if at.level >= 0 {
		p.put(p.level, p.members[at.level].Text, infer.Text)
	}
	if at.msg >= 0 {
		p.put(p.msg, p.members[at.msg].Text, infer.Text)
	}
	for i, m := range p.members {
		if i == at.time && spelled != nil && !p.keepsWritten(m.Name) {
			m.Text = spelled
			m.Class = infer.Strings
		}
		c := p.columnFor(m.Name)
		hasRole := i == at.level || i == at.msg || i == at.time && givesTime
		switch {
		case !hasRole:
			p.put(c, m.Text, m.Class)
		case c != p.time && c != p.level && c != p.msg:
			p.putHidden(c, m.Text, m.Class)
		}
	}
}

// memberTime gives, until the next call, the time that a member holds, or nil.
func (p *parser) memberTime(index int, l *line) []byte {
	if index < 0 {
		return nil
	}
	written := p.members[index].Text
	if nanos, isEpoch := logkeys.Epoch(view(written)); isEpoch {
		p.spelled = appendTime(p.spelled[:0], nanos, false)
		return p.spelled
	}
	stamp, isTime := logline.ParseStamp(written, logline.Unsettled)
	if !isTime {
		return nil
	}
	var zone []byte
	if !stamp.Zone.IsNull() {
		zone = written[stamp.Zone.Start:stamp.Zone.End]
	}
	date := p.times.dateNear(l, p.fileOffset+l.start)
	return p.times.spell(&stamp, written, zone, date)
}
