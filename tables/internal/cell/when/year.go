package when

import (
	"strconv"
	"time"
)

// YearOf gives the year of a date that was written with none, no later than at
// ref: the latest in which that date has come. A day's grace allows for a writer
// in another zone.
func YearOf(month time.Month, day int, ref time.Time) int {
	year, lastMonth, lastDay := ref.Add(24 * time.Hour).Date()
	isYetToCome := month > lastMonth || month == lastMonth && day > lastDay
	if isYetToCome {
		year--
	}
	for month == time.February && day == 29 && !IsLeap(year) {
		year--
	}
	return year
}

// IsLeap reports whether a year has 29 February.
func IsLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// DaysSince1970 gives the number of a day, from year 1 on. It counts in years that start
// in March, so that the leap day comes last.
func DaysSince1970(year, month, day int) int64 {
	const daysBefore1970 = 719468
	early := (month - 3) >> 63 // -1 in January and February
	years := uint32(year + early)
	months := uint32(month - 3 + 12&early)
	return int64(365*years+years/4-years/100+years/400+(153*months+2)/5) + int64(day-1-daysBefore1970)
}

// HasYear reports whether a layout shows the year.
func HasYear(layout string) bool {
	newYear := func(year int) string { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Format(layout) }
	return newYear(1999) != newYear(2010) // both Fridays
}

// hasDay reports whether a layout shows both the month and the day.
func hasDay(layout string) bool {
	sample := time.Date(2000, 11, 28, 0, 0, 0, 0, time.UTC)
	read, err := time.Parse(layout, sample.Format(layout))
	return err == nil && read.Month() == sample.Month() && read.Day() == sample.Day()
}

// A YearlessLayout reads times whose year is given by YearOf.
type YearlessLayout struct{ dated Layout }

// NewYearlessLayout prepares a layout that has a month and a day, but no year.
func NewYearlessLayout(text string) YearlessLayout {
	return YearlessLayout{NewLayout("2006|" + text)}
}

// Parse is Layout.Parse for text that was written no later than at ref.
func (l YearlessLayout) Parse(text string, zone *time.Location, ref time.Time) (Parsed, bool) {
	inLeapYear, ok := l.dated.Parse("2024|"+text, zone)
	if !ok {
		return Parsed{}, false
	}
	_, month, day := inLeapYear.Time.Date()
	return l.dated.Parse(strconv.Itoa(YearOf(month, day, ref))+"|"+text, zone)
}
