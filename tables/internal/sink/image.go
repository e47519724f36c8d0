package sink

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/weir/weir/tables/internal/format/codec"
)

// WriteImage makes what draw gives the whole of a file. The format, "svg" or
// "png", is from the path, which is checked before draw is called.
func WriteImage(env Env, path string, draw func(format string) ([]byte, error)) (err error) {
	f := &File{env: env, path: path}
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if format != "svg" && format != "png" {
		return f.named(errors.New("a chart's file name must end in .svg or .png"))
	}
	f.place, err = locate(path)
	if err != nil {
		return f.named(err)
	}
	image, err := draw(format)
	if err != nil {
		return err
	}
	f.format = &codec.Format{Write: func(_ codec.Job, w io.Writer, _ codec.Rows) error {
		_, err := w.Write(image)
		return err
	}}
	return f.Write(codec.Rows{})
}
