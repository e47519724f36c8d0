package follow

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/tables/internal/format/charset"
	"github.com/weir/weir/tables/internal/source/file"
)

// A restart treats the saved cursors as if they had lost their files in a rotation.
// A placing finds those files again, and treats any other content as new. Each cursor is then
// rewound to its start, and the last run's spans are read before anything else (replay.go).

// restore is the start of a load that goes on from a saved position.
func (f *files) restore(ctx context.Context) error {
	var saved savedFiles
	if err := json.Unmarshal(f.saved.Data, &saved); err != nil {
		return fmt.Errorf("the state folder is damaged: %w", err)
	}
	cursors, logs := f.tail.restore(saved)
	if err := f.restoreColumns(saved, logs); err != nil {
		return err
	}
	for placed := false; !placed; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.beginRound(true); err != nil {
			return err
		}
		placed = f.tail.endRestoring()
	}
	order := f.readOrder
	order.endRow = f.out.decoded
	for _, s := range saved.Spans {
		p := cursors[s.Content].part
		f.replay = append(f.replay, span{part: p, to: s.To, kind: s.Kind, firstRow: order.endRow, rows: s.Rows})
		order.add(p, s.To, s.Kind, s.Rows)
	}
	order.replaying = len(f.replay) > 0
	for i, c := range cursors {
		if err := f.restoreText(c, saved.Contents[i]); err != nil {
			return err
		}
	}
	return nil
}

// restoreColumns gives the table, and each log, the columns that it had in the last run.
func (f *files) restoreColumns(saved savedFiles, logs []*logState) error {
	if saved.Declared {
		if err := f.newSample(true).declare(); err != nil {
			return err
		}
	}
	for i, s := range saved.SchemaSamples {
		s.text = f.saved.Samples[i]
		if err := f.applySchemaSample(s, logs[i]); err != nil {
			return err
		}
		f.readOrder.schemaSamples = append(f.readOrder.schemaSamples, s)
	}
	return nil
}

// restore gives a cursor for each saved content, and the log of each schema sample.
func (t *tail) restore(saved savedFiles) (cursors []*cursor, logs []*logState) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.scanned = true
	t.scannedAt = time.Now()
	t.restoring = true
	t.unplaced = true
	for _, base := range saved.Rotating {
		t.logOf(base).rotates = true
	}
	for _, s := range saved.SchemaSamples {
		logs = append(logs, &t.logOf(s.Log).decoding)
	}
	previous := map[*rotatingLog]*cursor{}
	for _, content := range saved.Contents {
		c := &cursor{name: t.target.nameOf(content.Path), atBase: content.AtBase, active: time.Now(), saved: &content}
		c.position = position{offset: content.Known, head: content.Head, last: content.Last}
		for _, pair := range content.Checks {
			c.checks = append(c.checks, check{pair[0], uint32(pair[1])})
		}
		l := t.logOf(c.name.Base)
		if content.Latest {
			l.latest = c
		}
		if content.Name != "" {
			c.part = &part{name: content.Name, log: &l.decoding, cursor: c, reached: content.Start, converted: content.Converted}
			c.joins = content.Joins
			c.follows = previous[l]
			previous[l] = c
		}
		t.lostBy[c] = byRemoval
		cursors = append(cursors, c)
	}
	t.cursors = slices.Clone(cursors)
	return cursors, logs
}

// rewindRestored takes each restored cursor that a placing has dealt with to where it is to start.
func (p *placing) rewindRestored() {
	for _, c := range p.cursors {
		if c.saved == nil || !p.settled(c.name) {
			continue
		}
		saved := c.saved
		c.saved = nil
		delete(p.lostBy, c)
		switch {
		case c.part == nil:
		case c.file == nil:
			c.retired = true
			c.gone = true
		case saved.Converted:
			c.rewind(0)
		default:
			c.rewind(saved.Start.Offset)
		}
		startsAtSeam := c.follows != nil && !c.follows.gone && saved.Start.Offset == 0
		if startsAtSeam && p.logOf(c.name.Base).rotates {
			c.comeAfter(c.follows)
		}
		c.follows = nil
	}
}

