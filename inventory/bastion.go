package inventory

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/suggest"
	"tf-inventory/state"
)

// bastions are the hosts that `bastion` names. They choose one of themselves for each other host.
type bastions struct {
	*Builder
	inv    *Inventory
	roster *roster
	// bySource has the bastions that are machines, and members has every bastion.
	bySource map[*source][]*Host
	members  map[*Host]bool
	// behind has the hosts that go through a bastion. It is nil if all others do.
	behind map[*Host]bool
	// isGroup is set when `bastion` names a group, so that several bastions in one source are meant.
	isGroup bool
	// outside is the jump to a bastion that no state has, or nil.
	outside *Jump

	// choices has the answer for each module, and jumps the jump to each bastion.
	choices          map[moduleKey]jumpChoice
	jumps            map[*Host]*Jump
	warnings, advice []Finding
}

type moduleKey struct {
	source *source
	module string
}

type jumpChoice struct {
	jump *Jump
	err  error
}

// unreachableError says why the hosts behind a bastion have no route.
type unreachableError struct{ code, message string }

func (e *unreachableError) Error() string { return e.message }

func (e *unreachableError) finding(config *Bastion) Finding {
	return problem(e.code, config.Host, "bastion: "+e.message).at(config.Origin)
}

// findBastions takes the name for a host's, a group's, or the address of a bastion outside the inventory.
func (b *Builder) findBastions(inv *Inventory, r *roster) (*bastions, error) {
	name := b.config.Bastion.Host
	found := &bastions{
		Builder: b, inv: inv, roster: r, bySource: map[*source][]*Host{}, members: map[*Host]bool{},
		choices: map[moduleKey]jumpChoice{}, jumps: map[*Host]*Jump{},
	}
	named := inv.Host(name)
	hosts := hostsThatWanted(inv, name)
	if g := inv.Group(b.groupName(name)); g != nil && named == nil {
		found.isGroup = true
		hosts = g.AllHosts()
	}
	if len(hosts) == 0 {
		hosts = b.excludedMachinesCalled(name, r)
	}
	for _, h := range hosts {
		found.members[h] = true
		if h.machine != nil {
			found.bySource[h.machine.source] = append(found.bySource[h.machine.source], h)
		}
	}
	err := found.findHostsBehind()
	switch {
	case err != nil, len(found.bySource) > 0:
	case len(hosts) > 0:
		found.outside, err = b.newJump(inv, hosts[0], cmp.Or(hosts[0].Address(), hosts[0].Name))
	case isAddress(name):
		found.outside, err = b.newJump(inv, &Host{}, name)
	default:
		known := slices.Concat(groupNames(inv.Groups), hostNames(inv.Hosts))
		err = fmt.Errorf("there is no host or group %q%s\nthe table that tf-inventory prints without `bastion` "+
			"shows the names", name, suggest.Hint(name, known))
	}
	return found, err
}

