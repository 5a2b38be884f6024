package inventory

import (
	"errors"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/parallel"
)

// applyRules gives every host its variables and groups.
func (b *build) applyRules() error {
	given, outcomes := make([][]string, len(b.hosts)), make([][]groups.Outcome, len(b.hosts))
	err := parallel.Each(len(b.hosts), func(i int) (err error) {
		c := b.hosts[i]
		given[i] = make([]string, 0, len(c.Labels)+len(c.Tags)+3)
		b.eachGivenGroup(c, func(name, _, _ string) { given[i] = append(given[i], name) })
		outcomes[i], err = b.rules.Apply(groups.Host{Name: c.host.Name, Groups: given[i], Vars: c})
		for rule, outcome := range outcomes[i] {
			b.takeOutcome(c, rule, outcome)
		}
		c.host.Vars = append(c.host.Vars, Var{Name: tfVar, JSON: c.tf})
		return err
	})
	if err != nil {
		return err
	}
	b.inv.Hosts = make([]*Host, len(b.hosts))
	for i, c := range b.hosts {
		b.inv.Hosts[i], c.host.Groups = &c.host, make([]*Group, 0, len(given[i]))
		for _, name := range given[i] {
			b.join(&c.host, groups.Group{Name: name})
		}
		for _, outcome := range outcomes[i] {
			for _, g := range outcome.Groups {
				b.join(&c.host, g)
			}
		}
	}
	return nil
}

func (b *build) takeOutcome(c *candidate, rule int, outcome groups.Outcome) {
	info := &b.ruleList[rule]
	composed := info.Kind == groups.Compose && outcome.Err == nil && outcome.Value != ""
	refused := false
	if outcome.Err != nil {
		c.badAddress = c.badAddress || errors.Is(outcome.Err, errBadAddress)
		refused = errors.Is(outcome.Err, errBadAddress) || errors.Is(outcome.Err, errNoAddress)
	}
	b.ruleUse[rule].record(outcome.Err == nil || refused, composed || len(outcome.Groups) > 0)
	if composed {
		c.host.Vars = setVar(c.host.Vars, Var{Name: info.Name, JSON: outcome.Value})
		c.ownAddress = c.ownAddress || info.Name == hostVar
	}
}

// eachGivenGroup lists the groups that a host has before the rules: its default groups and the declared ones.
// kind and detail say why.
func (b *build) eachGivenGroup(c *candidate, visit func(name, kind, detail string)) {
	add := func(kind, prefix, value string) {
		if b.config.DefaultGroups == nil || slices.Contains(b.config.DefaultGroups, kind) {
			visit(b.groupName(prefix+"_"+value), kind, prefix)
		}
	}
	for _, label := range c.Labels {
		if label.Key != c.NameLabel() {
			add("labels", label.Key, label.Value)
		}
	}
	for _, tag := range c.Tags {
		add("tags", "tag", tag)
	}
	add("resource", "resource", c.Resource.Name)
	for _, call := range c.Resource.Module {
		add("module", "module", call.Name)
	}
	if c.Zone != "" {
		add("zone", "zone", c.Zone)
	}
	if c.Status != "" {
		add("status", "status", c.Status)
	}
	if b.bySource {
		add("source", "source", b.sources[c.source].Name)
	}
	for _, d := range c.declared {
		for _, name := range d.groups {
			visit(b.groupName(name), "declared", d.cause)
		}
	}
}

func (b *build) groupName(name string) string {
	return groups.CleanName(name, b.config.Rules.KeepDashes)
}
