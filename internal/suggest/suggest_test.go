package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"compose", "groups", "keyed_groups", "project_path", "d"}
	for typed, want := range map[string]string{
		"compsoe": "compose", "keyed_group": "keyed_groups", "keyedGroups": "keyed_groups",
		"GROUPS": "groups", "zzzzzz": "", "x": "", "": "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
