package adopt

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
)

// fleet is the state's machines, paired with the hosts of the old inventory.
type fleet struct {
	*pairing
	// inv is what the state gives with no rules.
	inv *inventory.Inventory
	// kept are the machines that the old inventory has, in Terraform's order. others are its hosts that are no machine.
	kept   []*infer.Machine
	others []*static.Host
	values *infer.StateValues
	// moved maps each address that the old inventory has for a machine, but the state does not, to the present one.
	moved map[string]string
}

func (a *adoption) findFleet() error {
	config := inventory.Config{Rules: groups.Config{KeepDashes: a.draft.keepsDashes}}
	f, err := a.fleetOf(config)
	if err != nil {
		return err
	}
	if a.addOtherTypes(f, &config) {
		if f, err = a.fleetOf(config); err != nil {
			return err
		}
	}
	if len(f.kept) == 0 {
		return f.noMatch(a.old)
	}
	a.fleet = f
	for _, m := range f.kept {
		a.checkPair(f.hostOf[m], m)
	}
	a.reportOthers()
	return nil
}

func (a *adoption) fleetOf(config inventory.Config) (*fleet, error) {
	inv, err := a.build(config)
	if err != nil {
		return nil, err
	}
	f := &fleet{pairing: pairHosts(inv, a.old), inv: inv, moved: map[string]string{}}
	f.values = infer.NewStateValues(a.Sources, a.BySource, f.all)
	f.kept = slices.DeleteFunc(slices.Clone(f.all), func(m *infer.Machine) bool { return f.hostOf[m] == nil })
	f.others = slices.DeleteFunc(
		slices.Clone(a.old.Hosts()),
		func(h *static.Host) bool { return f.machineOf[h] != nil },
	)
	return f, nil
}

// addOtherTypes makes machines of the resources and outputs that have the address of a host, such as a managed
// database. Such a host then follows its resource, where a copy of the address would go stale.
func (a *adoption) addOtherTypes(f *fleet, config *inventory.Config) (isAdded bool) {
	isDone := map[string]bool{}
	for _, m := range f.all {
		isDone[m.Type] = true
	}
	for _, h := range f.others {
		address := addressOf(h)
		place, isFound := f.values.Best("ansible_host", address)
		if !isFound || len(f.byAddress[hostaddr.Fold(address)]) > 0 {
			continue
		}
		fact := "public_ip"
		if ip, _ := netip.ParseAddr(address); ip.IsPrivate() {
			fact = "private_ip"
		}
		path := infer.PathExpression(place.Path)
		switch {
		case place.Resource == nil && place.Suffix == "" && !isDone["output."+place.Output]:
			isDone["output."+place.Output] = true
			added := inventory.OutputHosts{Output: place.Output}
			if len(place.Path) == 0 && h.Name != address {
				added.Name = h.Name
			}
			config.OutputHosts = append(config.OutputHosts, added)
			a.inferred("output_hosts", "the output "+place.Output+" has the address of "+h.Name)
		case place.Resource != nil && !place.Resource.Data && path != "" && !isDone[place.Resource.Type]:
			isDone[place.Resource.Type] = true
			facts := []groups.Rule{{Name: fact, Expr: path + place.Suffix}}
			added := inventory.ResourceType{Type: place.Resource.Type, Facts: facts}
			config.ResourceTypes = append(config.ResourceTypes, added)
			a.inferred("resource_types", "a "+added.Type+" has the address of "+h.Name)
		}
	}
	a.draft.outputHosts = config.OutputHosts
	a.draft.resourceTypes = config.ResourceTypes
	return len(config.OutputHosts)+len(config.ResourceTypes) > 0
}

