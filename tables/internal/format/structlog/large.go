package structlog

import (
	"context"
	"io"

	"github.com/weir/weir/tables/internal/format/cells"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/format/window"
)

// RecogniseFile gives what recognise does for the text from an offset on, and reads no more than it must.
func RecogniseFile(file *io.SectionReader, start int, recognise func(head []byte) (*Log, int)) (*Log, error) {
	const oftenEnough = 16 << 10
	head, err := window.Range(file, start, start+oftenEnough)
	if log, records := recognise(head[:codec.WholeLines(head)]); records == HeadRecords || err != nil {
		return log, err
	}
	head, err = window.Range(file, start, start+HeadBytes)
	log, _ := recognise(head)
	return log, err
}

// Cutter gives what starts each segment of a large log with a dated record, or nil
// if the log is nil. It keeps the parser.
func (l *Log) Cutter(p Parser) window.Cutter {
	if l == nil {
		return nil
	}
	return cutter{l, p}
}

type cutter struct {
	log    *Log
	parser Parser
}

// Plain is always false, since even a record may be followed by a run that needs its time.
func (cutter) Plain([]byte) bool { return false }

func (c cutter) Cut(ctx context.Context, w *window.Window) (int, error) {
	given := len(w.Text)
	for !w.AtEnd() && ctx.Err() == nil {
		searched := len(w.Text)
		if searched-given > cells.MaxRecordBytes {
			return 0, codec.ErrLoadWhole
		}
		if err := w.Extend(1 + searched - given); err != nil {
			return 0, err
		}
		if end := searched + c.log.NextDated(c.parser, w.Text[searched:]); end < len(w.Text) {
			return end, nil
		}
	}
	return len(w.Text), ctx.Err()
}
