package machine

import (
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
)

func TestOnlyNamesAndAddressesAreExemptFromSensitivity(t *testing.T) {
	whole := wholeCatalog(t)
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			var marked []string
			for _, r := range c.state.Resources {
				var names []string
				for name := range rawjson.Members(r.Instances[0].Attributes) {
					names = append(names, name)
				}
				marked = append(marked, resource(TypeOf(&r)+"."+r.Name, r.Instances[0].Attributes, names...))
			}
			s := stateOf(t, marked...)
			checkFacts(t, findOnce(whole, s, true), c.want...)

			machines, want := findOnce(whole, s, false), slices.Clone(c.want)
			for i, f := range want {
				want[i] = facts{Address: f.Address, Member: f.Member, SkipReason: f.SkipReason, Name: f.Name, PublicIP: f.PublicIP, PrivateIP: f.PrivateIP, IPv6: f.IPv6}
			}
			checkFacts(t, machines, want...)
			for _, m := range machines {
				if got := string(m.AppendAttributes(nil, nil, true)); got != "{}" && got != `{"labels":{}}` {
					t.Errorf("rules see %s", got)
				}
			}
		})
	}
}

func TestOneSensitiveLabel(t *testing.T) {
	checkFacts(t, find(t,
		resource("aws_instance.a", `{"tags":{"Name":"a","x":"s"},"tags_all":{"Name":"a","env":"prod","x":"s"}}`, "tags.Name", "tags.x"),
		resource("digitalocean_droplet.b", `{"tags":["s","open"]}`, "tags.0"),
		resource("ionoscloud_server.c", `{"label":[{"key":"x","value":"s"},{"key":"y","value":"s"},{"key":"z","value":""}]}`, "label.0", "label.1.value"),
	), facts{Name: "a", Labels: map[string]string{"env": "prod"}}, facts{Tags: []string{"open"}}, facts{Labels: map[string]string{"z": ""}})
}

func TestSensitivePartsOfAGroup(t *testing.T) {
	const attributes = `{"labels":{"env":"prod","x":"SECRET"},"instance_template":[{"metadata":{"ssh-keys":"SECRET:ssh-rsa AAAA"}}],
		"instances":[{"name":"a","status":"SECRET","network_interface":[{"ip_address":"10.0.0.1"}]},{"name":"b","status":"STOPPED"}]}`
	labels := map[string]string{"env": "prod"}
	for _, template := range []string{"instance_template", "instance_template.0", "instance_template.0.metadata"} {
		machines := find(t, resource(group, attributes, template, "labels.x", "instances.0"))
		checkFacts(t, machines,
			facts{Member: "a", Name: "a", PrivateIP: "10.0.0.1", Labels: labels}, facts{Member: "b", Name: "b", Status: "stopped", Labels: labels})
		for _, m := range machines {
			if strings.Contains(m.Attributes.Raw(), "SECRET") {
				t.Errorf("%s: rules see %s", template, m.Attributes.Raw())
			}
		}
	}
}
