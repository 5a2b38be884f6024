package connect

import (
	"cmp"
	"fmt"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

type moduleKey struct {
	source *inventory.Source
	module string
}

// jumpFor returns the jump of a host, or nil if its bastion cannot be used. All hosts of one module have the same.
func (b *bastions) jumpFor(h *inventory.Host) (*Jump, error) {
	if b.outside != nil {
		return b.outside, nil
	}
	var from *inventory.Source
	var module state.Module
	if h.Machine != nil {
		from, module = h.Machine.Source, h.Machine.Resource.Module
	} else {
		from = b.firstSource()
	}
	if !b.isGroup || len(b.bySource[from]) == 0 {
		module = nil // There is no choice to make, so one answer serves the whole source.
	}
	key := moduleKey{from, module.String()}
	jump, isKnown := b.choices[key]
	if isKnown {
		return jump, nil
	}
	jump, err := b.chooseJump(from, module)
	b.choices[key] = jump
	return jump, err
}

func (b *bastions) chooseJump(from *inventory.Source, module state.Module) (*Jump, error) {
	if len(b.bySource[from]) == 0 {
		return b.borrowJump(from)
	}
	if !b.isGroup && len(b.bySource[from]) > 1 {
		b.refuseNamesakes(b.bySource[from])
		return nil, nil
	}
	nearest := b.nearest(from, module)
	best := nearest.best
	if b.jumpAddress(best) == "" {
		b.refuse(finding.BastionUnreachable, fmt.Sprintf("%s (%s) has no public address", best.Name, best.Title()),
			"start it or give it one and run terraform apply; from inside its network, use --connect private")
		return nil, nil
	}
	if nearest.inSeveralModules {
		where := cmp.Or(module.String(), "the root module")
		b.all.Findings.Add(finding.New(finding.BastionGuessed, where,
			fmt.Sprintf("%s has no bastion and several other modules have one; its hosts go through %s",
				where, best.Name),
			"that is right if they share its network; if not, name one host in `bastion`"))
	}
	return b.jumpTo(best)
}

// refuse says why the hosts behind a bastion have no route.
func (b *bastions) refuse(code finding.Code, fault, remedy string) {
	if !b.isSaid[fault] {
		b.all.Findings.Add(finding.New(code, b.config.Host, "bastion: "+fault, remedy).At(b.config.Origin))
	}
	b.isSaid[fault] = true
}

func (b *bastions) refuseNamesakes(namesakes []*inventory.Host) {
	titles := make([]string, len(namesakes))
	for i, h := range namesakes {
		titles[i] = h.Title()
	}
	b.refuse(finding.BastionAmbiguous,
		fmt.Sprintf("several machines are called %s: %s", b.config.Host, finding.FirstFew(titles, 5)),
		"rename or exclude the others, or name the right one as the table shows it ("+
			inventory.ListHosts(namesakes)+")")
}

// fitness prefers a running bastion to a stopped one, and that to one with no address.
func (b *bastions) fitness(h *inventory.Host) int {
	switch {
	case b.jumpAddress(h) == "":
		return 0
	case h.IsStopped():
		return 1
	}
	return 2
}

// jumpAddress returns where the bastion is reached, or "".
func (b *bastions) jumpAddress(h *inventory.Host) string {
	m := h.Machine
	own := h.Address()
	switch address := b.all.settingsOf(h).get(ansible.Host); {
	case address.IsInFile() && hostaddr.Valid(address.Text):
		return address.Text // The user has said where the bastion is.
	case b.inv.Config.Connect == "private" || b.inv.Config.Connect == "ipv6":
		return cmp.Or(own, m.PublicIP)
	case m.PublicIP != "":
		return m.PublicIP
	case !m.CanBePublic() || own != "" && own != m.PrivateIP:
		return own
	}
	return m.IPv6
}

func (b *bastions) jumpTo(bastion *inventory.Host) (*Jump, error) {
	if b.jumps[bastion] != nil {
		return b.jumps[bastion], nil
	}
	jump, err := b.all.newJump(bastion, b.jumpAddress(bastion))
	b.jumps[bastion] = jump
	return jump, err
}

// firstSource returns the first source that has a bastion.
func (b *bastions) firstSource() *inventory.Source {
	hasBastion := func(s *inventory.Source) bool { return len(b.bySource[s]) > 0 }
	return b.inv.Sources[slices.IndexFunc(b.inv.Sources, hasBastion)]
}

// borrowJump gives a source without a bastion the bastion of the first source that has one.
func (b *bastions) borrowJump(from *inventory.Source) (*Jump, error) {
	// Behind another source's bastion, the private addresses of this one may belong to other machines.
	if m := b.excludedBastion(from); m != nil {
		return nil, fmt.Errorf("%s, the bastion of source %s, is no host: %s\n"+
			"include and exclude must keep it, or leave out the hosts behind it too", m.Title(), from.Name, m.WhyNoHost)
	}
	jump, err := b.chooseJump(b.firstSource(), nil)
	if jump == nil {
		return nil, err
	}
	if len(b.bySource) > 1 {
		b.all.Findings.AddOnce(finding.New(finding.BastionUnclear, from.Name,
			fmt.Sprintf("source %s has no bastion and several others have one; its hosts go through %s",
				from.Name, jump.Host),
			"put the source whose bastion it shares first"))
	} else {
		b.all.Findings.AddOnce(finding.New(finding.BastionGuessed, from.Name, fmt.Sprintf(
			"source %s has no bastion; its hosts go through %s, which is right if they share its network",
			from.Name, jump.Host)))
	}
	return jump, nil
}

// excludedBastion returns a machine of the source that would be a bastion if include and exclude had kept it.
func (b *bastions) excludedBastion(from *inventory.Source) *inventory.Machine {
	for _, m := range b.inv.Machines {
		isNamed := m.WantedName == b.config.Host || m.IsInGroup(b.inv.Config.GroupName(b.config.Host))
		if m.Source == from && m.IsExcluded && isNamed {
			return m
		}
	}
	return nil
}
