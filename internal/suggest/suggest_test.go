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

func TestSureSlip(t *testing.T) {
	known := []string{"labels", "env", "role_db", "role_web", "node-1", "ipv4_address", "network_interface"}
	for typed, want := range map[string]string{
		"lables": "labels", "label": "labels", "evn": "env", "Env": "env", "role_wbe": "role_web",
		"network_intefrace": "network_interface", "network_interfaces": "network_interface",
		"labels": "", "end": "", "role_lb": "", "role_wab": "", "node-2": "", "ipv6_address": "", "": "",
	} {
		if got := SureSlip(typed, known); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
