package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/weir/weir/tables/host/plural"
	"github.com/weir/weir/tables/internal/graph"
	"github.com/weir/weir/tables/internal/sink"
	"github.com/weir/weir/tables/internal/source/broker"
	"github.com/weir/weir/tables/internal/source/file"
	"github.com/weir/weir/tables/internal/work"
)

// The checks here keep a table that is written onto its own source from doing harm.

func newSource(kind work.SourceKind, name string) work.Source {
	dir, _ := os.Getwd() // without one, relative names stay relative
	return work.Source{Kind: kind, Name: name, Dir: dir}
}

// pathOf gives the path of a file that a source knows by name, or "" if it has none.
func (e *Engine) pathOf(source work.Source, name string) string {
	if name == "-" {
		if stdin, isFile := e.Stdin.(*os.File); isFile {
			return stdin.Name()
		}
		return ""
	}
	path, _ := file.Expand(name) // the source has done so without an error
	if filepath.IsAbs(path) || source.Dir == "" {
		return path
	}
	return source.Dir + string(filepath.Separator) + path // Join would cancel a link against ..
}

func leadsTo(path string, target fs.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, target)
}

// checkNoRejectsLost refuses to replace a file with a table that lacks lines rejected from it.
// The target is nil if there is no such file yet.
func (e *Engine) checkNoRejectsLost(n *graph.Node, target fs.FileInfo) error {
	for _, log := range n.Log.Lineage() {
		if log.Source.Kind != work.ReadFile && log.Source.Kind != work.FollowedFile {
			continue
		}
		for name, count := range log.Rejects.ByFile() {
			info, err := os.Stat(e.pathOf(log.Source, name))
			if errors.Is(err, fs.ErrNotExist) {
				log.Rejects.ForgetFile(name) // a later file of that name is another
			}
			if err == nil && os.SameFile(info, target) {
				return fmt.Errorf("the table was read from this file, and writing it would destroy %s; see Rejects(), and write to another name",
					plural.Count(count, "rejected line"))
			}
		}
	}
	return nil
}

// liveSources gives the sources that can still bring rows to n.
func liveSources(n *graph.Node) (sources []work.Source) {
	for _, in := range n.Needs() {
		if in.Log.Source.Kind != work.NoSource && in.Table().Shape != graph.Static {
			sources = append(sources, in.Log.Source)
		}
	}
	return sources
}

func followsTopic(sources []work.Source, url string) bool {
	return slices.ContainsFunc(sources, func(s work.Source) bool {
		return s.Kind == work.FollowedTopic && broker.Same(s.Name, url)
	})
}

// followsFile reports whether what is added to target comes back through one of
// the sources, even by way of files that other tables are appended to.
func (e *Engine) followsFile(sources []work.Source, target fs.FileInfo) bool {
	others, _ := e.openAppenders()
	for pending := slices.Clone(sources); len(pending) > 0; pending = pending[1:] {
		paths := e.followedPaths(pending[0])
		follows := func(info fs.FileInfo) bool {
			return slices.ContainsFunc(paths, func(path string) bool { return leadsTo(path, info) })
		}
		if follows(target) {
			return true
		}
		others = slices.DeleteFunc(others, func(a *appender) bool {
			to, isFile := a.to.(sink.FileDestination)
			feeds := isFile && follows(to.File())
			if feeds {
				pending = append(pending, a.sources...)
			}
			return feeds
		})
	}
	return false
}

// followedPaths gives the files that a source would read if it looked now.
func (e *Engine) followedPaths(source work.Source) []string {
	if source.Kind != work.FollowedFile {
		return nil
	}
	pattern, _ := file.Expand(source.Name)
	list := file.Glob
	if info, err := os.Stat(pattern); err == nil && info.IsDir() {
		list = file.FilesBeneath
	} else if !file.IsGlob(pattern) {
		return []string{e.pathOf(source, source.Name)}
	}
	paths, _, _ := list(pattern) // the source reports a bad pattern itself
	return paths
}