// hostsThatWanted returns the host of a name and those that lost it to a clash, as the bastions of two sources do.
func hostsThatWanted(inv *Inventory, name string) []*Host {
	var hosts []*Host
	for _, h := range inv.Hosts {
		if h.Name == name || h.machine != nil && h.machine.wish.Name == name {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// excludedMachinesCalled lets a machine be the bastion although no playbook runs on it.
func (b *Builder) excludedMachinesCalled(name string, r *roster) []*Host {
	var hosts []*Host
	for _, m := range r.all {
		if !m.isExcluded || !slices.Contains([]string{m.wish.Name, m.Name, m.hclName()}, name) {
			continue
		}
		if h, err := b.newHost(m); err == nil {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// isAddress reports whether a name is an IP address, or a host name with a dot.
func isAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return hostaddr.Valid(name) && (err == nil || strings.Contains(name, "."))
}

func (b *Builder) compileBastion() error {
	if b.config.Bastion == nil || b.config.Bastion.For == "" {
		return nil
	}
	var err error
	b.behindBastion, err = pattern.Parse(b.config.Bastion.For)
	if err != nil {
		return located(b.config.Bastion.Origin, fmt.Errorf("bastion.for: %w", err))
	}
	return nil
}

func (b *bastions) findHostsBehind() error {
	if b.behindBastion == nil {
		return nil
	}
	s := newSelector(b.inv.Hosts, groupNames(b.inv.Groups), b.inv.Group)
	hosts, unmatched, err := s.choose(b.behindBastion)
	b.behind = map[*Host]bool{}
	for _, h := range hosts {
		b.behind[h] = true
	}
	for _, term := range unmatched {
		b.warnings = append(b.warnings, problem("unknown_name", term, "bastion.for: "+s.nothingNamed(term),
			"--graph shows the names").at(b.config.Bastion.Origin))
	}
	return err
}

// isBehind reports whether a host goes through a bastion. One that is no machine does so only if `for` selects it.
func (b *bastions) isBehind(h *Host) bool {
	if b.behind == nil {
		return h.machine != nil && !b.members[h]
	}
	return b.behind[h] && !b.members[h]
}

// jumpFor returns the jump of a host. All hosts of one module have the same.
func (b *bastions) jumpFor(h *Host) (*Jump, error) {
	if b.outside != nil {
		return b.outside, nil
	}
	from, module := b.roster.kept[0].source, state.Module(nil)
	if h.machine != nil {
		from, module = h.machine.source, h.machine.Resource.Module
	}
	key := moduleKey{from, module.String()}
	choice, isKnown := b.choices[key]
	if !isKnown {
		choice.jump, choice.err = b.chooseJump(from, module)
		b.choices[key] = choice
	}
	return choice.jump, choice.err
}

func (b *bastions) chooseJump(from *source, module state.Module) (*Jump, error) {
	if len(b.bySource[from]) == 0 {
		return b.borrowJump(from)
	}
	candidates := b.bySource[from]
	if !b.isGroup && len(candidates) > 1 {
		return nil, b.ambiguous(candidates)
	}
	candidates = nearest(candidates, module)
	best := slices.MaxFunc(candidates, func(x, y *Host) int { return cmp.Compare(b.fitness(x), b.fitness(y)) })
	if b.jumpAddress(best) == "" {
		return nil, &unreachableError{"bastion_unreachable", fmt.Sprintf("%s (%s) has no public address\n"+
			"start it or give it one and run terraform apply; from inside its network, use --connect private",
			best.Name, best.title())}
	}
	isElsewhere := func(h *Host) bool { return !slices.Equal(h.machine.Resource.Module, best.machine.Resource.Module) }
	if slices.ContainsFunc(candidates, isElsewhere) {
		where := cmp.Or(module.String(), "the root module")
		b.advice = append(b.advice, advice("bastion_guessed", where,
			fmt.Sprintf("%s has no bastion and several other modules have one; its hosts go through %s",
				where, best.Name),
			"that is right if they share its network; if not, name one host in `bastion`"))
	}
	return b.jumpTo(best)
}

func (b *bastions) ambiguous(namesakes []*Host) error {
	titles := make([]string, len(namesakes))
	for i, h := range namesakes {
		titles[i] = h.title()
	}
	return &unreachableError{"bastion_ambiguous", fmt.Sprintf("several machines are called %s: %s\n"+
		"rename or exclude the others, or name the right one as the table shows it (%s)",
		b.config.Bastion.Host, listSome(titles, 5), listHosts(namesakes))}
}

// nearest returns the bastions that are closest to a module, since those are the likeliest to share its network.
func nearest(candidates []*Host, module state.Module) []*Host {
	closeness := func(h *Host) int {
		own := h.machine.Resource.Module
		shared := 0
		for shared < min(len(own), len(module)) && own[shared] == module[shared] {
			shared++
		}
		// A bastion in the module itself, or in one around it, beats one in a module beside it.
		if shared == len(own) {
			return 2*shared + 1
		}
		return 2 * shared
	}
	best := 0
	for _, h := range candidates {
		best = max(best, closeness(h))
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(h *Host) bool { return closeness(h) < best })
}

// fitness prefers a running bastion to a stopped one, and that to one with no address.
func (b *bastions) fitness(h *Host) int {
	switch {
	case b.jumpAddress(h) == "":
		return 0
	case h.machine.Status == "stopped":
		return 1
	}
	return 2
}

// jumpAddress returns where the bastion is reached, or "".
func (b *bastions) jumpAddress(h *Host) string {
	m := h.machine
	own := h.Address()
	switch address := b.inv.settingsOf(h).get(ansible.Host); {
	case address.from.isFile && hostaddr.Valid(address.Text):
		return address.Text // The user has said where the bastion is.
	case b.config.Connect == "private" || b.config.Connect == "ipv6":
		return cmp.Or(own, m.PublicIP)
	case m.PublicIP != "":
		return m.PublicIP
	case !m.CanBePublic() || own != "" && own != m.PrivateIP:
		return own
	}
	return m.IPv6
}

func (b *bastions) jumpTo(bastion *Host) (*Jump, error) {
	if b.jumps[bastion] != nil {
		return b.jumps[bastion], nil
	}
	jump, err := b.newJump(b.inv, bastion, b.jumpAddress(bastion))
	b.jumps[bastion] = jump
	return jump, err
}

// borrowJump gives a source without a bastion the bastion of the first source that has one.
func (b *bastions) borrowJump(from *source) (*Jump, error) {
	// Behind another source's bastion, the private addresses of this one may belong to other machines.
	if m := b.excludedBastion(from); m != nil {
		return nil, fmt.Errorf("%s, the bastion of source %s, is no host: %s\n"+
			"include and exclude must keep it, or leave out the hosts behind it too", m.title(), from.Name, m.whyNot)
	}
	first := slices.IndexFunc(from.input.sources, func(s *source) bool { return len(b.bySource[s]) > 0 })
	jump, err := b.chooseJump(from.input.sources[first], nil)
	if err != nil {
		return nil, err
	}
	if len(b.bySource) > 1 {
		b.warnings = appendNew(b.warnings, advice("bastion_guessed", from.Name,
			fmt.Sprintf("source %s has no bastion and several others have one; its hosts go through %s",
				from.Name, jump.Host),
			"put the source whose bastion it shares first"))
	} else {
		b.advice = appendNew(b.advice, advice("bastion_guessed", from.Name, fmt.Sprintf(
			"source %s has no bastion; its hosts go through %s, which is right if they share its network",
			from.Name, jump.Host)))
	}
	return jump, nil
}

// excludedBastion returns a machine of the source that would be a bastion if include and exclude had kept it.
func (b *bastions) excludedBastion(from *source) *namedMachine {
	name := b.config.Bastion.Host
	for _, m := range b.roster.all {
		if m.source != from || !m.isExcluded {
			continue
		}
		if m.wish.Name == name {
			return m
		}
		// The rules have not run on an excluded machine, and only they can tell its groups.
		ruled, _, _ := b.evaluate(m, m.foundMachine)
		if ruled.isInGroup(b.groupName(name)) {
			return m
		}
	}
	return nil
}
