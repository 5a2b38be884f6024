package machine

import (
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/state"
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
				want[i] = facts{
					Address: f.Address, Member: f.Member, SkipReason: f.SkipReason, Advice: f.Advice, Name: f.Name,
					PublicIP: f.PublicIP, PrivateIP: f.PrivateIP, IPv6: f.IPv6, FQDN: f.FQDN, OtherNames: f.OtherNames,
					OS: osOfType(machines[i].Resource.Type),
				}
			}
			var revealed []Machine
			for i, f := range c.want {
				revealed = append(revealed, *machines[i].Revealed())
				// A member with no name goes by its id, or by its position if that is sensitive.
				if f.Member != "" && f.Member == f.ID {
					want[i].Member, revealed[i].Member = "0", f.Member
				}
			}
			checkFacts(t, machines, want...)
			checkFacts(t, revealed, c.want...)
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
		resource("aws_instance.a", `{"tags":{"Name":"a","x":"s"},"tags_all":{"Name":"a","env":"prod","x":"s"}}`,
			"tags.Name", "tags.x"),
		resource("digitalocean_droplet.b", `{"tags":["s","open"]}`, "tags.0"),
		resource("ionoscloud_server.c",
			`{"label":[{"key":"x","value":"s"},{"key":"y","value":"s"},{"key":"z","value":""}]}`, "label.0",
			"label.1.value"),
	), facts{Name: "a", Labels: map[string]string{"env": "prod"}}, facts{Tags: []string{"open"}},
		facts{Labels: map[string]string{"z": ""}})
}

func TestSensitivePartsOfAGroup(t *testing.T) {
	const attributes = `{"labels":{"env":"prod","x":"SECRET"},
		"instance_template":[{"metadata":{"ssh-keys":"SECRET:ssh-rsa AAAA"}}],
		"instances":[{"name":"a","status":"SECRET","network_interface":[{"ip_address":"10.0.0.1"}]},
			{"name":"b","status":"STOPPED"}]}`
	labels := map[string]string{"env": "prod"}
	for _, template := range []string{"instance_template", "instance_template.0", "instance_template.0.metadata"} {
		machines := find(t, resource(group, attributes, template, "labels.x", "instances.0"))
		checkFacts(t, machines,
			facts{Member: "a", Name: "a", PrivateIP: "10.0.0.1", Labels: labels},
			facts{Member: "b", Name: "b", Status: "stopped", Labels: labels})
		for _, m := range machines {
			if strings.Contains(m.Attributes.Raw(), "SECRET") {
				t.Errorf("%s: rules see %s", template, m.Attributes.Raw())
			}
		}
	}
}

func TestNothingToReveal(t *testing.T) {
	plain := find(t, resource("aws_instance.a", `{"id":"i-1"}`))
	included := catalog(t).Find(stateOf(t, resource("aws_instance.a", `{"id":"i-1"}`, "id")),
		secret.Selection{All: true})
	output := readOutput(t, state.Output{Name: "ip", Value: `"10.0.0.1"`}, "", false)
	for i, m := range slices.Concat(plain, included, output) {
		if m.Revealed() != nil {
			t.Errorf("machine %d hides something", i)
		}
	}
}

func TestAnotherResourcesSensitiveValueStaysHidden(t *testing.T) {
	machines := find(t, resource("libvirt_domain.a", `{"cloudinit":"d"}`),
		resource("libvirt_cloudinit_disk.a", `{"id":"d","user_data":"#cloud-config\nusers: [{name: ops}]"}`,
			"user_data"))
	checkFacts(t, machines, facts{})
	checkFacts(t, []Machine{*machines[0].Revealed()}, facts{User: "ops"})
}

func TestRevealedDeclaration(t *testing.T) {
	r := &stateOf(t, resource("ansible_host.a", `{"groups":["web"]}`, "groups")).Resources[0]
	m := Machine{Resource: r, Instance: &r.Instances[0], Attributes: rawjson.NewIndex(Visible(&r.Instances[0], false))}
	if got := m.Revealed().Attributes.Raw(); got != `{"groups":["web"]}` || m.Attributes.Raw() != "{}" {
		t.Errorf("revealed %s of %s", got, m.Attributes.Raw())
	}
}

func TestVisibleHidesUnmarkedCopiesInAnyResource(t *testing.T) {
	s := stateOf(t, resource("aws_vpc.a", `{"tags":{"k":"s"},"tags_all":{"k":"s","env":"prod"}}`, "tags.k"))
	if got := Visible(&s.Resources[0].Instances[0], false); got != `{"tags":{},"tags_all":{"env":"prod"}}` {
		t.Errorf("got %s", got)
	}
}
