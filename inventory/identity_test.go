package inventory_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAddingAMachineGivesNoNameToAnother(t *testing.T) {
	// The cloud's names and the names in the code come from one small set, so that they clash often.
	word := rapid.SampledFrom([]string{"web", "web-0", "web-1", "web-2", "db", "db-0", "a-web", "localhost"})
	address := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"vm.web", "vm.db", "module.a.vm.web"}).Draw(t, "resource") +
			fmt.Sprintf("[%d]", rapid.IntRange(0, 3).Draw(t, "index"))
	})
	rapid.Check(t, func(rt *rapid.T) {
		config := rapid.SampledFrom([]string{"", "hostnames: [labels.dns, name]"}).Draw(rt, "config")
		addresses := rapid.SliceOfNDistinct(address, 2, 9, rapid.ID).Draw(rt, "machines")
		sources := []resources{{}, {}}
		owners := map[string]string{}
		for i, address := range addresses {
			id := fmt.Sprint("id-", i)
			more := fmt.Sprintf(`"id":%q,"labels":{"dns":%q}`, id, word.Draw(rt, "label"))
			sources[rapid.IntRange(0, 1).Draw(rt, "source")][address] = vm(word.Draw(rt, "name"), "", "", more)
			inv, err := build(t, config, sources[0].state(t), sources[1].state(t))
			if err != nil {
				rt.Fatal(err)
			}
			before := owners
			owners = map[string]string{}
			for _, h := range inv.Inventory.Hosts {
				owner := h.Facts().ID
				if before[h.Name] != "" && before[h.Name] != owner && owner != id {
					rt.Fatalf("%s passed from %s to %s", h.Name, before[h.Name], owner)
				}
				owners[h.Name] = owner
			}
		}
	})
}

func TestOneClashRenamesOnlyItsOwnMachines(t *testing.T) {
	fleet := resources{"vm.web[0]": named("web-1"), "vm.web[1]": named("web-2"), "vm.canary": named("web-2")}
	runCases(t, []buildCase{{"", "", []resources{fleet}, "canary; web-1; web-1-yandex_compute_instance"}})
}

func TestLocalhostStaysTheControlNode(t *testing.T) {
	runCases(t, []buildCase{
		{"a machine", "", []resources{{"vm.a": named("localhost")}}, "a; !localhost"},
		{"by its code", "", []resources{{"vm.localhost": named("")}}, "localhost-yandex_compute_instance; !localhost"},
		{"by its address", "hostnames: [tf.private_ip]", []resources{{"vm.a": vm("a", "", "127.0.0.1")}},
			"127.0.0.1 127.0.0.1; !localhost"},
		{"declared", "", []resources{{"ansible_host.h": declared("localhost", "")}}, "localhost"},
	})
}

func TestAnExcludedMachineStaysOut(t *testing.T) {
	const config = "hostnames: [labels.host]\nexclude: [tf.labels.env == 'dev']"
	with := func(declaration string) []resources {
		return []resources{{
			"vm.a":           vm("scratch", "", "10.0.0.5", `"labels":{"env":"dev","host":"sandbox"}`),
			"vm.b":           vm("b", "", "10.0.0.6", `"labels":{"env":"prod","host":"www"}`),
			"ansible_host.h": declaration,
		}}
	}
	behindAPort := `{"name":"inner","variables":{"ansible_host":"10.0.0.5","ansible_port":"2201"}}`
	runCases(t, []buildCase{
		{"by the name that it would have", config, with(declared("sandbox", "")), "www 10.0.0.6"},
		{"by its address", config, with(declared("other", "10.0.0.5")), "www 10.0.0.6"},
		{"by a name that is its address", config, with(declared("10.0.0.5", "")), "www 10.0.0.6"},
		{"at another port", config, with(behindAPort), "www 10.0.0.6; !excluded_by_address"},
		{"another host comes in", config, with(declared("other", "10.0.0.9")), "other 10.0.0.9; www 10.0.0.6"},
		{"choosing by type keeps declared hosts", "include: [tf.type == 'ansible_host']",
			with(declared("other", "10.0.0.5")), "other 10.0.0.5"},
	})
}

func TestWhichBastion(t *testing.T) {
	const byLabel = "bastion: jumps\ngroups: {jumps: labels.jump}"
	gate := func(name, public string) string { return vm(name, public, "", `"labels":{"jump":"yes"}`) }
	app := vm("", "", "10.0.0.2")
	twoNetworks := resources{
		"module.a.vm.gate": gate("ga", "203.0.113.1"), "module.a.vm.app": app,
		"module.b.vm.gate": gate("gb", "203.0.113.2"), "module.b.module.c.vm.app": app,
	}
	runCases(t, []buildCase{
		{"a namesake", "bastion: gate",
			[]resources{{"vm.app": app, "vm.gate": gate("gate", "203.0.113.1"), "vm.x": gate("gate", "203.0.113.66")}},
			"error: several machines are called gate"},
		{"each module its own", byLabel, []resources{twoNetworks},
			"a-app 10.0.0.2 >203.0.113.1; ga 203.0.113.1 jumps; gb 203.0.113.2 jumps; b-c-app 10.0.0.2 >203.0.113.2"},
		{"a stopped one is not replaced by another module's", byLabel, []resources{{
			"module.a.vm.gate": gate("ga", "203.0.113.1"), "module.b.vm.gate": gate("gb", ""), "module.b.vm.app": app,
		}}, "error: gb (module.b.yandex_compute_instance.gate) has no public address"},
	})

	twoNetworks["vm.app"] = vm("app", "", "10.0.0.7")
	inv, err := build(t, byLabel, twoNetworks.state(t))
	if err != nil || !strings.Contains(messages(inv.Check()), "the root module has no bastion") {
		t.Errorf("the check does not say which bastion was chosen: %v", err)
	}
}
