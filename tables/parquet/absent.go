package parquet

import (
	"encoding/json"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

// A struct has all its fields, where an object may lack a key. Under this key is a
// JSON list of the paths of the fields whose nulls are keys that were lacking.
const absentKey = "weir:absent"

// absentMetadata gives the entry for absentKey, if there is anything to say.
func absentMetadata(nodes []*outputNode) ([]format.KeyValue, error) {
	var paths [][]string
	for pending := slices.Clone(nodes); len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		if n.absent {
			paths = append(paths, n.path)
		}
		pending = append(pending, n.children...)
	}
	if paths == nil {
		return nil, nil
	}
	text, err := json.Marshal(paths)
	return []format.KeyValue{{Key: absentKey, Value: string(text)}}, err
}

// markAbsent marks the fields that are listed under absentKey. It ignores paths that
// the schema lacks: another program may have copied them.
func markAbsent(root *node, metadata []keyValue) {
	i := slices.IndexFunc(metadata, func(kv keyValue) bool { return kv.Key == absentKey })
	if i < 0 {
		return
	}
	var paths [][]string
	if err := json.Unmarshal([]byte(metadata[i].Value), &paths); err != nil {
		return
	}
	for _, path := range paths {
		n := root
		for ; n != nil && len(path) > 0; path = path[1:] {
			n = n.child(path[0])
		}
		if n != nil {
			n.absent = true
		}
	}
}
