package sink

import (
	"io"
	"time"

	"github.com/weir/weir/exec"
	"github.com/weir/weir/tables/internal/work"
)

// spoolBytes is how much is worth a task on the I/O pool.
const spoolBytes = 1 << 20

// A spool writes one block on the I/O pool while the next is being formatted.
// A block ends only where a call of Write did.
type spool struct {
	run     *work.Run
	w       io.Writer
	filling []byte
	writing []byte     // belongs to task until that has been waited for
	task    *exec.Task // nil before the first block
}

func (s *spool) Write(b []byte) (int, error) {
	s.filling = append(s.filling, b...)
	if len(s.filling) < spoolBytes {
		return len(b), nil
	}
	return len(b), s.send()
}

// send starts to write what has been filled, once the block before it is written.
func (s *spool) send() error {
	if err := s.wait(); err != nil {
		return err
	}
	if len(s.filling) == 0 {
		return nil
	}
	block := s.filling
	s.filling = s.writing[:0]
	s.writing = block
	s.task = s.run.Pool.Execute(func() error {
		start := time.Now()
		_, err := s.w.Write(block)
		s.run.Log.Record(s.run.Phase, 0, time.Since(start))
		return err
	})
	return nil
}

// wait gives the error of the latest block, after which no other is sent.
func (s *spool) wait() error {
	if s.task == nil {
		return nil
	}
	return s.task.Wait()
}

func (s *spool) flush() error {
	if err := s.send(); err != nil {
		return err
	}
	return s.wait()
}

// onPool calls f on run's pool. Unlike run.Tasks it gives f's own result, even
// if run is cancelled meanwhile, so that what f did is never unknown.
func onPool(run *work.Run, f func() error) error {
	if err := run.Ctx.Err(); err != nil {
		return err
	}
	return run.Pool.Execute(f).Wait()
}
