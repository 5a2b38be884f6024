package machine

import "testing"

func TestTimesOfCreationAreInUTC(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-01T12:00:00Z":              "2026-03-01T12:00:00Z",
		"2026-03-01T04:00:00.123-08:00":     "2026-03-01T12:00:00Z",
		"2026-03-01 12:00:00.456 +0000 UTC": "2026-03-01T12:00:00Z",
		"2026-03-01T12:00Z":                 "2026-03-01T12:00:00Z",
		"2026-03-01 12:00:00":               "2026-03-01T12:00:00Z",
		"1772366400":                        "2026-03-01T12:00:00Z",
		"0001-01-01T00:00:00Z":              "",
		"yesterday":                         "",
	} {
		if got := inUTC(text); got != want {
			t.Errorf("inUTC(%q) = %q, want %q", text, got, want)
		}
	}
}
