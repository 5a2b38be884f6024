package adopt_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/adopt"
	"tf-inventory/inventory"
)

// randomProject has a few resources, and a template of the kinds that projects have. The world's size is how many
// machines each count and for_each has gained or lost.
func randomProject(seed uint64) project {
	return func(w *world) string {
		r := rand.New(rand.NewPCG(seed, 24))
		text := ""
		for _, resource := range []string{"web", "db", "cache", "edge"}[:1+r.IntN(4)] {
			kind, size, naming, grouping := r.IntN(4), 1+r.IntN(3), r.IntN(3), r.IntN(4)
			machines := randomMachines(w, resource, kind, max(1, size+w.size), r.IntN(2) == 0)
			line := []string{"$name ansible_host=$public", "$public", resource + "$n ansible_host=$public"}[naming]
			if kind != 1 && naming == 2 {
				line = "$name.example.org ansible_host=$public"
			}
			rendered := strings.SplitAfter(lines(line+" ip=$private", machines...), "\n")
			text += "[" + resource + "_servers]\n" + strings.Join(rendered, "")
			switch {
			case grouping == 0 && kind == 1 && size > 1:
				text += "[" + resource + "_lead]\n" + rendered[0]
				text += "[" + resource + "_rest]\n" + strings.Join(rendered[1:], "")
			case grouping == 1:
				text += "[monitored]\n" + strings.Join(rendered, "")
			case grouping == 2 && kind != 2: // A value that reads a removed key is an error, as it is in Terraform.
				text += "[" + resource + "_servers:vars]\nfirst=" + machines[0].private + "\n"
			}
		}
		return text
	}
}

// randomMachines adds a plain resource, one with a count, one with keys, or a module with a count.
func randomMachines(w *world, resource string, kind, size int, hasZones bool) (machines []machine) {
	for i := range size {
		// A count loses its last machine, but any key can go.
		if kind == 2 && w.size < 0 {
			i++
		}
		address := []string{
			resource, fmt.Sprintf("%s[%d]", resource, i), fmt.Sprintf(`%s["k%d"]`, resource, i),
			fmt.Sprintf("module.%s[%d].this", resource, i),
		}[kind]
		name, zone := fmt.Sprint(resource, "-", i), "zone-0"
		if hasZones {
			zone = fmt.Sprint("zone-", i%3)
		}
		labels := object{"env": "prod", "dns": name + ".lab.test"}
		if kind > 0 || i == 0 {
			machines = append(machines, w.vm(address, name, "zone", zone, "labels", labels))
		}
	}
	return machines
}

func TestRandomProjectsStayExactWhenTheyGrowAndShrink(t *testing.T) {
	for seed := range uint64(200) {
		p, old := randomProject(seed).at(t, 0, 0)
		result, err := adopt.From(p, old)
		must(t, err)
		if len(result.Findings)+len(result.Limits) > 0 {
			t.Errorf("seed %d: %v %v\n%s", seed, result.Findings, result.Limits, result.Text)
		}
		for generation, change := range []int{0, 0, 2, -1} {
			p, old := randomProject(seed).at(t, generation, change)
			if found := differences(t, result, p, old); found != "" {
				t.Fatalf("seed %d with %+d machines:\n%s\n%s", seed, change, found, result.Text)
			}
		}
	}
}

func TestANewResourceChangesNoGroupOfARandomProject(t *testing.T) {
	groupsOf := func(result *adopt.Result, p adopt.Project) (text string) {
		for _, g := range build(t, result, p).Inventory.Groups {
			text += fmt.Sprintln(g.Name, inventory.HostNames(g.Hosts))
		}
		return text
	}
	for seed := range uint64(200) {
		p, old := randomProject(seed).at(t, 0, 0)
		result, err := adopt.From(p, old)
		must(t, err)
		// Its machines have the labels, the zones and the start of the name that others have.
		grown, _ := project(func(w *world) string {
			text := randomProject(seed)(w)
			w.counted("module.ledger.this", 2, "zone", "zone-0", "labels", object{"env": "prod"})
			w.vm("ledger", "web-ledger", "zone", "zone-1", "labels", object{"env": "prod"})
			return text
		}).at(t, 0, 0)
		if before, after := groupsOf(result, p), groupsOf(result, grown); before != after {
			t.Fatalf("seed %d:\n%s\nbecame\n%s\n%s", seed, before, after, result.Text)
		}
	}
}

func TestAHostKeepsItsNameWhenAnotherWantsIt(t *testing.T) {
	for _, name := range []string{"db", "database", "db.example.org", "store"} {
		sameName := project(func(w *world) string {
			machines := w.counted("store", w.size, "name", "db")
			return lines(name+" ansible_host=$public", machines[0])
		})
		p, old := sameName.at(t, 0, 1)
		result, err := adopt.From(p, old)
		must(t, err)
		p, _ = sameName.at(t, 1, 3)
		if got := inventory.HostNames(build(t, result, p).Inventory.Hosts); len(got) != 3 || got[0] != name {
			t.Errorf("got %v, want %s first:\n%s", got, name, result.Text)
		}
	}
}

func TestAHostKeepsItsNameWhenItsNamesakeIsRemoved(t *testing.T) {
	sameName := project(func(w *world) string { return hosts(w.counted("n", w.size, "name", "same")...) })
	p, old := sameName.at(t, 0, 2)
	result, err := adopt.From(p, old)
	must(t, err)
	p, _ = sameName.at(t, 1, 1)
	if got := inventory.HostNames(build(t, result, p).Inventory.Hosts); !slices.Equal(got, []string{"n-0"}) {
		t.Errorf("got %v:\n%s", got, result.Text)
	}
}
