package file

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/plain"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/format/window"
	"github.com/weir/weir/tables/internal/source/download"
	"github.com/weir/weir/tables/internal/source/held"
	"github.com/weir/weir/tables/internal/source/reject"
)

// A part is one of the files that a path stands for.
type part struct {
	path        string        // with a URL's secrets masked
	size        int64         // as it is stored, or 0 if unknown
	date        time.Time     // of its last change, or zero if unknown
	format      *codec.Format // nil until the content has told
	isLogfmtLog bool          // it is set only among several parts
	// The bytes are unpacked, and UTF-8 if they are text. They are in data, or in file
	// if the reading is large.
	data     []byte
	file     *io.SectionReader
	badBytes error      // for checkPlain, if data is plain text that is not UTF-8
	held     *held.File // set if that is where file reads
	// A URL has a location, and an object if that is where file reads.
	location *download.Location
	object   *download.Object

	// table is what the part's format made of data. If it was given file, table has only notices.
	table codec.Table
	// source is the part's own rows, if it is typed apart from the others.
	source  segment.Source
	renamed map[string]string // the names that some of its columns have among the others'
	records window.Records    // of source, if it is text in file
	pages   []segment.Page
	rejects []reject.Reject // of file
}

// name gives the path whose extension may name the part's format.
func (p *part) name() string {
	if p.location != nil {
		return p.location.Path()
	}
	return p.path
}

// length gives the number of the part's bytes, once they are fetched.
func (p *part) length() int64 {
	if p.file != nil {
		return p.file.Size()
	}
	return int64(len(p.data))
}

func (p *part) isBinary() bool { return p.format != nil && p.format.Magic != nil }

// loadsFromFile reports whether the part can be read whole with no copy of it in data.
// A URL's is copied, since its many small reads would each be a request.
func (p *part) loadsFromFile() bool {
	return p.file != nil && p.object == nil && p.format.Load != nil
}

// read gives all of the part's rows.
func (p *part) read(job codec.Job) (codec.Table, error) {
	if p.loadsFromFile() {
		return p.format.Load(job, p.file)
	}
	return p.format.Read(job, p.data)
}

// dated gives job with the part's date, if it has one.
func (p *part) dated(job codec.Job) codec.Job {
	job.Date = cmp.Or(p.date, job.Date)
	return job
}

func (p *part) isDelimited() bool { return p.format.Name == "csv" || p.format.Name == "tsv" }

func (p *part) isPlain() bool { return p.format.Name == plain.Format().Name }

// fields gives the columns of the part's source, by the names that they have among several files.
func (p *part) fields() []column.Field {
	fields := p.source.Layout().Fields
	if len(p.renamed) == 0 {
		return fields
	}
	fields = slices.Clone(fields)
	for i, f := range fields {
		if name, found := p.renamed[f.Name]; found {
			fields[i].Name = name
		}
	}
	return fields
}
