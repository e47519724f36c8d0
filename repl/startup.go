package repl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// startupFile gives the path of the user's init.weir, or nothing if that would depend on the working directory.
func startupFile() string {
	if !filepath.IsAbs(xdg.ConfigHome) {
		return ""
	}
	return filepath.Join(xdg.ConfigHome, "weir", "init.weir")
}

// startUp runs the loop's init.weir, if it has one and the file exists.
func (l *loop) startUp(ctx context.Context) error {
	if l.startup == "" {
		return nil
	}
	source, err := os.ReadFile(l.startup)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("weir: %w", err)
	}
	return l.eval(ctx, code{l.startup, 1, withoutPreamble(string(source))})
}

// reset makes the console as it was when it opened.
func (l *loop) reset(ctx context.Context, at code) error {
	if err := l.interruptibly(ctx, l.session.reset); err != nil {
		return at.errorf(":reset: %w", err)
	}
	return l.startUp(ctx)
}
