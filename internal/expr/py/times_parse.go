package py

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	monthNames    = "january|february|march|april|may|june|july|august|september|october|november|december"
	shortMonths   = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	maxTimeFormat = 1000
)

// timeFieldPattern returns what a directive of strptime matches, in lower case.
func timeFieldPattern(letter byte) string {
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
	panic(Errorf("the format has a directive that is not supported"))
}

// timeFields matches text against a strptime format, and returns the text of each directive.
func timeFields(text, format string) map[byte]string {
	if len(format) > maxTimeFormat {
		panic(Errorf("the format is too long"))
	}
	pattern, letters := "^", []byte(nil)
	for more := true; more; {
		var fixed string
		fixed, format, more = strings.Cut(format, "%")
		pattern += MapRuns(regexp.QuoteMeta(Lower(fixed)), IsSpace, func(string) string {
			return `\s+`
		})
		if more {
			letter := (format + " ")[0]
			pattern += "(" + timeFieldPattern(letter) + ")"
			letters = append(letters, letter)
			format = format[1:]
		}
	}
	var found []string
	if compiled, err := regexp.Compile(pattern + "$"); err == nil {
		found = compiled.FindStringSubmatch(Lower(text))
	}
	if found == nil {
		panic(Errorf("the text does not match the format"))
	}
	fields := map[byte]string{}
	for i, letter := range letters {
		fields[letter] = strings.TrimSpace(found[i+1])
	}
	return fields
}

// ParseTime is Python's datetime.strptime.
func ParseTime(text, format string) Value {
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
	zone, flavor := time.UTC, FlavorPlain
	if offset := fields['z']; offset != "" {
		zone, flavor = offsetZone(offset), FlavorZoned
	}
	minute, second, nanosecond := number('M', 0), number('S', 0), number('f', 0)
	t := time.Date(number('Y', year), time.Month(month), day, hour, minute, second, nanosecond, zone)
	if t.Day() != day {
		panic(Errorf("the month has no such day"))
	}
	return TimeValue(t.AddDate(0, 0, number('j', t.YearDay())-t.YearDay()), flavor)
}

// offsetZone reads z, +hhmm or +hh:mm.
func offsetZone(offset string) *time.Location {
	hhmm, _ := strconv.Atoi(strings.ReplaceAll(offset, ":", ""))
	if hhmm == 0 {
		return time.UTC
	}
	return time.FixedZone("UTC"+offset[:3]+":"+offset[len(offset)-2:], hhmm/100*3600+hhmm%100*60)
}
