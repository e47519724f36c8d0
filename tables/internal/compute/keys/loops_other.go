//go:build !amd64

package keys

func resolveLeading([]int32, []bool, int32, []int32) (done, n int) { return 0, 0 }

func packLeading([]int64, cells, *packing) (done int, all uint64) { return 0, 0 }

func probeLeading([]int32, []int64, *buckets) (done int) { return 0 }

func gatherCodesLeading([]int32, []uint32, []int32) (done int) { return 0 }

func gatherWordsLeading([]int32, []int64, []int32) (done int) { return 0 }

func gatherOffsetsLeading([]int32, []int64, int64, []int32) (done int) { return 0 }

func widenLeading([]int64, []int32) (done int) { return 0 }

func floatOrdinalsLeading([]int64, []float64) (done int) { return 0 }
