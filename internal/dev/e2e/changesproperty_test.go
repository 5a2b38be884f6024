package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
)

var (
	changeSeed   = flag.Uint64("change-seed", 1, "the seed of the random changes")
	changeRounds = flag.Int("change-rounds", 12, "how many random changes are planned and applied")
)

// pool is a resource of terraform_data machines. A new image replaces a machine, and a new note updates it.
type pool struct {
	name         string
	machines     map[string]poolMachine
	createsFirst bool
	hasCount     bool
}

type poolMachine struct {
	Image int `json:"image"`
	Note  int `json:"note"`
}

// A machine's creation or destruction fails while a file is named after its key.
const poolCode = `resource "terraform_data" "%[1]s" {
  %[2]s
  triggers_replace = { image = local.%[1]s[%[3]s].image, key = %[3]s }
  input            = local.%[1]s[%[3]s].note
  lifecycle { create_before_destroy = %[4]t }
  provisioner "local-exec" { command = "test ! -e fail-create-${self.triggers_replace.key}" }
  provisioner "local-exec" {
    when    = destroy
    command = "test ! -e fail-destroy-${self.triggers_replace.key}"
  }
}
`

// changingFleet is a Terraform project that changes at random.
type changingFleet struct {
	*sandbox
	random *rand.Rand
	pools  []*pool
	// refactoring has the moved and removed blocks of the next plan. forgotten is the resource that it removes.
	refactoring, forgotten string
	names                  int
}

func (f *changingFleet) newName() string {
	f.names++
	return fmt.Sprint("pool", f.names)
}

func (f *changingFleet) writeCode() {
	code := f.refactoring
	for _, p := range f.pools {
		values, each, key := f.json(p.machines), "for_each = local."+p.name, "each.key"
		if p.hasCount {
			keys := slices.Sorted(maps.Keys(p.machines))
			list := lo.Map(keys, func(k string, _ int) poolMachine { return p.machines[k] })
			values, each, key = f.json(list), "count = length(local."+p.name+")", "count.index"
		}
		code += fmt.Sprintf("locals { %s = %s }\n", p.name, values)
		code += fmt.Sprintf(poolCode, p.name, each, key, p.createsFirst)
	}
	f.write("terraform/main.tf", code)
}

// change edits the code, and returns the flags of the plan. The kinds of plan take turns.
func (f *changingFleet) change(round int, present map[string]string) []string {
	f.refactoring, f.forgotten = "", ""
	for range 1 + f.random.IntN(5) {
		p, key := f.pools[f.random.IntN(len(f.pools))], fmt.Sprint(f.random.IntN(4))
		m := p.machines[key]
		switch f.random.IntN(4) {
		case 0:
			delete(p.machines, key)
			continue
		case 1:
			m.Note++
		default:
			m.Image++
		}
		p.machines[key] = m
	}
	p, addresses := f.pools[f.random.IntN(len(f.pools))], slices.Sorted(maps.Values(present))
	switch kind := (round + 2) % 7; {
	case len(addresses) == 0:
	case kind == 0:
		return []string{"-destroy"}
	case kind == 1:
		return []string{"-replace=" + addresses[f.random.IntN(len(addresses))]}
	case kind == 2:
		return []string{"-target=terraform_data." + p.name}
	case kind == 3:
		from := p.name
		p.name = f.newName()
		f.refactoring = fmt.Sprintf("moved {\n from = terraform_data.%s\n to = terraform_data.%s\n}\n", from, p.name)
	case kind == 4:
		f.forgotten, p.name = "terraform_data."+p.name+"[", f.newName()
		f.refactoring = "removed {\n from = " + strings.TrimSuffix(f.forgotten, "[") +
			"\n lifecycle { destroy = false }\n}\n"
	}
	return nil
}

