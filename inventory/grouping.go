package inventory

import (
	"fmt"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/declared"
)

// makeGroups puts the hosts into their groups, and refuses a result that Ansible would misread.
func makeGroups(inv *Inventory, definitions []groupDefinition) error {
	t := newTree()
	t.all.Vars = []ansible.Variable{{Name: OutputsVar, JSON: outputsJSON(inv)}}
	t.addHosts(inv.Hosts)
	if inv.hasChanges {
		t.all.Vars = append(t.all.Vars, ansible.Variable{Name: GoneVar, JSON: goneJSON(inv)})
		reportDoubts(inv)
		if err := addChangeGroups(t); err != nil {
			return err
		}
	}
	if err := addDeclaredGroups(t, inv); err != nil {
		return err
	}
	t.all.Vars = ansible.Merge(t.all.Vars, inv.StateVars, inv.Config.Vars)
	unknownChildren := addDefinedGroups(t, inv.Config, definitions)
	var err error
	if inv.Groups, err = t.finish(); err != nil {
		return err
	}
	inv.Vars, inv.indexedVars = t.all.Vars, ansible.Vars{Variables: t.all.Vars}.Indexed()

	addHostsWithoutMachine(inv)
	unknownTerms, err := selectByPatterns(inv, definitions)
	if err != nil {
		return err
	}
	inv.Findings.Add(checkUnknownNames(inv, slices.Concat(unknownChildren, unknownTerms))...)
	return checkNameClashes(inv)
}

// addDeclaredGroups adds the children and variables that ansible_group resources and their like give.
func addDeclaredGroups(t *tree, inv *Inventory) error {
	vars := map[*Group][]declared.Var{}
	for _, d := range inv.DeclaredGroups {
		if d.Name == rawjson.Unknown {
			continue
		}
		g := t.group(inv.Config.GroupName(d.Name))
		for _, child := range d.Children {
			if child == "all" {
				return t.cycleError([]string{"all", d.Name, "all"})
			}
			if child != rawjson.Unknown {
				t.link(g, t.group(inv.Config.GroupName(child)), unlisted)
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
			if CheckAddressVar(v.Name, v.JSON) == nil {
				origin := "the declared group " + g.Name
				g.Vars = append(g.Vars, ansible.Variable{Name: v.Name, JSON: v.JSON, Origin: origin})
			}
		}
		g.Vars = ansible.Merge(g.Vars)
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
				h.Name, h.Title(), g.Name, ListHosts(members))
		}
	}
	return nil
}
