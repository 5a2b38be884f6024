package state

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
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
		{Name: "partly", Value: `["` + rawjson.Unknown + `","b"]`},
		{Name: "unknown", Value: `"` + rawjson.Unknown + `"`},
		{Name: "untouched", Value: `"kept"`},
		{Name: "untouched_secret", Value: `"s"`, Sensitive: true},
	}
	if !slices.Equal(s.Planned.Outputs, want) || len(s.Outputs) != 6 {
		t.Errorf("got %v, and %d prior outputs", s.Planned.Outputs, len(s.Outputs))
	}
}

func TestATargetedPlanKeepsTheOtherInstances(t *testing.T) {
	const resource = `"mode":"managed","type":"a","name":"b"`
	for target := range 2 {
		s := mustParse(t, fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},
			"prior_state":{"values":{"root_module":{"resources":[
				{%[1]s,"index":0,"values":{"id":"old"}},{%[1]s,"index":1,"values":{"id":"old"}}]}}},
			"resource_changes":[{%[1]s,"index":%[2]d,"change":{"actions":["update"],"after":{"id":"new"}}}]}`,
			resource, target))
		want := []string{
			`a.b[0] tainted=false deposed=false {"id":"old"}`, `a.b[1] tainted=false deposed=false {"id":"old"}`,
		}
		want[target] = strings.Replace(want[target], "old", "new", 1)
		assertLines(t, describe(s.Planned), want)
	}
}

func TestLargeNumbersStayExact(t *testing.T) {
	const value = `{"id":9007199254740993,"huge":1e999}`
	s := mustParse(t, fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},
		"prior_state":{"values":{"outputs":{"o":{"value":%[2]s}},"root_module":{"resources":[{%[1]s,"values":%[2]s}]}}},
		"resource_changes":[{%[1]s,"change":{"actions":["no-op"],"before":%[2]s,"after":%[2]s}}]}`,
		`"mode":"managed","type":"a","name":"b"`, value))
	want := []string{"a.b tainted=false deposed=false " + value, "output.o sensitive=false " + value}
	assertLines(t, describe(s), want)
	assertLines(t, describe(s.Planned), want)
}
