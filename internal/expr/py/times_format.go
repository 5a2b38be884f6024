package py

import (
	"strconv"
	"strings"
	"time"
)

// FormatTime is the strftime method of a date, which also knows %f.
func FormatTime(v Value, format string) string { return Strftime(v, format, true) }

// Strftime follows the GNU C library in the C locale. Without withFraction, %f and %:z stay as they are.
func Strftime(v Value, format string, withFraction bool) string {
	var b Buffer
	for {
		text, rest, _ := strings.Cut(format, "%")
		flag := Leading(rest, "-_0^:", 1)
		if len(rest) == len(flag) {
			b.Add(format)
			return b.String()
		}
		letter := rest[len(flag)]
		field, ok := timeField(v, letter, flag)
		if !ok || !withFraction && (letter == 'f' || flag == ":") {
			field = "%" + rest[:len(flag)+1]
		}
		b.Add(text, field)
		format = rest[len(flag)+1:]
	}
}

func timeField(v Value, letter byte, flag string) (string, bool) {
	t := v.AsTime()
	if number, width, fill := timeNumber(t, letter); width > 0 {
		switch flag {
		case "-":
			width = 0
		case "_":
			fill = " "
		case "0":
			fill = "0"
		}
		digits := strconv.Itoa(number)
		return Padding(digits, width, fill) + digits, flag != ":"
	}
	const letters = "aAbhBcDxFpPrRTXzZ%nt"
	layouts := [len(letters)]string{
		"Mon", "Monday", "Jan", "Jan", "January", time.ANSIC,
		"01/02/06", "01/02/06", time.DateOnly, "PM", "pm", "03:04:05 PM", "15:04",
		time.TimeOnly, time.TimeOnly, "-0700", "MST", "%", "\n", "\t",
	}
	switch at := strings.IndexByte(letters, letter); {
	case letter == 's':
		return strconv.FormatInt(WithLocalZone(v).Unix(), 10), true
	case at < 0:
		return "", false
	case (letter == 'z' || letter == 'Z') && v.Flavor != FlavorZoned:
		return "", true
	case flag == ":":
		return t.Format("-07:00"), letter == 'z'
	case flag == "^":
		return Upper(t.Format(layouts[at])), true
	default:
		return t.Format(layouts[at]), true
	}
}

// timeNumber returns a numeric field with its usual padding, or a width of 0.
func timeNumber(t time.Time, letter byte) (number, width int, fill string) {
	const letters = "YyCGgmdejHkIlMSfuwUWV"
	isoYear, isoWeek := t.ISOWeek()
	hour12, weekday := (t.Hour()+11)%12+1, int(t.Weekday())
	at := strings.IndexByte(letters, letter)
	if at < 0 {
		return 0, 0, ""
	}
	field := [len(letters)]struct{ number, width int }{
		{t.Year(), 4}, {t.Year() % 100, 2}, {t.Year() / 100, 2}, {isoYear, 4}, {isoYear % 100, 2},
		{int(t.Month()), 2}, {t.Day(), 2}, {t.Day(), 2}, {t.YearDay(), 3},
		{t.Hour(), 2}, {t.Hour(), 2}, {hour12, 2}, {hour12, 2},
		{t.Minute(), 2}, {t.Second(), 2}, {t.Nanosecond() / 1000, 6},
		{DaysSinceMonday(t) + 1, 1}, {weekday, 1},
		{(t.YearDay() + 6 - weekday) / 7, 2}, {(t.YearDay() + 6 - DaysSinceMonday(t)) / 7, 2}, {isoWeek, 2},
	}[at]
	if strings.IndexByte("ekl", letter) >= 0 {
		return field.number, field.width, " "
	}
	return field.number, field.width, "0"
}

// DaysSinceMonday is Python's date.weekday.
func DaysSinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

// WithLocalZone places a time without an offset in the local time zone, as Python does.
func WithLocalZone(v Value) time.Time {
	t := v.AsTime()
	if v.Flavor == FlavorZoned {
		return t
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local)
}
