package machine

import (
	"fmt"
	"strings"
	"testing"
)

func TestVariablesInAGroupsLabels(t *testing.T) {
	const attributes = `{"id":"cl1","labels":{"env":"prod"},
		"variables":{"dc_a":"east","role_2":"replica","loop":"{loop}{loop}"},
		"instance_template":[{"name":%q,"hostname":%q,"labels":{"x":%q,"own":"{instance.tag}"}}],
		"instances":[{"name":%q,"fqdn":"h7.internal","instance_tag":"primary","zone_id":"a"%s}]}`
	const fromLive = `,"labels":{"x":"live"}`
	for _, c := range []struct{ label, pattern, hostname, name, more, sensitive, want string }{
		{label: "{instance.tag}", want: "primary"},
		{label: "{dc_{instance.zone_id}}-1", want: "east-1"},
		{label: "{instance_group.id}-{instance_group.labels.env}", want: "cl1-prod"},
		{label: "{instance.labels.own}", want: "primary"},
		{label: "{role_{instance.index}}", pattern: "{dc_{instance.zone_id}}-{instance.index}", name: "east-2",
			want: "replica"},
		{label: "{instance.index_in_zone}", hostname: "h{instance.index_in_zone}", want: "7"},
		{label: "{instance.short_id}", name: "cl1-akyd", want: "akyd"},
		{label: "{instance.index}", pattern: "w-{instance.index}", name: "renamed", want: "unknown, numbered"},
		{label: "{role_{instance.index}}", want: "unknown"},
		{label: "{loop}", want: "unknown"},
		{label: "{instance.index}", more: fromLive, want: "live"},
		{label: "{dc_a}", sensitive: "variables.dc_a", want: "hidden"},
		{label: "{dc_a}", sensitive: "variables", want: "hidden"},
		{label: "{role_{instance.index}}", more: fromLive, sensitive: "variables.role_2", want: "hidden"},
		{label: "{instance.index}", more: fromLive, sensitive: "instance_template.0.labels.x", want: "hidden"},
	} {
		text := fmt.Sprintf(attributes, c.pattern, c.hostname, c.label, c.name, c.more)
		m := find(t, resource(group, text, strings.Fields(c.sensitive)...))[0]
		got := factsOf([]Machine{m})[0].Labels["x"]
		switch {
		case m.HiddenLabels > 0:
			got += "hidden"
		case len(m.UnknownLabels) > 0 && m.UnknownLabels[0].IsOnlyNumbered:
			got += "unknown, numbered"
		case len(m.UnknownLabels) > 0:
			got += "unknown"
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