// rewind moves c back to an offset. It keeps what it knows of the bytes before that.
func (c *cursor) rewind(offset int64) {
	known := c.position
	c.jump(offset)
	c.checks = slices.DeleteFunc(slices.Clone(known.checks), func(k check) bool { return k.offset > offset })
	lastAt := known.offset - int64(len(known.last))
	if lastAt < offset && offset <= known.offset {
		c.last = known.last[:offset-lastAt]
	}
}

// endRestoring reports whether every log has been placed. It then plans a round.
func (t *tail) endRestoring() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	anyIsUnplaced := slices.ContainsFunc(t.cursors, func(c *cursor) bool { return c.saved != nil })
	t.restoring = len(t.moved) > 0 || anyIsUnplaced
	t.planRound()
	return !t.restoring
}

// restoreText has a part go on from its start, with the stream that its own header gives.
func (f *files) restoreText(c *cursor, saved savedContent) error {
	switch {
	case c.part == nil:
		return nil
	case c.gone:
		return f.checkGone(c, saved)
	case saved.Start.Offset == 0:
		return nil
	}
	start, err := f.tail.startOf(c)
	if err != nil {
		return fmt.Errorf("%s: %w", saved.Name, err)
	}
	t := &text{part: c.part, chars: charset.NewStream(f.encoding), line: saved.Start.Line}
	c.part.text = t
	head := bytes.TrimLeft(t.chars.Next(start, false), "\x00")
	t.received = saved.Start.Offset
	if saved.Converted {
		t.chars = charset.NewStream(f.encoding)
		t.received = 0
		t.toSkip = saved.Start.Offset
	}
	stream := t.log.stream
	if stream == nil {
		stream = f.declared
	}
	if stream == nil {
		return nil
	}
	own, _, headerErr := stream.Restart(head[:stream.Whole(head)])
	if headerErr == nil {
		stream = own
	}
	t.setStream(stream)
	return nil
}

// checkGone is for saved content that no file has. That is an error if it may have had more lines.
func (f *files) checkGone(c *cursor, saved savedContent) error {
	const advice = "put it back, or to start afresh remove the state folder and move the outputs away"
	needed := saved.Unread || slices.ContainsFunc(f.replay, func(s span) bool { return s.part == c.part })
	switch {
	case needed:
		return fmt.Errorf("lines of %s that the last run had not finished with have gone: the file was removed, truncated or changed; %s", saved.Path, advice)
	case c.copied:
	case saved.AtBase && (!f.many || fileExists(saved.Path)):
		return fmt.Errorf("what %s had in the last run has gone, with any lines added since: the file was removed, truncated or changed; %s", saved.Path, advice)
	case saved.Latest:
		f.out.queue.notice(saved.Path + " has gone since the last run, which had read it all; any lines added meanwhile are lost")
	}
	return nil
}

func fileExists(path string) bool {
	_, err := file.Stat(path)
	return err == nil
}

var errGone = errors.New("lines that the last run had not finished with went while they were being read again")

// useFile calls use once c's file is open. It looks for the file again if use gives errChanged.
func (t *tail) useFile(c *cursor, use func() error) error {
	const mostScans = 100
	t.mu.Lock()
	defer t.mu.Unlock()
	for range mostScans {
		if t.settled(c.name) && c.file == nil {
			break
		}
		if t.settled(c.name) {
			err := t.opened.open(c.file)
			if err == nil {
				err = use()
			}
			if !errors.Is(err, errChanged) {
				return err
			}
			c.file.mustRecheck = true
		}
		if err := t.scan(); err != nil {
			return err
		}
		t.planRound()
	}
	return errGone
}

// startOf gives as much of c's content as a header may take.
func (t *tail) startOf(c *cursor) (start []byte, err error) {
	err = t.useFile(c, func() error {
		defer c.file.stopUnpacking()
		start, _ = c.file.readAt(0, longestHeader) // a packed file may be cut short
		if !bytes.HasPrefix(start, c.head) {
			return errChanged
		}
		return nil
	})
	return start, err
}