func (f *fleet) noMatch(old *Old) error {
	if len(old.Hosts()) == 0 {
		return fmt.Errorf("%s has no hosts\nname the inventory that the playbooks use, or leave out --from", old.Name)
	}
	var inState []string
	for _, m := range f.all {
		addresses := cmp.Or(strings.Join(hostaddr.FoldAll(m.PublicIP, m.PrivateIP, m.IPv6), " "), "no address")
		inState = append(inState, f.built[m].Name+" ("+addresses+")")
	}
	return fmt.Errorf("no host of %s is a machine of the state, so one of the two is probably stale\n"+
		"the inventory has: %s\nthe state has: %s\n"+
		"check the project and its workspace, or run terraform apply to write the inventory again",
		old.Name, finding.FirstFew(describeHosts(f.others), 6), cmp.Or(finding.FirstFew(inState, 6), "no machines"))
}

func describeHosts(hosts []*static.Host) []string {
	described := make([]string, len(hosts))
	for i, h := range hosts {
		described[i] = h.Name
		if h.Address != "" && h.Address != h.Name {
			described[i] += " (" + h.Address + ")"
		}
	}
	return described
}

// checkPair looks for signs that the old inventory is out of date.
func (a *adoption) checkPair(h *static.Host, m *infer.Machine) {
	f := a.fleet
	address := addressOf(h)
	if namesakes := f.byName[strings.ToLower(h.Name)]; len(namesakes) == 1 && namesakes[0] != m &&
		namesakes[0].Name == h.Name {
		// Within one resource, names that count from 1 for machines that count from 0 look the same.
		say := a.warnOfGuess
		if namesakes[0].Resource != m.Resource {
			say = a.warnOfLoss
		}
		say(fmt.Sprintf("%s has the address of %s, but the machine called %s is %s", h.Name, m.Address, h.Name,
			namesakes[0].Address), "it is paired by its address; if "+a.old.Name+" is stale, write it again first")
	}
	ip, err := netip.ParseAddr(address)
	present := cmp.Or(m.PublicIP, m.PrivateIP, m.IPv6)
	if ip.IsPrivate() {
		present = cmp.Or(m.PrivateIP, present)
	}
	isKnown := slices.Contains(f.addressesOf(m), hostaddr.Fold(address)) || f.values.ChangesIn(address)
	// With a port of its own, the address may be that of a router that forwards to the machine.
	_, hasPort := portOf(h)
	if err == nil && !isKnown && !hasPort && !ip.IsLoopback() && present != "" {
		f.moved[address] = present
		a.warnOfGuess(fmt.Sprintf("%s is at %s in %s, but its machine is at %s", h.Name, address, a.old.Name, present),
			"the config follows the state")
	}
}

// strangers are the hosts at an IP address that the state does not have.
func (f *fleet) strangers() []*static.Host {
	return slices.DeleteFunc(slices.Clone(f.others), func(h *static.Host) bool {
		ip, err := netip.ParseAddr(addressOf(h))
		return err != nil || ip.IsLoopback() || f.values.ChangesIn(addressOf(h))
	})
}

func (a *adoption) reportOthers() {
	f := a.fleet
	if len(f.others) == 0 {
		return
	}
	a.inferred("hosts", "no machine of the state, and kept: "+finding.FirstFew(describeHosts(f.others), 6))
	var seconds []string
	for _, h := range f.others {
		if len(f.byAddress[hostaddr.Fold(addressOf(h))]) > 0 {
			seconds = append(seconds, h.Name)
		}
	}
	if len(seconds) > 0 {
		a.result.Limits = append(a.result.Limits, "these are second hosts of a machine, so they keep their names, "+
			"and must be added and removed with it: "+finding.FirstFew(seconds, 6))
	}
	if strangers := f.strangers(); len(strangers) > 0 && len(f.kept) < len(f.all) {
		a.warnOfGuess(
			"the state has machines that "+a.old.Name+" lacks, and no machine for "+
				finding.FirstFew(describeHosts(strangers), 6),
			"if these are old addresses of those machines, playbooks would reach strangers: write the file again",
		)
	}
}
