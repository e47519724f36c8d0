package match

import "golang.org/x/sys/cpu"

var canTakeFields = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// takeFields matches fields from line[at] on, and notes their groups. It stops before the
// first that does not match. There must be a field, and overread bytes of capacity past line.
//
//go:noescape
func takeFields(fields []field, line []byte, at int, groups []int) (taken, end int)
