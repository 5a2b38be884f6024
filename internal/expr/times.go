package expr

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Durations are counted in microseconds.
const (
	microsPerSecond = 1_000_000
	microsPerDay    = 24 * 60 * 60 * microsPerSecond
	lastYear        = 9999
)

func timeFilters() []function {
	return []function{
		onPair("to_datetime", `string format="%Y-%m-%d\u0020%H:%M:%S"`, func(text, format value) value {
			return parseTime(text.string(), format.string())
		}),
		{name: "strftime", signature: "string_format second=null utc=false", run: strftimeFilter},
	}
}

func timeMethods() []function {
	field := func(name string, get func(time.Time) int) function {
		return property(name, func(v value) value { return integer(get(v.time())) })
	}
	return []function{
		field("year", time.Time.Year),
		field("month", func(t time.Time) int { return int(t.Month()) }),
		field("day", time.Time.Day),
		field("hour", time.Time.Hour),
		field("minute", time.Time.Minute),
		field("second", time.Time.Second),
		field("microsecond", func(t time.Time) int { return t.Nanosecond() / 1000 }),
		onValue("date", dayOf),
		onValue("weekday", func(v value) value { return integer(daysSinceMonday(v.time())) }),
		onValue("isoweekday", func(v value) value { return integer(daysSinceMonday(v.time()) + 1) }),
		onValue("timestamp", func(v value) value { return divide(integer(instant(v).UnixMicro()), integer(microsPerSecond)) }),
		onPair("strftime", "time format", func(v, format value) value { return str(formatTime(v, format.string())) }),
		{name: "isoformat", signature: `time sep="T" timespec="auto"`, run: func(c call) value {
			return str(isoFormat(c.subject(), c.arg("sep").string(), c.arg("timespec").string()))
		}},
	}
}

func durationMethods() []function {
	part := func(name string, whole, unit int64) function {
		return property(name, func(v value) value { return floorDivide(modulo(integer(v.num), integer(whole)), integer(unit)) })
	}
	return []function{
		property("days", func(v value) value { return floorDivide(integer(v.num), integer(int64(microsPerDay))) }),
		part("seconds", microsPerDay, microsPerSecond),
		part("microseconds", microsPerSecond, 1),
		onValue("total_seconds", func(v value) value { return divide(integer(v.num), integer(microsPerSecond)) }),
	}
}

func daysSinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func timeValue(t time.Time, f flavor) value {
	if t.Year() < 1 || t.Year() > lastYear {
		panic(errorf("the date is out of range"))
	}
	return value{kind: kindTime, flavor: f, ref: t}
}

// instant places a time without an offset in the local time zone, as Python does.
func instant(v value) time.Time {
	t := v.time()
	if v.flavor == zoned {
		return t
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local)
}

func duration(micros int64) value {
	if max(micros, -micros) > 1<<61 {
		panic(errorf("the duration is out of range"))
	}
	return value{kind: kindDuration, num: micros}
}

func shiftTime(v value, micros int64) value {
	shifted := timeValue(time.UnixMicro(v.time().UnixMicro()+micros).In(v.time().Location()), v.flavor)
	if v.flavor == date {
		return dayOf(shifted)
	}
	return shifted
}

func durationText(micros int64) string {
	days, rest := divMod(integer(micros), integer(int64(microsPerDay)))
	clock := time.UnixMicro(rest.num).UTC()
	text := fmt.Sprintf("%d:%s", clock.Hour(), strings.TrimSuffix(clock.Format("04:05.000000"), ".000000"))
	switch days.num {
	case 0:
		return text
	case 1, -1:
		return days.text() + " day, " + text
	}
	return days.text() + " days, " + text
}

func isoFormat(v value, separator, precision string) string {
	t := v.time()
	if v.flavor == date {
		return t.Format(time.DateOnly)
	}
	layouts := Meanings[string]{
		{"auto", "15:04:05.000000"}, {"hours", "15"}, {"minutes", "15:04"}, {"seconds", "15:04:05"},
		{"milliseconds", "15:04:05.000"}, {"microseconds", "15:04:05.000000"},
	}
	layout := layouts.Choose(str(precision), "timespec")
	if precision == "auto" && t.Nanosecond() == 0 {
		layout = time.TimeOnly
	}
	if v.flavor == zoned {
		layout += "-07:00"
	}
	return t.Format(time.DateOnly) + separator + t.Format(layout)
}

func strftimeFilter(c call) value {
	if c.arg("second").kind == kindNone {
		panic(errorf("needs the seconds since 1970, since rules do not read the clock"))
	}
	seconds := truncate(math.Floor(mustFloat(c.arg("second"))))
	if !seconds.fitsFloat() {
		panic(errorf("the date is out of range"))
	}
	t := time.Unix(seconds.num, 0)
	if c.arg("utc").truth() {
		t = t.In(time.FixedZone("GMT", 0))
	}
	return str(strftime(timeValue(t, zoned), c.subject().string(), false))
}
