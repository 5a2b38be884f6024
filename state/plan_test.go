package state

import (
	"slices"
	"testing"
)

// The members are those that OpenTofu writes for `plan -target`, with a deletion and a null from a whole plan.
func TestPlannedOutputs(t *testing.T) {
	s := mustParse(t, []byte(`{"format_version":"1.2",
		"prior_state":{"values":{"outputs":{
			"deleted":{"value":1},"nulled":{"value":1},"partly":{"value":["a","b"]},"unknown":{"value":1},
			"untouched":{"value":"kept"},"untouched_secret":{"value":"s","sensitive":true}}}},
		"planned_values":{"outputs":{
			"new_secret":{"sensitive":true,"value":"s"},"nulled":{"sensitive":false,"value":null},
			"partly":{"sensitive":false},"unknown":{"sensitive":false}}},
		"output_changes":{
			"deleted":{"actions":["delete"],"after":null,"after_unknown":false},
			"new_secret":{"actions":["create"],"after":"s","after_unknown":false,"after_sensitive":true},
			"nulled":{"actions":["update"],"after":null,"after_unknown":false},
			"partly":{"actions":["update"],"after":[null,"b"],"after_unknown":[true,false],"after_sensitive":false},
			"unknown":{"actions":["update"],"after_unknown":true}}}`))
	want := []Output{
		{Name: "new_secret", Value: `"s"`, Sensitive: true},
		{Name: "partly", Value: `["known_after_apply","b"]`},
		{Name: "unknown", Value: `"known_after_apply"`},
		{Name: "untouched", Value: `"kept"`},
		{Name: "untouched_secret", Value: `"s"`, Sensitive: true},
	}
	if !slices.Equal(s.Planned.Outputs, want) || len(s.Outputs) != 6 {
		t.Errorf("got %v, and %d prior outputs", s.Planned.Outputs, len(s.Outputs))
	}
}
