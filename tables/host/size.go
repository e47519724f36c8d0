package host

import "fmt"

// ByteSize spells an amount of memory.
func ByteSize(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprint(bytes, " B")
	}
	size := float64(bytes) / 1024
	units := "KMGT"
	for size >= 1024 && len(units) > 1 {
		size /= 1024
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", size, units[0])
}
