package spark

import "testing"

func TestOnlyAPlanThatEndsSmallGoesUncounted(t *testing.T) {
	for plan, want := range map[string]bool{
		"AdaptiveSparkPlan\n+- Sort [a]\n   +- HashAggregate(keys=[a])\n      +- FileScan parquet": true,
		"*(2) SortAggregate(key=[])\n+- FileScan parquet":                                          true,
		"TakeOrderedAndProject(limit=5)\n+- FileScan parquet":                                      true,
		"CollectLimit 5\n+- FileScan parquet":                                                      true,
		"*(1) Filter (s = HashAggregate)\n+- *(1) Range (0, 5)":                                    false,
		"Project\n+- SortMergeJoin\n   :- FileScan parquet\n   +- HashAggregate(keys=[a])":         false,
		"Union\n:- FileScan parquet\n+- HashAggregate(keys=[a])":                                   false,
	} {
		if reduces(plan) != want {
			t.Errorf("want %t for\n%s", want, plan)
		}
	}
}
