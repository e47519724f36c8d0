package column

import (
	"strings"

	"github.com/weir/weir/tables/internal/compute/kernel"
)

// Contains sets dst to whether each cell of a String vector holds needle.
func (v *Vector) Contains(dst []bool, needle string) {
	if v.Dict != nil {
		kernel.ContainsCoded(dst, v.Codes, v.Dict.ends, v.Dict.bytes, needle)
		return
	}
	for i := range dst {
		dst[i] = strings.Contains(v.Strs[i], needle)
	}
}
