package inventory

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
)

// Jump is how ssh reaches a bastion. A setting that is unset, or is a template that only Ansible can fill, is empty.
type Jump struct {
	// Host is the bastion's name in the inventory, or "" for one outside it.
	Host, Address       string
	User, Port, KeyFile string
	// Args are the bastion's own ssh arguments.
	Args []string
}

func (b *build) routeThroughBastion() error {
	if b.config.Bastion == nil || len(b.hosts) == 0 {
		return nil
	}
	bastions, isBastion := b.findBastions()
	routes, shared, err := b.planRoutes(bastions)
	if err != nil {
		return at(b.config.Bastion.Origin, fmt.Errorf("bastion: %w", err))
	}
	borrows := map[int]bool{}
	for _, c := range b.hosts {
		if isBastion[&c.host] || !b.inv.SSH(&c.host).Used {
			continue
		}
		r := cmp.Or(routes[c.source], shared)
		if routes[c.source] == nil && !borrows[c.source] {
			borrows[c.source] = true
			if err := b.borrowBastion(c.source, r, len(routes)); err != nil {
				return at(b.config.Bastion.Origin, fmt.Errorf("bastion: %w", err))
			}
		}
		if err := b.route(c, r); err != nil {
			return at(b.config.Bastion.Origin, fmt.Errorf("bastion: host %s: %w", c.host.Name, err))
		}
	}
	return nil
}

// borrowBastion lets a source use a bastion that is not its own, unless it has one that was filtered out:
// behind the other, its private addresses may be other machines.
func (b *build) borrowBastion(source int, r *route, choices int) error {
	name := b.sources[source].Name
	for _, c := range b.candidates {
		if c.source == source && c.filteredOut && b.wouldBeBastion(*c) {
			return fmt.Errorf("%s, the bastion of source %s, is no host: %s\ninclude and exclude must keep it, or leave out the hosts behind it too", c.title(), name, c.SkipReason)
		}
	}
	finding := Finding{Code: "bastion_guessed", Subject: name, Advice: true}
	if choices > 1 {
		finding.Message = fmt.Sprintf("source %s has no bastion and several others have one; its hosts go through %s\nput the source whose bastion it shares first", name, r.Host)
		b.inv.Warnings = append(b.inv.Warnings, finding)
	} else if choices == 1 {
		finding.Message = fmt.Sprintf("source %s has no bastion; its hosts go through %s, which is right if they share its network", name, r.Host)
		b.borrowedBastions = append(b.borrowedBastions, finding)
	}
	return nil
}

// wouldBeBastion names and groups a copy of a machine that was filtered out.
func (b *build) wouldBeBastion(c candidate) bool {
	name := b.config.Bastion.Host
	if b.nextName(&c) == nil && c.host.Name == name {
		return true
	}
	outcomes, explanation := b.rerun(&c)
	var memberships []string
	for _, given := range explanation.Groups {
		memberships = append(memberships, given.Subject)
	}
	for _, outcome := range outcomes {
		for _, g := range outcome.Groups {
			memberships = append(memberships, g.Name, g.Parent)
		}
	}
	return slices.Contains(memberships, b.groupName(name))
}

// findBastions takes the name for a group's or a host's. Where each source has a machine of that name,
// they all lost it, so the name that a host wanted counts too.
func (b *build) findBastions() ([]*candidate, map[*Host]bool) {
	name, isBastion := b.config.Bastion.Host, map[*Host]bool{}
	if g := b.groups[b.groupName(name)]; g != nil && b.inv.Host(name) == nil {
		for _, h := range g.AllHosts() {
			isBastion[h] = true
		}
	}
	var bastions []*candidate
	for _, c := range b.hosts {
		if isBastion[&c.host] || c.host.Name == name || c.wanted == name {
			isBastion[&c.host], bastions = true, append(bastions, c)
		}
	}
	return bastions, isBastion
}

// planRoutes returns the route of each source that has a bastion, and the route of the others.
func (b *build) planRoutes(bastions []*candidate) (routes map[int]*route, shared *route, err error) {
	if name := b.config.Bastion.Host; len(bastions) == 0 {
		if _, notIP := netip.ParseAddr(name); hostaddr.Valid(name) && (notIP == nil || strings.Contains(name, ".")) {
			shared, err = b.newRoute(&Host{}, name)
			return nil, shared, err
		}
		return nil, nil, fmt.Errorf("there is no host or group %q%s\nthe table that tf-inventory prints without `bastion` shows the names; include and exclude must keep it",
			name, suggest.Hint(name, b.inv.names()))
	}
	chosen := map[int]*candidate{}
	fitness := func(c *candidate) int {
		switch {
		case c == nil || b.jumpAddress(c) == "":
			return 0
		case c.Status == "stopped":
			return 1
		}
		return 2
	}
	for _, c := range bastions {
		if fitness(c) > fitness(chosen[c.source]) {
			chosen[c.source] = c
		}
	}
	routes = map[int]*route{}
	for _, c := range bastions {
		if chosen[c.source] == nil {
			return nil, nil, fmt.Errorf("%s (%s) has no public address\nstart it or give it one and run terraform apply; from inside its network, use --connect private",
				c.host.Name, c.title())
		}
		if chosen[c.source] == c {
			if routes[c.source], err = b.newRoute(&c.host, b.jumpAddress(c)); err != nil {
				return nil, nil, err
			}
			shared = cmp.Or(shared, routes[c.source])
		}
	}
	return routes, shared, nil
}

func (b *build) jumpAddress(c *candidate) string {
	switch own := c.host.Address(); {
	case b.config.Connect == "private" || b.config.Connect == "ipv6":
		return cmp.Or(own, c.PublicIP)
	case c.PublicIP != "":
		return c.PublicIP
	case !c.CanBePublic() || own != "" && own != c.PrivateIP:
		return own
	}
	return c.IPv6
}

// newRoute connects to the bastion as Ansible itself would, except where the config says otherwise.
func (b *build) newRoute(bastion *Host, address string) (*route, error) {
	setting := func(configured string, names ...string) Var {
		if configured != "" {
			return Var{JSON: rawjson.Quote(configured), Trusted: true}
		}
		v, _ := b.inv.Lookup(bastion, names...)
		return v
	}
	port := ""
	if b.config.Bastion.Port != 0 {
		port = strconv.Itoa(b.config.Bastion.Port)
	}
	return newRoute(bastion.Name, address, setting(b.config.Bastion.User, userVars...), setting(port, portVars...),
		setting(b.config.Bastion.KeyFile, keyVars...), setting("", commonArgsVar))
}

func (b *build) route(c *candidate, r *route) error {
	if isAuto := b.config.Connect == "" || b.config.Connect == "auto"; isAuto && !c.ownAddress && c.PrivateIP != "" {
		c.host.Vars = setVar(c.host.Vars, Var{Name: hostVar, JSON: rawjson.Quote(c.PrivateIP)})
	}
	own, _ := b.inv.Lookup(&c.host, commonArgsVar)
	args, err := r.commonArgs(own)
	c.host.Jump, c.host.Vars = &r.Jump, setVar(c.host.Vars, args)
	return err
}

func (inv *Inventory) names() []string {
	var names []string
	for _, g := range inv.Groups {
		names = append(names, g.Name)
	}
	for _, h := range inv.Hosts {
		names = append(names, h.Name)
	}
	return names
}
