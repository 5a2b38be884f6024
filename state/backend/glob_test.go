package backend

import (
	"fmt"
	"testing"
)

func TestGlobKeys(t *testing.T) {
	keys := []string{"a", "a/x/s", "a/x/x/s", "a/.y/s", "a//s", "b/s", "b/s"}
	for pattern, want := range map[string]string{
		"*":          "[{a [a]}]",
		"*/s":        "[{b/s [b]}]",
		"a/*/s":      "[{a/.y/s [.y]} {a//s []} {a/x/s [x]}]",
		"a/x/**":     "[{a/x/s [s]} {a/x/x/s [x s]}]",
		"**/x/**/s":  "[{a/x/s [a]} {a/x/x/s [a x]}]",
		"**/b/[r-t]": "[{b/s [s]}]",
		"c/**":       "[]",
	} {
		matches, err := globKeys(keys, pattern)
		if got := fmt.Sprint(matches); got != want || err != nil {
			t.Errorf("%s: got %s and %v, want %s", pattern, got, err, want)
		}
	}
}
