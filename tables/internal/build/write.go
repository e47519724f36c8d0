package build

import (
	"io/fs"

	"github.com/weir/weir/tables/host"
	"github.com/weir/weir/tables/internal/format/codec"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/source/file"
)

// sinkEnv gives the standard output of whoever the operation is for.
func (e *Engine) sinkEnv(env file.Env) sink.Env {
	s := sink.Env{Env: env, Outputs: e.Outputs, Stdout: e.Stdout, StdoutFormat: e.StdoutFormat}
	if r, ok := host.ClientIn(env.IO.Ctx).(host.Receiver); ok {
		s.Stdout, s.StdoutFormat = r.Data()
	}
	return s
}

// Write puts a snapshot of in into a file. It checks the request first, so that
// a slip costs no wait and no input.
func (o *Op) Write(in *graph.Node, path string, options codec.Options) error {
	o.describe(path)
	return o.withFiles(func(env file.Env) error {
		f, err := sink.NewFile(o.engine.sinkEnv(env), path, options)
		if err != nil {
			return err
		}
		ctx := env.IO.Ctx
		if err := (Reader{Engine: o.engine, Node: in.Name()}).AwaitInput(ctx); err != nil {
			return err
		}
		fields, rows, err := snapshot(ctx, in.Name(), -1)
		if err != nil {
			return err
		}
		err = f.CheckReplace(func(old fs.FileInfo) error { return o.engine.checkNoRejectsLost(in, old) })
		if err != nil {
			return err
		}
		o.toWrite.Store(int64(rows))
		return f.Write(codec.Rows{Fields: fields, N: rows})
	})
}
