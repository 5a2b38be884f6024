package py

import (
	"fmt"
	"strings"
	"time"
)

// DayOf drops the time of day.
func DayOf(v Value) Value {
	year, month, day := v.AsTime().Date()
	return Value{Kind: KindTime, Flavor: FlavorDate, Ref: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
}

// Durations are counted in microseconds.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerDay    = 24 * 60 * 60 * MicrosPerSecond
	lastYear        = 9999
)

// TimeValue makes a date, and fails outside the years that Python allows.
func TimeValue(t time.Time, f Flavor) Value {
	if t.Year() < 1 || t.Year() > lastYear {
		panic(Errorf("the date is out of range"))
	}
	return Value{Kind: KindTime, Flavor: f, Ref: t}
}

func duration(micros int64) Value {
	if max(micros, -micros) > 1<<61 {
		panic(Errorf("the duration is out of range"))
	}
	return Value{Kind: KindDuration, Num: micros}
}

func shiftTime(v Value, micros int64) Value {
	shifted := TimeValue(time.UnixMicro(v.AsTime().UnixMicro()+micros).In(v.AsTime().Location()), v.Flavor)
	if v.Flavor == FlavorDate {
		return DayOf(shifted)
	}
	return shifted
}

func durationText(micros int64) string {
	days, rest := DivMod(Int(micros), Int(int64(MicrosPerDay)))
	clock := time.UnixMicro(rest.Num).UTC()
	text := fmt.Sprintf("%d:%s", clock.Hour(), strings.TrimSuffix(clock.Format("04:05.000000"), ".000000"))
	switch days.Num {
	case 0:
		return text
	case 1, -1:
		return days.Text() + " day, " + text
	}
	return days.Text() + " days, " + text
}

// IsoFormat is Python's datetime.isoformat.
func IsoFormat(v Value, separator, precision string) string {
	t := v.AsTime()
	if v.Flavor == FlavorDate {
		return t.Format(time.DateOnly)
	}
	layouts := Meanings[string]{
		{"auto", "15:04:05.000000"}, {"hours", "15"}, {"minutes", "15:04"}, {"seconds", "15:04:05"},
		{"milliseconds", "15:04:05.000"}, {"microseconds", "15:04:05.000000"},
	}
	layout := layouts.Choose(Str(precision), "timespec")
	if precision == "auto" && t.Nanosecond() == 0 {
		layout = time.TimeOnly
	}
	if v.Flavor == FlavorZoned {
		layout += "-07:00"
	}
	return t.Format(time.DateOnly) + separator + t.Format(layout)
}
