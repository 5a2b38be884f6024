package static

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
)

// SplitLogins respells each host that is written as ssh takes it, such as ubuntu@203.0.113.5, with ansible_user.
// ssh prefers a user that Ansible knows to the one before the @, so a host for which hasUser holds keeps its user.
// It returns the former name of each host that has a new one.
func (inv *Inventory) SplitLogins(hasUser func(*Host) bool) (formerNames map[*Host]string) {
	formerNames = map[*Host]string{}
	for _, h := range inv.hosts {
		target := cmp.Or(h.Address, h.Name)
		at := strings.LastIndexByte(target, '@')
		if at < 0 || ansible.IsTemplate(target) {
			continue
		}
		set := func(name, text string) {
			h.Vars = ansible.Set(h.Vars, ansible.Variable{Name: name, JSON: rawjson.Quote(text), Trusted: true})
		}
		if !hasUser(h) {
			set("ansible_user", target[:at])
		}
		name := h.Name
		if name == target {
			name = target[at+1:]
		}
		if name != h.Name && inv.HasHost(name) {
			name = ansible.CleanHostName(h.Name) // Two logins to one address stay two hosts.
		}
		if h.Address != "" || name != target[at+1:] {
			h.Address = target[at+1:]
			variable, _ := ansible.Host.VariableIn(inv.EffectiveVars(h))
			set(cmp.Or(variable.Name, "ansible_host"), h.Address)
		}
		if name != h.Name {
			formerNames[h], h.Name = h.Name, name
			inv.hostByName[name] = h
		}
	}
	for _, g := range inv.groups {
		g.Hosts = slices.Clone(g.Hosts)
		for i, name := range g.Hosts {
			g.Hosts[i] = inv.Host(name).Name
		}
	}
	for _, name := range formerNames {
		delete(inv.hostByName, name)
	}
	return formerNames
}
