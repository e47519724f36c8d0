package when

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/weir/weir/tables/host/lazyregexp"
)

const number = `(\d+(?:\.\d+)?)`

var (
	isoDuration  = lazyregexp.New(`(?i)^P(?:` + number + `W)?(?:` + number + `D)?(?:T(?:` + number + `H)?(?:` + number + `M)?(?:` + number + `S)?)?$`)
	longDuration = lazyregexp.New(`^(?:` + number + `w)?(?:` + number + `d)?([\d.].*)?$`)
)

// ParseDuration reads a duration as Go writes it, with days and weeks as well
// ("7d", "1w2d12h"), or in ISO 8601 ("PT1s").
func ParseDuration(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(text); err == nil && d == math.MinInt64 { // which has no positive twin
		return d, nil
	}
	unsigned, negative := strings.CutPrefix(strings.TrimSpace(text), "-")
	var weeks, days, rest string
	if m := isoDuration.FindStringSubmatch(unsigned); m != nil {
		weeks = m[1]
		days = m[2]
		rest = withUnit(m[3], "h") + withUnit(m[4], "m") + withUnit(m[5], "s")
	} else if m := longDuration.FindStringSubmatch(unsigned); m != nil {
		weeks = m[1]
		days = m[2]
		rest = m[3]
	}
	total, ok := sumOf(weeks, days, rest)
	if !ok {
		return 0, fmt.Errorf(`%q is not a duration such as "250ms", "5m", "7d" or "PT1s", of at most 292 years`, text)
	}
	if negative {
		return -total, nil
	}
	return total, nil
}

// sumOf adds a number of weeks, a number of days and a duration as Go writes it. Any two may be "".
func sumOf(weeks, days, rest string) (total time.Duration, ok bool) {
	parts := []struct {
		text   string
		factor time.Duration
	}{
		{withUnit(weeks, "h"), 7 * 24},
		{withUnit(days, "h"), 24},
		{rest, 1},
	}
	for _, part := range parts {
		if part.text == "" {
			continue
		}
		d, err := time.ParseDuration(part.text)
		if err != nil || d > (math.MaxInt64-total)/part.factor {
			return 0, false
		}
		total += d * part.factor
	}
	return total, weeks+days+rest != ""
}

func withUnit(amount, unit string) string {
	if amount == "" {
		return ""
	}
	return amount + unit
}
