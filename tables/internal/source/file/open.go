package file

import (
	"cmp"
	"errors"
	"slices"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/format/segment"
	"github.com/weir/weir/tables/internal/source/origin"
	"github.com/weir/weir/tables/internal/source/reject"
)

// open is readLoaded for parts that each have a file. It may give ErrLoadWhole.
func (r *reading) open(keep segment.Keep) (Result, error) {
	keep.Demands = slices.DeleteFunc(slices.Clone(keep.Demands), func(d segment.Demand) bool {
		return column.IndexOf(r.partitions.keys, d.Name) >= 0
	})
	all, err := r.openAll(keep)
	if err != nil {
		return Result{}, err
	}
	lackedTypes := r.declareFor(all.Source.Layout().Fields)
	if lackedTypes {
		all, err = r.openAll(keep)
		if err != nil {
			return Result{}, err
		}
	}
	keys, keyNotices := r.keysFor(all.Source.Layout().Fields)
	if err := r.report(slices.Concat(all.Notices, keyNotices), all.Rejects); err != nil {
		return Result{}, err
	}
	for _, p := range r.parts {
		p.pages = nil // the source keeps the parts, and must not keep their pages
		p.rejects = nil
		if p.held != nil && !p.isBinary() {
			p.held.TrustChecksums()
		}
	}
	source, pages := keys.Attach(all.Source, all.Pages)
	source = &namedFiles{Source: r.attachOrigin(source, r.places(all)), parts: r.parts}
	return Result{Rejects: all.Rejects, Large: &Large{Source: source, Pages: pages}}, nil
}

// places gives where in its file each segment lies.
func (r *reading) places(all codec.Opened) (places []origin.Place) {
	if all.Records != nil {
		return origin.Places(all.Source, all.Records)
	}
	for _, p := range r.parts {
		places = append(places, origin.Places(p.source, p.records)...)
	}
	return places
}

// openAll is decode for parts that each have a file. Its rejects name their files.
func (r *reading) openAll(keep segment.Keep) (codec.Opened, error) {
	if r.isTypedTogether() {
		return r.joinLarge(keep)
	}
	var total int64
	for _, p := range r.parts {
		total += p.length()
	}
	var budget reject.Budget
	open := func(i int, p *part, types []infer.Declaration) error {
		job := r.jobFor(p)
		job.Typing.Types = types
		share := keep
		if len(r.parts) > 1 {
			share.Bytes = int64(float64(keep.Bytes) * float64(p.length()) / float64(max(total, 1)))
		}
		isSmallText := len(r.parts) > 1 && !p.isBinary() && p.length() <= int64(job.PieceBytes)
		err := p.open(job, share, isSmallText)
		p.rejects = budget.Trim(i, p.rejects)
		return err
	}
	err := r.each(r.env.Compute, func(i int, p *part) error { return open(i, p, r.jobFor(p).Typing.Types) })
	if err != nil {
		return codec.Opened{}, err
	}
	if len(r.parts) == 1 {
		p := r.parts[0]
		return codec.Opened{Source: p.source, Pages: p.pages, Rejects: p.rejects}, nil
	}
	fields, err := r.survey(open)
	if err != nil {
		return codec.Opened{}, err
	}
	var all codec.Opened
	all.Source, all.Pages = newStack(r.parts, fields, r.env.Zone)
	for _, p := range r.parts {
		all.Rejects = append(all.Rejects, p.rejects...)
	}
	all.Rejects = reject.Trim(all.Rejects)
	return all, nil
}

// open opens the part with its format, and keeps the source and all that comes with it.
func (p *part) open(job codec.Job, keep segment.Keep, isSmallText bool) error {
	var opened codec.Opened
	err := p.during(job.Run.Ctx, func() (err error) {
		if isSmallText {
			opened, err = openSmall(p.format, job, p.file, keep)
		} else {
			opened, err = p.format.Open(job, p.file, keep)
		}
		return err
	})
	if errors.Is(err, codec.ErrLoadWhole) {
		return err
	}
	if err != nil && !p.isBinary() { // bad bytes anywhere come before any other fault
		err = cmp.Or(p.validateLarge(job), err)
	}
	if err != nil {
		return p.explain(err)
	}
	for i := range opened.Rejects {
		opened.Rejects[i].File = p.path
	}
	p.source = opened.Source
	p.records = opened.Records
	p.pages = opened.Pages
	p.rejects = opened.Rejects
	p.table = codec.Table{Notices: opened.Notices}
	return nil
}
