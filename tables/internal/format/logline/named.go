package logline

import "sync"

// A knownLayout is one whose fields have names. Each has a sample in testdata/named.
type knownLayout struct {
	name    string
	columns []Column
	split   func(*Layout, []byte, *Record) bool
	// confirm, if set, must agree before a sample whose lines all fit is taken for this layout.
	confirm func(*Layout, [][]byte) bool
	// learn, if set, adds what a sample shows to a layout that is still being made.
	learn func(*Layout, [][]byte)
}

var knownLayouts = []knownLayout{
	{name: "access", columns: accessColumns, split: splitAccess},
	{name: "audit", columns: auditColumns, split: splitAudit},
	{name: "glog", columns: glogColumns, split: splitGlog, confirm: isGlog},
	{name: "syslog", columns: syslogColumns, split: splitSyslog, confirm: isSyslog, learn: learnOwnLevel},
}

// layout gives k's layout for a sample, and how many of its lines start records.
func (k knownLayout) layout(sample [][]byte) (*Layout, int) {
	l := newLayout(k.name, k.columns, k.split)
	stamps := l.stamps(sample)
	l.learnStampOptions(stamps)
	if k.learn != nil {
		k.learn(l, sample)
	}
	return l, len(stamps)
}

// stamps gives the times of the lines of a sample that start records.
func (l *Layout) stamps(sample [][]byte) []Stamp {
	var stamps []Stamp
	var r Record
	for _, line := range sample {
		if l.Parse(line, &r) {
			stamps = append(stamps, r.Stamp)
		}
	}
	return stamps
}

// Learn gives the layout that a sample of lines has, or nil if none of them has a time.
// Whether enough of them fit to call the text a log is for the caller to say.
func Learn(sample [][]byte) *Layout {
	if l := learnW3C(sample); l.fields.count > 0 {
		return l
	}
	general := sync.OnceValues(func() (*Layout, int) {
		l := learnGeneral(sample, false)
		return l, len(l.stamps(sample))
	})
	for _, k := range knownLayouts {
		l, fitting := k.layout(sample)
		if fitting == 0 {
			continue
		}
		if k.confirm != nil && !k.confirm(l, sample) {
			continue
		}
		// It must take nearly all the lines that have a time, or it would join them to others.
		if nearlyAll(fitting, len(sample)) {
			return l
		}
		if _, records := general(); nearlyAll(fitting, records) {
			return l
		}
	}
	l, records := general()
	if records == 0 {
		return nil
	}
	return l
}

// Named gives a layout by its name. "log" stands for whichever fits the sample, which may be empty.
func Named(name string, sample [][]byte) (*Layout, bool) {
	switch name {
	case "log":
		if l := Learn(sample); l != nil {
			return l, true
		}
		return learnGeneral(sample, true), true
	case "w3c":
		return learnW3C(sample), true
	}
	for _, k := range knownLayouts {
		if k.name == name {
			l, _ := k.layout(sample)
			return l, true
		}
	}
	return nil, false
}
