package machine

import (
	"testing"

	"tf-inventory/internal/rawjson"
)

const group = "yandex_compute_instance_group.g"

func TestMemberAttributes(t *testing.T) {
	m := find(t, resource(group, `{"id":"g","name":"g","labels":{"env":"prod","role":"group"},
		"instance_template":[{"name":"w-{instance.index}","platform_id":"v3","status":"x","labels":{"role":"web"}}],
		"instances":[{"instance_id":"m1","zone_id":"a","status":"STOPPED"}]}`))[0]
	const want = `{"id":"m1","instance_id":"m1","labels":{"env":"prod","role":"web"},` +
		`"platform_id":"v3","status":"STOPPED","zone":"a","zone_id":"a"}`
	if got := m.Attributes.Raw(); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestEveryMemberIsToldApart(t *testing.T) {
	checkFacts(t, find(t, resource(group,
		`{"instance_template":"odd","labels":[1],
		"instances":[{"name":"a"},{"name":"a"},{"instance_id":"m"},{},null]}`)),
		facts{Member: "a", Name: "a"}, facts{Member: "a-1", Name: "a"}, facts{Member: "m", ID: "m"}, facts{Member: "3"})
}

func TestPlannedGroupHasAStandIn(t *testing.T) {
	checkFacts(t, find(t, resource(group, `{"labels":{"env":"prod"},"instances":`+unknownJSON+`}`)), facts{
		Member: rawjson.Unknown, Name: rawjson.Unknown, PublicIP: rawjson.Unknown, PrivateIP: rawjson.Unknown,
		Labels: map[string]string{"env": "prod"},
	})
}
