package spark_test

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/weir/weir/tables"
	"github.com/weir/weir/tables/spark"
)

// connect gives a session on the server at $WEIR_TEST_SPARK.
func connect(t *testing.T, config tables.Config) (*tables.Engine, *spark.Cluster) {
	t.Helper()
	url := os.Getenv("WEIR_TEST_SPARK")
	if url == "" && os.Getenv("WEIR_REQUIRE_SERVERS") == "" {
		t.Skip("WEIR_TEST_SPARK is not set")
	}
	e := tables.New(config)
	t.Cleanup(e.Close)
	c := spark.Connect(e, url)
	if c.Err() != nil {
		t.Fatal(c.Err())
	}
	return e, c
}

// difference describes the first way in which got is not want, or gives "".
func difference(got, want *tables.Table) string {
	switch {
	case got.Err() != nil || want.Err() != nil:
		return fmt.Sprintf("Spark's error is %v; the local one is %v", got.Err(), want.Err())
	case !slices.Equal(got.Columns(), want.Columns()) || got.Size() != want.Size():
		return fmt.Sprintf("Spark gives %d rows of %q, want %d of %q", got.Size(), got.Columns(), want.Size(), want.Columns())
	}
	for i, name := range want.Columns() {
		if a, b := got.Meta().Get(i, "Type"), want.Meta().Get(i, "Type"); a != b {
			return fmt.Sprintf("Spark gives %s as %s, want %s", name, a, b)
		}
		for row := range want.Size() {
			if a, b := got.Get(row, name), want.Get(row, name); !alike(a, b) {
				return fmt.Sprintf("Spark gives %#v as %s in row %d, want %#v", a, name, row, b)
			}
		}
	}
	return ""
}

// alike allows floats to differ by rounding.
func alike(a, b any) bool {
	switch x := a.(type) {
	case float64:
		y, ok := b.(float64)
		return ok && (x == y || math.IsNaN(x) && math.IsNaN(y) || !math.IsInf(y, 0) && math.Abs(x-y) <= 1e-9*max(1, math.Abs(y)))
	case time.Time:
		y, ok := b.(time.Time)
		return ok && x.Equal(y)
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, alike)
	}
	return reflect.DeepEqual(a, b)
}
