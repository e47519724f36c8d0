package when

import (
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/tables/host/lazyregexp"
)

// A Step is some months of the calendar, and then a duration.
type Step struct {
	Months int64
	Rest   time.Duration
}

var (
	shortStep = lazyregexp.New(`^(?:(\d{1,4})y)?(?:(\d{1,6})mo)?(\d.*)?$`)
	isoStep   = lazyregexp.New(`(?i)^P(?:(\d{1,4})Y)?(?:(\d{1,6})M)?([\dT].*)?$`)
)

// ParseStep reads text that counts years or months, such as "1mo", "-1y6mo", "1mo15d" or "P1Y".
func ParseStep(text string) (Step, bool) {
	unsigned, negative := strings.CutPrefix(strings.TrimSpace(text), "-")
	parts := isoStep.FindStringSubmatch(unsigned)
	restPrefix := "P"
	if parts == nil {
		parts = shortStep.FindStringSubmatch(unsigned)
		restPrefix = ""
	}
	if parts == nil || parts[1]+parts[2] == "" {
		return Step{}, false
	}
	years, _ := strconv.ParseInt(parts[1], 10, 64) // one that is left out is 0
	months, _ := strconv.ParseInt(parts[2], 10, 64)
	step := Step{Months: 12*years + months}
	if parts[3] != "" {
		var err error
		step.Rest, err = ParseDuration(restPrefix + parts[3])
		if err != nil {
			return Step{}, false
		}
	}
	if negative {
		return step.Back(), true
	}
	return step, true
}

// Back gives the step in the other direction.
func (s Step) Back() Step { return Step{Months: -s.Months, Rest: -s.Rest} }

// AddMonths moves a day, counted from 1970-01-01. It stops at the end of a shorter month.
func AddMonths(day, months int64) int64 {
	year, month, dayOfMonth := time.Unix(day*daySeconds, 0).UTC().Date()
	month += time.Month(months)
	same := time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC)
	last := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC)
	return min(same.Unix(), last.Unix()) / daySeconds
}

// ParseMonths reads a number of months or years, such as "3mo" or "1y", as months.
func ParseMonths(text string) (int64, bool) {
	for suffix, months := range map[string]int64{"mo": 1, "y": 12} {
		if count, ok := strings.CutSuffix(text, suffix); ok {
			n, err := strconv.ParseInt(count, 10, 16)
			return n * months, err == nil
		}
	}
	return 0, false
}
