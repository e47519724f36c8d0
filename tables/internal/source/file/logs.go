package file

import (
	"fmt"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/lines"
	"github.com/weir/weir/tables/internal/format/logfmt"
	"github.com/weir/weir/tables/internal/format/logkeys"
	"github.com/weir/weir/tables/internal/format/plain"
	"github.com/weir/weir/tables/internal/format/structlog"
)

// isTextLog reports whether the part's format is one of those for logs alone.
func (p *part) isTextLog() bool {
	return slices.Contains([]string{"log", "access", "syslog"}, p.format.Name)
}

// mayBeLog reports whether the part is in a format that logs have.
func (p *part) mayBeLog() bool {
	return p.isTextLog() || p.format.Name == "logfmt" || p.format.Name == "jsonl"
}

// findLogfmtLog tells a log from other logfmt, before either is read.
func (r *reading) findLogfmtLog(_ int, p *part) (err error) {
	if len(r.parts) == 1 || p.format.Name != "logfmt" {
		return nil
	}
	start := p.data
	if p.file != nil {
		start, err = r.firstLines(p, 2*structlog.HeadBytes)
	}
	p.isLogfmtLog = logfmt.IsLog(start[lines.Skip(start, r.job.SkipRows):])
	return err
}

// isLog reports whether a part that has a source is a log, whose column time holds times.
func (p *part) isLog() bool {
	fields := p.source.Layout().Fields
	at := column.IndexOf(fields, logkeys.Time.Alias())
	hasTimes := at >= 0 && fields[at].Type == column.Time
	if !hasTimes || p.isBinary() || p.isDelimited() {
		return false
	}
	return p.isTextLog() || logkeys.Find(column.Names(fields)).IsLog()
}

// fitToLogs keeps the other files from spoiling the timeline, if some are logs. The lines
// of plain text become messages, and a column time that holds no times is renamed.
func (r *reading) fitToLogs() error {
	if !slices.ContainsFunc(r.parts, (*part).isLog) {
		return nil
	}
	time := logkeys.Time.Alias()
	return r.each(r.env.Compute, func(_ int, p *part) error {
		if p.isPlain() {
			p.renamed = map[string]string{plain.Column: logkeys.Message.Alias()}
			return nil
		}
		fields := p.source.Layout().Fields
		at := column.IndexOf(fields, time)
		if at < 0 || fields[at].Type.Temporal() {
			return nil
		}
		empty, err := allNull(r.env.Compute.Ctx, p.source, func(field int) bool { return field == at })
		if err == nil && !empty[at] {
			p.renamed = map[string]string{time: freeName(fields, time)}
		}
		return p.explain(err)
	})
}

// freeName gives the first of stem_2, stem_3 and so on that no field has.
func freeName(fields []column.Field, stem string) string {
	for n := 2; ; n++ {
		if name := fmt.Sprint(stem, "_", n); column.IndexOf(fields, name) < 0 {
			return name
		}
	}
}

// renamingNotices say what fitToLogs did with the part.
func (p *part) renamingNotices() []string {
	name, found := p.renamed[logkeys.Time.Alias()]
	if !found {
		return nil
	}
	return []string{fmt.Sprintf("the column \"time\" does not hold times, as it does in the logs, so it is named %q", name)}
}

// undeclarable gives the names of the part's columns that Types must not be given for it.
// Declaring an alias would make a column, and declaring its key would change the alias too.
func (p *part) undeclarable() []string {
	var names []string
	for _, name := range p.renamed {
		names = append(names, name)
	}
	fields := p.source.Layout().Fields
	for _, f := range fields {
		if f.Hidden {
			names = append(names, f.Name)
		}
	}
	if p.isLog() {
		keys := logkeys.Find(column.Names(column.Shown(fields)))
		names = append(names, keys[:]...)
	}
	return names
}

// mixedFormats gives a notice if a folder has a file that may not be meant as data.
// Logs belong together whatever their formats.
func mixedFormats(parts []*part) []string {
	var first *part
	for _, p := range parts {
		switch {
		case p.length() == 0:
		case first == nil:
			first = p
		case p.format.Name == first.format.Name:
		case p.source == nil || !p.isLog() || !first.isLog():
			return []string{fmt.Sprintf("%s is read as %s, and %s as %s; a glob can choose among the files", first.path, first.format.Name, p.path, p.format.Name)}
		}
	}
	return nil
}
