package inventory

import (
	"fmt"
	"slices"

	"tf-inventory/inventory/internal/declared"
	"tf-inventory/state"
)

// grouping is what the config's definitions of groups and hosts did.
type grouping struct {
	// selected has the hosts that the pattern of each group selected.
	selected         map[*groupDefinition][]*Host
	warnings, advice []Finding
}

// assemble puts the hosts into their groups, and refuses a result that Ansible would misread.
func (b *Builder) assemble(in *input, machines []*Host, r *roster) (*Inventory, *grouping, error) {
	result := &grouping{selected: map[*groupDefinition][]*Host{}}
	others, warnings := b.hostsWithoutMachine(in, r)
	result.warnings = warnings

	t := newTree()
	t.all.Vars = []Var{{Name: outputsVar, JSON: in.outputs}}
	t.addHosts(machines)
	if err := b.addDeclaredGroups(t, r.declaredGroups); err != nil {
		return nil, nil, err
	}
	t.all.Vars = lastOfEach(slices.Concat(t.all.Vars, in.stateVars, b.config.Vars))
	unknownChildren := b.addDefinedGroups(t)
	groups, err := t.finish()
	if err != nil {
		return nil, nil, err
	}

	inv := &Inventory{Hosts: slices.Concat(machines, others), Groups: groups, Vars: t.all.Vars, files: b.config.Ansible}
	unknownTerms, err := b.selectByPatterns(inv, result.selected)
	if err != nil {
		return nil, nil, err
	}
	if !in.isEmpty() {
		b.reportUnknownNames(inv, slices.Concat(unknownChildren, unknownTerms), result)
	}
	return inv, result, checkNameClashes(inv)
}

// addDeclaredGroups adds the children and variables that ansible_group resources and their like give.
func (b *Builder) addDeclaredGroups(t *tree, declaredGroups []*declaredGroup) error {
	vars := map[*Group][]declared.Var{}
	for _, d := range declaredGroups {
		if d.Name == state.Unknown {
			continue
		}
		g := t.group(b.groupName(d.Name))
		for _, child := range d.Children {
			if child == "all" {
				return t.cycleError([]string{"all", d.Name, "all"})
			}
			if child != state.Unknown {
				t.link(g, t.group(b.groupName(child)), unlisted)
			}
		}
		if d.Name == "all" {
			g = t.all
		}
		if g != nil {
			vars[g] = append(vars[g], d.Vars...)
		}
	}
	for g, list := range vars {
		declared.SortByPriority(list)
		for _, v := range list {
			if checkAddressVar(v.Name, v.JSON) == nil {
				g.Vars = append(g.Vars, Var{Name: v.Name, JSON: v.JSON, Origin: "the declared group " + g.Name})
			}
		}
		g.Vars = lastOfEach(g.Vars)
	}
	return nil
}

// checkNameClashes exists because Ansible gives the variables of a host to the group of the same name,
// whose other members would then be sent to that host's address.
func checkNameClashes(inv *Inventory) error {
	if g := inv.Group("_meta"); g != nil {
		return fmt.Errorf("a group may not be named %s, which Ansible's JSON uses itself\n"+
			"give the rule that makes it a prefix", g.Name)
	}
	for _, h := range inv.Hosts {
		g := inv.Group(h.Name)
		if g == nil {
			continue
		}
		members := g.AllHosts()
		if len(members) != 1 || members[0] != h {
			return fmt.Errorf("host %s (%s) and group %s (%s) have one name, and Ansible would mix up their "+
				"variables\ngive the group another name or a prefix, or name the host differently with `hostnames`",
				h.Name, h.title(), g.Name, listHosts(members))
		}
	}
	return nil
}

// title says in a message where the host comes from.
func (h *Host) title() string {
	if h.machine == nil {
		return "the config's `hosts`"
	}
	return h.machine.title()
}
