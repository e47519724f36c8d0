package when

import (
	"fmt"
	"time"
)

// CheckLayout refuses a layout in which nothing stands for a part of a time.
func CheckLayout(layout string) error {
	if time.Date(1999, 11, 28, 10, 59, 58, 1e8, time.UTC).Format(layout) == layout {
		return fmt.Errorf("%q is not a layout: Go's show one fixed time, as in '2006-01-02 15:04:05'", layout)
	}
	return nil
}

// CheckReading also refuses a layout with no year, with which Go would read times of year 0.
func CheckReading(layout string) error {
	if err := CheckLayout(layout); err != nil {
		return err
	}
	newYear := func(year int) string { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Format(layout) }
	if newYear(1999) == newYear(2010) { // both Fridays
		return fmt.Errorf("the layout %q has no year; put one before the text, as in parseTime('2026 ' + s, '2006 %s')", layout, layout)
	}
	return nil
}
