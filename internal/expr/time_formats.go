package expr

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// formatTime is the strftime method of a date.
func formatTime(v value, format string) string { return strftime(v, format, true) }

// strftime follows the GNU C library in the C locale. Only a date's own method knows %f.
func strftime(v value, format string, withFraction bool) string {
	var b buffer
	for {
		text, rest, _ := strings.Cut(format, "%")
		flag := leading(rest, "-_0^:", 1)
		if len(rest) == len(flag) {
			b.add(format)
			return b.String()
		}
		letter := rest[len(flag)]
		field, ok := timeField(v, letter, flag)
		if !ok || !withFraction && (letter == 'f' || flag == ":") {
			field = "%" + rest[:len(flag)+1]
		}
		b.add(text, field)
		format = rest[len(flag)+1:]
	}
}

func timeField(v value, letter byte, flag string) (string, bool) {
	t := v.time()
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
		return padding(digits, width, fill) + digits, flag != ":"
	}
	const letters = "aAbhBcDxFpPrRTXzZ%nt"
	layouts := [len(letters)]string{
		"Mon", "Monday", "Jan", "Jan", "January", time.ANSIC,
		"01/02/06", "01/02/06", time.DateOnly, "PM", "pm", "03:04:05 PM", "15:04",
		time.TimeOnly, time.TimeOnly, "-0700", "MST", "%", "\n", "\t",
	}
	switch at := strings.IndexByte(letters, letter); {
	case letter == 's':
		return strconv.FormatInt(instant(v).Unix(), 10), true
	case at < 0:
		return "", false
	case (letter == 'z' || letter == 'Z') && v.flavor != zoned:
		return "", true
	case flag == ":":
		return t.Format("-07:00"), letter == 'z'
	case flag == "^":
		return upper(t.Format(layouts[at])), true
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
		{daysSinceMonday(t) + 1, 1}, {weekday, 1},
		{(t.YearDay() + 6 - weekday) / 7, 2}, {(t.YearDay() + 6 - daysSinceMonday(t)) / 7, 2}, {isoWeek, 2},
	}[at]
	if strings.IndexByte("ekl", letter) >= 0 {
		return field.number, field.width, " "
	}
	return field.number, field.width, "0"
}

const (
	monthNames    = "january|february|march|april|may|june|july|august|september|october|november|december"
	shortMonths   = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	maxTimeFormat = 1000
)

// fieldPattern returns what a directive of strptime matches, in lower case.
func fieldPattern(letter byte) string {
	switch letter {
	case 'Y':
		return `\d{4}`
	case 'y':
		return `\d\d`
	case 'm', 'I':
		return `1[0-2]|0?[1-9]`
	case 'd', 'e':
		return `3[01]|[12]\d|[0 ]?[1-9]`
	case 'j':
		return `\d{1,3}`
	case 'H':
		return `2[0-3]|[01]?\d`
	case 'M', 'S':
		return `[0-5]?\d`
	case 'f':
		return `\d{1,6}`
	case 'p':
		return `am|pm`
	case 'b':
		return shortMonths
	case 'B':
		return monthNames
	case 'a':
		return `mon|tue|wed|thu|fri|sat|sun`
	case 'A':
		return `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
	case 'z':
		return `z|[-+](?:[01]\d|2[0-3]):?[0-5]\d`
	case 'Z':
		return `utc|gmt`
	case '%':
		return `%`
	}
	panic(errorf("the format has a directive that is not supported"))
}

// timeFields matches text against a strptime format, and returns the text of each directive.
func timeFields(text, format string) map[byte]string {
	if len(format) > maxTimeFormat {
		panic(errorf("the format is too long"))
	}
	pattern, letters := "^", []byte(nil)
	for more := true; more; {
		var fixed string
		fixed, format, more = strings.Cut(format, "%")
		pattern += mapRuns(regexp.QuoteMeta(lower(fixed)), isSpace, func(string) string { return `\s+` })
		if more {
			letter := (format + " ")[0]
			pattern += "(" + fieldPattern(letter) + ")"
			letters = append(letters, letter)
			format = format[1:]
		}
	}
	var found []string
	if compiled, err := regexp.Compile(pattern + "$"); err == nil {
		found = compiled.FindStringSubmatch(lower(text))
	}
	if found == nil {
		panic(errorf("the text does not match the format"))
	}
	fields := map[byte]string{}
	for i, letter := range letters {
		fields[letter] = strings.TrimSpace(found[i+1])
	}
	return fields
}

// parseTime is Python's datetime.strptime.
func parseTime(text, format string) value {
	fields := timeFields(text, format)
	number := func(letter byte, fallback int) int {
		if n, err := strconv.Atoi(fields[letter]); err == nil {
			return n
		}
		return fallback
	}
	year, month, day, hour := 1900, number('m', 1), number('d', number('e', 1)), number('H', 0)
	if short := number('y', -1); short >= 0 {
		year = 1969 + (short+31)%100 // Two digits name a year from 1969 to 2068.
	}
	if name := fields['b'] + fields['B']; name != "" {
		month = strings.Index(shortMonths, name[:3])/len("jan|") + 1
	}
	if fields['I'] != "" {
		hour = number('I', 0) % 12
		if fields['p'] == "pm" {
			hour += 12
		}
	}
	fields['f'] = (fields['f'] + "000000000")[:9]
	zone, flavor := time.UTC, plain
	if offset := fields['z']; offset != "" {
		zone, flavor = offsetZone(offset), zoned
	}
	t := time.Date(number('Y', year), time.Month(month), day, hour, number('M', 0), number('S', 0), number('f', 0), zone)
	if t.Day() != day {
		panic(errorf("the month has no such day"))
	}
	return timeValue(t.AddDate(0, 0, number('j', t.YearDay())-t.YearDay()), flavor)
}

// offsetZone reads z, +hhmm or +hh:mm.
func offsetZone(offset string) *time.Location {
	hhmm, _ := strconv.Atoi(strings.ReplaceAll(offset, ":", ""))
	if hhmm == 0 {
		return time.UTC
	}
	return time.FixedZone("UTC"+offset[:3]+":"+offset[len(offset)-2:], hhmm/100*3600+hhmm%100*60)
}
