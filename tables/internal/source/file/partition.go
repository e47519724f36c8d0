package file

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/tables/internal/cell/column"
	"github.com/weir/weir/tables/internal/format/infer"
	"github.com/weir/weir/tables/internal/source/hive"
)

// partitions are the columns that the folders of a reading's files give.
type partitions struct {
	files   []hive.File
	keys    hive.Keys
	notices []string
	// declared is Types in full. The job has only those that name no key, as a format
	// would take the others for columns that are missing.
	declared []infer.Declaration
}

// findPartitions types the keys, and takes their declarations out of the job. Folders
// above the root do not count, apart from the partitions that lead straight to it.
func (r *reading) findPartitions() (err error) {
	if !r.isFolder && !r.isGlob {
		return nil
	}
	first := len(r.root)
	for first > 0 && hive.IsPartition(r.root[first-1]) {
		first--
	}
	files := make([]hive.File, len(r.parts))
	for i, p := range r.parts {
		path := steps(p.path)
		files[i] = hive.File{Path: p.path, Folders: path[min(first, len(path)-1) : len(path)-1]}
	}
	r.partitions.files = files
	r.partitions.keys, r.partitions.notices, err = hive.Columns(r.env.Compute, files, r.job.Typing)
	r.partitions.declared = r.job.Typing.Types
	r.declareFor(nil)
	return err
}

// steps gives the names in a path.
func steps(path string) []string {
	names := strings.Split(filepath.ToSlash(path), "/")
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "." })
}

// declareFor gives the job the declarations that are for files with these columns, and
// reports whether it lacked any, in which case the files must be decoded again.
func (r *reading) declareFor(own []column.Field) (lacked bool) {
	has := func(fields []column.Field, name string) bool {
		return slices.ContainsFunc(fields, func(f column.Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if len(r.partitions.keys) == 0 {
		return false
	}
	types := slices.DeleteFunc(slices.Clone(r.partitions.declared), func(d infer.Declaration) bool {
		return has(r.partitions.keys, d.Name) && !has(own, d.Name)
	})
	lacked = len(types) > len(r.job.Typing.Types)
	r.job.Typing.Types = types
	return lacked
}

// keysFor gives the keys that go with the files' own columns, and the notices about all.
func (r *reading) keysFor(own []column.Field) (keys hive.Keys, notices []string) {
	notices = slices.Clone(r.partitions.notices)
	for _, key := range r.partitions.keys {
		i := column.IndexOf(own, key.Name)
		if i < 0 {
			keys = append(keys, key)
			continue
		}
		notice := fmt.Sprintf("the column %q is taken from the files, and not from the folders named %s=...", key.Name, key.Name)
		retyped, fits := r.retype(key, own[i].Type)
		if fits {
			keys = append(keys, retyped)
			notice = fmt.Sprintf("the column %q is taken from the files, and from the folders named %s=... only where it is null", key.Name, key.Name)
		}
		notices = append(notices, notice)
	}
	return keys, notices
}

// retype reads a key's values again as another type, and reports whether all fit.
func (r *reading) retype(key column.Field, to column.Type) (column.Field, bool) {
	if key.Type == to {
		return key, true
	}
	declaration, err := infer.ParseDeclaration("key " + to.Spelled())
	if err != nil {
		return key, false
	}
	declaration.Name = key.Name
	typing := r.job.Typing
	typing.Types = []infer.Declaration{declaration}
	keys, _, err := hive.Columns(r.env.Compute, r.partitions.files, typing)
	if err != nil {
		return key, false
	}
	return keys[column.IndexOf(keys, key.Name)], true
}
