package testenv

import "testing"

// Among this many ports that are only drawn by lot, some would be equal.
func TestFreePortGivesNoPortTwice(t *testing.T) {
	given := map[int]bool{}
	for range 500 {
		port := FreePort(t)
		if given[port] {
			t.Fatalf("got %d twice", port)
		}
		if port >= 32768 {
			t.Fatalf("the system may give %d to another socket", port)
		}
		given[port] = true
	}
}
