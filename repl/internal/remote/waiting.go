package remote

import (
	"context"

	"github.com/weir/weir/repl/internal/display"
	"github.com/weir/weir/repl/internal/watch"
	"github.com/weir/weir/tables/host/escape"
	"github.com/weir/weir/tables/host/lazyregexp"
)

var styles = lazyregexp.New(`\x1b\[[0-9;]*m`)

// ShowStale shows the last lines from a server that has gone, dimmed and above a
// message, until ctx ends or a key quits. It gives watch.ErrLeft for the key.
func ShowStale(ctx context.Context, screen watch.Screen, device display.Device, lines []string, message string) error {
	for {
		width, height := screen.Size()
		frame := make([]string, max(height, 1))
		for i := range min(len(lines), len(frame)) {
			frame[i] = device.Paint(display.Dim, display.Clip(styles.ReplaceAllString(lines[i], ""), width))
		}
		frame[len(frame)-1] = banner(message, width)
		if err := screen.Draw(frame); err != nil {
			return err
		}
		key, err := screen.Next(ctx, nil)
		switch {
		case watch.Quits(key):
			return watch.ErrLeft
		case ctx.Err() != nil:
			return nil
		case err != nil:
			return err
		}
	}
}

// banner gives a line that stands out even with no color.
func banner(message string, width int) string {
	const reverse = "7"
	return display.Device{Colour: true}.Paint(reverse, display.Clip(escape.Text(message, ""), width))
}