// objects returns the address of each current object by its id, and the ids of the deposed ones.
func (f *changingFleet) objects() (current map[string]string, deposed []string) {
	var file struct {
		Resources []struct {
			Name      string
			Instances []struct {
				Key        json.RawMessage `json:"index_key"`
				Deposed    string
				Attributes struct{ ID string }
			}
		}
	}
	f.must(json.Unmarshal([]byte(f.read("terraform/terraform.tfstate")), &file))
	current = map[string]string{}
	for _, r := range file.Resources {
		for _, i := range r.Instances {
			if i.Deposed != "" {
				deposed = append(deposed, i.Attributes.ID)
			} else {
				current[i.Attributes.ID] = fmt.Sprintf("terraform_data.%s[%s]", r.Name, i.Key)
			}
		}
	}
	return current, deposed
}

// sorted returns the ids of the machines in each change, and those of tf_gone.
func (f *changingFleet) sorted() map[string][]string {
	type facts struct{ ID, Change string }
	var listed struct {
		Meta struct{ Hostvars map[string]struct{ TF facts } } `json:"_meta"`
		All  struct {
			Vars struct {
				Gone []facts `json:"tf_gone"`
			}
		}
	}
	result := f.try("tf-inventory", "--list", "--changes", "plan.json")
	equal(f.sandbox, "the exit code after "+result.Stderr, result.Exit, 0)
	f.must(json.Unmarshal([]byte(result.Stdout), &listed))
	ids := map[string][]string{}
	for _, host := range listed.Meta.Hostvars {
		ids[host.TF.Change] = append(ids[host.TF.Change], host.TF.ID)
	}
	ids["gone"] = lo.Map(listed.All.Vars.Gone, func(m facts, _ int) string { return m.ID })
	return ids
}

func (f *changingFleet) same(what string, got, want []string) {
	f.Helper()
	equal(f.sandbox, what, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

// apply fails halfway now and then. A plan that moves or forgets is spared, since its blocks are written only once.
func (f *changingFleet) apply() (hasFailed bool) {
	if f.refactoring == "" && f.random.IntN(3) == 0 {
		action := []string{"create", "destroy"}[f.random.IntN(2)]
		obstacle := fmt.Sprint("terraform/fail-", action, "-", f.random.IntN(4))
		f.write(obstacle, "")
		defer f.remove(obstacle)
	}
	return f.in("terraform").try("terraform", "apply", "plan.out").Exit != 0
}

func TestRandomChangesLeaveAndComeAsPlanned(t *testing.T) {
	f := &changingFleet{sandbox: newSandbox(t), random: rand.New(rand.NewPCG(*changeSeed, 0))}
	f.installTerraform()
	f.install("test")
	f.writeConfig("project_path: terraform\nresource_types: {terraform_data: {}}\n")
	for i := range 3 {
		f.pools = append(f.pools, &pool{f.newName(), map[string]poolMachine{"0": {}, "1": {}}, i == 1, i == 2})
	}
	before, deposedBefore := map[string]string{}, []string{}
	for round := range *changeRounds {
		flags := f.change(round, before)
		f.writeCode()
		f.terraform(append([]string{"plan", "-out=plan.out"}, flags...)...)
		f.write("plan.json", f.terraform("show", "-json", "plan.out"))
		early := f.sorted()
		hasFailed := f.apply()
		late := f.sorted()
		after, deposed := f.objects()
		t.Log(round, flags, strings.Fields(f.refactoring), "failed:", hasFailed, "leaving:", len(early["leaving"]),
			"new:", len(late["new"]), "deposed:", len(deposed))

		destroyed, created := lo.Difference(slices.Concat(lo.Keys(before), deposedBefore), lo.Keys(after))
		destroyed = slices.DeleteFunc(lo.Without(destroyed, deposed...), func(id string) bool {
			return f.forgotten != "" && strings.HasPrefix(before[id], f.forgotten)
		})
		f.same("new or gone before the apply", slices.Concat(early["new"], early["gone"]), nil)
		f.same("new after the apply", late["new"], created)
		f.same("gone after the apply", late["gone"], destroyed)
		left := lo.Without(slices.Concat(late["gone"], late["leaving"], deposed), deposedBefore...)
		f.same("leaving before the apply", early["leaving"], left)
		if !hasFailed {
			f.same("leaving after the apply", late["leaving"], nil)
		}
		before, deposedBefore = after, deposed
	}
}
