//go:build !amd64

package match

const canTakeFields = false

func takeFields(_ []field, _ []byte, at int, _ []int) (taken, end int) { return 0, at }
