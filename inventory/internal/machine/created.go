package machine

import (
	"strconv"
	"time"

	"tf-inventory/internal/rawjson"
)

// timeLayouts are how providers write a time. Each also takes fractions of a second.
var timeLayouts = []string{time.RFC3339, "2006-01-02 15:04:05 -0700 MST", "2006-01-02T15:04Z07:00", time.DateTime,
	"2006-01-02T15:04:05", time.DateOnly}

// inUTC returns a provider's time as Machine.Created has it, or "" for a text that is no time.
func inUTC(text string) string {
	// Most providers write it so already.
	if len(text) == len("2006-01-02T15:04:05Z") && text[10] == 'T' && text[19] == 'Z' && text[0] != '0' {
		return text
	}
	if text == rawjson.Unknown {
		return text
	}
	for _, layout := range timeLayouts {
		// A provider that has no time may write Go's zero time, in the year 1.
		if moment, err := time.Parse(layout, text); err == nil && moment.Unix() > 0 {
			return moment.UTC().Format(time.RFC3339)
		}
	}
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil && seconds > 0 {
		return time.Unix(int64(seconds), 0).UTC().Format(time.RFC3339)
	}
	return ""
}

// CreationTime returns the zero time if the machine's is not known.
func (m *Machine) CreationTime() time.Time {
	moment, _ := time.Parse(time.RFC3339, m.Created)
	return moment
}
