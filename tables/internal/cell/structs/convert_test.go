package structs

import (
	"math"
	"reflect"
	"testing"
)

func TestAssignKeepsNumbers(t *testing.T) {
	tests := []struct{ cell, want any }{
		{int64(-5), int8(-5)},
		{int64(200), uint8(200)},
		{uint64(math.MaxInt64), int64(math.MaxInt64)},
		{int64(1 << 53), float64(1 << 53)},
		{uint64(1 << 63), float64(1 << 63)},
		{3.0, 3},
		{0.1, float32(0.1)},
		{math.Inf(1), float32(math.Inf(1))},
		{[]uint64{1, 2}, []int64{1, 2}},
	}
	for _, test := range tests {
		dst := reflect.New(reflect.TypeOf(test.want)).Elem()
		err := Assign(dst, test.cell)
		if err != nil || !reflect.DeepEqual(dst.Interface(), test.want) {
			t.Errorf("%T %v as %T: got %v, %v", test.cell, test.cell, test.want, dst, err)
		}
	}
}

func TestAssignRefusesToChangeNumbers(t *testing.T) {
	tests := []struct{ cell, zero any }{
		{int64(300), int8(0)},
		{int64(-1), uint64(0)},
		{uint64(1 << 63), int64(0)},
		{uint8(200), int8(0)},
		{[]uint64{math.MaxUint64}, []int64{}},
		{int64(1<<53 + 1), 0.0},
		{uint64(1<<53 + 1), 0.0},
		{uint64(math.MaxUint64), 0.0},
		{2.5, 0},
		{1e300, float32(0)},
	}
	for _, test := range tests {
		dst := reflect.New(reflect.TypeOf(test.zero)).Elem()
		if err := Assign(dst, test.cell); err == nil {
			t.Errorf("%T %v became %T %v", test.cell, test.cell, test.zero, dst)
		}
	}
}
