package inventory

import (
	"cmp"
	"fmt"
	"slices"

	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Source is one state and where it was read.
type Source struct {
	// Name is tf.source, and must be unique. Workspace is tf.workspace; "" means unknown.
	Name, Workspace string
	// Location names the source in messages.
	Location string
	State    *state.State
}

// build is one run of a Builder.
type build struct {
	*Builder
	inv      *Inventory
	sources  []Source
	bySource bool
	// candidates are all the machines found; hosts are those of them that became hosts.
	candidates, hosts []*candidate
	declared          *declarations
	groups            map[string]*Group
	edges             map[[2]*Group]bool // from parent to child
	ruleUse           []usage
	hostnameUse       []usage
	filterUse         []usage
	// borrowedBastions is advice for Check, on the sources that go through the one bastion of another.
	borrowedBastions []Finding
}

// Build makes the inventory of some states. Equal input gives an equal result.
func (b *Builder) Build(sources ...Source) (*Inventory, error) {
	run := &build{
		Builder: b, inv: &Inventory{}, sources: sources, bySource: b.config.BySource || len(sources) > 1,
		groups: map[string]*Group{}, edges: map[[2]*Group]bool{},
		ruleUse: make([]usage, len(b.ruleList)), hostnameUse: make([]usage, len(b.hostnames)), filterUse: make([]usage, len(b.filters)),
	}
	run.inv.build = run
	for _, step := range []func() error{
		run.findMachines, run.addDeclaredHosts, run.applyRules, run.finishGroups, run.routeThroughBastion,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	run.inv.Warnings = append(run.warnings(), run.inv.Warnings...)
	run.inv.Unmet = run.unmet()
	return run.inv, nil
}

func (b *build) findMachines() error {
	for i := range b.sources {
		b.addCandidates(i, b.catalog.Find(b.sources[i].State, b.config.IncludeSensitive))
	}
	machine.SkipRepeats(b.machines())
	return b.admit(b.candidates)
}

func (b *build) machines() []*machine.Machine {
	machines := make([]*machine.Machine, len(b.candidates))
	for i, c := range b.candidates {
		machines[i] = c.Machine
	}
	return machines
}

func (b *build) addCandidates(source int, machines []machine.Machine) []*candidate {
	start := len(b.candidates)
	b.candidates = slices.Grow(b.candidates, len(machines))
	made := make([]candidate, len(machines))
	for i := range machines {
		made[i].Machine, made[i].source = &machines[i], source
		b.candidates = append(b.candidates, &made[i])
	}
	return b.candidates[start:]
}

// admit describes new candidates, keeps those that pass include and exclude, and names all hosts.
func (b *build) admit(added []*candidate) error {
	err := parallel.Each(len(added), func(i int) error {
		c := added[i]
		if b.config.RootModuleOnly && len(c.Resource.Module) > 0 {
			c.SkipReason = "in a child module, and search_child_modules is false"
		}
		b.describe(c)
		if c.SkipReason != "" {
			return nil
		}
		if err := b.filter(c); err != nil || c.SkipReason != "" {
			return err
		}
		return b.nextName(c)
	})
	if err != nil {
		return err
	}
	b.hosts = slices.DeleteFunc(slices.Clone(b.candidates), func(c *candidate) bool { return c.SkipReason != "" })
	return b.settleNames()
}

// addDeclaredHosts handles what names hosts outright: the Ansible providers' resources and output_hosts.
// They come after the machines have their names, because one that is named like a machine is that machine.
func (b *build) addDeclaredHosts() error {
	b.declared = b.readDeclarations()
	fromOutputs, err := b.readOutputHosts()
	if err != nil {
		return err
	}
	declared := slices.Concat(fromOutputs, b.declared.hosts) // an ansible_host may name a host from an output
	if len(declared) == 0 {
		return nil
	}
	start := len(b.candidates)
	machines := b.indexByName()
	for _, d := range declared {
		if !b.attach(d, machines) {
			c := b.addCandidates(d.source, []machine.Machine{d.machine})[0]
			c.declared, c.fixedName, d.target = []*declaredHost{d}, true, c
			// Not for other sources: two networks can each have a host of one name at one address.
			machines.add(c, []int{c.source}, d.address)
		}
	}
	if err := b.admit(b.candidates[start:]); err != nil {
		return err
	}
	b.sortHosts()
	return nil
}

// sortHosts restores Terraform's order, with the hosts from outputs last in their source.
func (b *build) sortHosts() {
	position := map[*state.Resource]int{}
	for _, source := range b.sources {
		for i := range source.State.Resources {
			position[&source.State.Resources[i]] = i - len(source.State.Resources)
		}
	}
	slices.SortStableFunc(b.hosts, func(x, y *candidate) int {
		return cmp.Or(cmp.Compare(x.source, y.source), cmp.Compare(position[x.Resource], position[y.Resource]))
	})
}

func (b *build) readOutputHosts() ([]*declaredHost, error) {
	var hosts []*declaredHost
	for i, wanted := range b.config.OutputHosts {
		var known []string
		found, allDestroyed := false, true
		for source, s := range b.sources {
			allDestroyed = allDestroyed && len(s.State.Resources)+len(s.State.Outputs) == 0
			for _, output := range s.State.Outputs {
				if known = append(known, output.Name); output.Name != wanted.Output {
					continue
				}
				found = true
				if keys := b.outputs[i].PassedOver(output); len(keys) > 0 {
					b.inv.Warnings = append(b.inv.Warnings, Finding{Code: "ambiguous_output", Subject: output.Name, Message: at(wanted.Origin, fmt.Errorf(
						"output_hosts: %s is read as one machine, so the addresses at %s are no hosts\n"+
							"if they are, make each value an object such as {ip = ...}; if not, name the address with public_ip or private_ip", output.Name, listSome(keys, 5))).Error()})
				}
				for _, m := range b.outputs[i].Read(output, b.config.IncludeSensitive) {
					d := &declaredHost{machine: m, source: source, groups: wanted.Groups, address: connectAddress(&m, "auto"), cause: "output_hosts"}
					if m.Address != "" {
						d.vars = []rankedVar{{Var: Var{Name: hostVar, JSON: rawjson.Quote(m.Address)}}}
					}
					hosts = append(hosts, d)
				}
			}
		}
		if !found && !allDestroyed {
			return nil, at(wanted.Origin, fmt.Errorf("output_hosts: the state has no output %q%s\n"+
				"only the root module's outputs are stored, and only after an apply", wanted.Output, suggest.Hint(wanted.Output, known)))
		}
	}
	return hosts, nil
}

// outputsVar returns tf_outputs.
func (b *build) outputsVar() Var {
	out := []byte{'{'}
	for _, source := range b.sources {
		if b.bySource {
			out = append(rawjson.AppendKey(out, source.Name), '{')
		}
		for _, output := range source.State.Outputs {
			if !output.Sensitive || b.config.IncludeSensitive {
				out = rawjson.AppendCompact(rawjson.AppendKey(out, output.Name), output.Value)
			}
		}
		if b.bySource {
			out = append(out, '}')
		}
	}
	return Var{Name: "tf_outputs", JSON: string(append(out, '}'))}
}
