package static

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/finding"
)

// A builder collects what the readers of both formats find. Its lists may have repeats until finish.
type builder struct {
	*Inventory
	// file is the one that is being read.
	file File
	// These are counted against the limits.
	rangeHosts, entries, hostVariables int
}

func newBuilder() *builder {
	inventory := &Inventory{hostByName: map[string]*Host{}, groupByName: map[string]*Group{}}
	b := &builder{Inventory: inventory}
	addChild(b.addGroup("all", 0), b.addGroup("ungrouped", 0))
	return b
}

func (b *builder) warn(line int, message string) {
	b.Findings.Add(finding.New(finding.OddLine, b.file.Name, fmt.Sprintf("line %d: %s", line, message)))
}

func (b *builder) count(entries int) error {
	b.entries += entries
	if b.entries > MaxEntries {
		return fmt.Errorf("the groups have more than the limit of %d members in all", MaxEntries)
	}
	return nil
}

// addGroup returns the group of that name, which it creates if need be.
func (b *builder) addGroup(name string, line int) *Group {
	group := b.Group(name)
	if group == nil {
		group = &Group{Name: name, priority: 1}
		b.groupByName[name] = group
		b.groups = append(b.groups, group)
	}
	if group.Line == 0 {
		group.Line = line
	}
	return group
}

func addChild(parent, child *Group) {
	parent.Children = append(parent.Children, child.Name)
	child.parents = append(child.parents, parent.Name)
}

// addHosts adds the hosts that a text such as `web[1:3]:2222` stands for.
func (b *builder) addHosts(group *Group, text string, line int, vars []ansible.Variable) error {
	ranged, port, _ := pattern.SplitAddress(text)
	names, err := expandRanges(ranged, MaxRangeHosts)
	if err != nil {
		return err
	}
	if len(names) > 1 {
		b.rangeHosts += lo.CountBy(names, func(name string) bool { return !b.HasHost(name) })
	}
	if b.rangeHosts > MaxRangeHosts {
		return errTooManyInRanges
	}
	b.hostVariables += len(names) * len(vars)
	if b.hostVariables > MaxHostVariables {
		return fmt.Errorf("the hosts have more than the limit of %d variables in all", MaxHostVariables)
	}
	if err := b.count(len(names)); err != nil {
		return err
	}
	for _, name := range names {
		if name == "" || strings.ContainsRune(name, 0) {
			return errors.New("expected a host's name")
		}
		host := b.addHost(name, port, line)
		group.Hosts = append(group.Hosts, name)
		// Ansible looks for a group of that name first when it sets a variable.
		if namesake := b.Group(name); namesake != nil {
			namesake.Vars = append(namesake.Vars, vars...)
		} else {
			host.Vars = append(host.Vars, vars...)
		}
	}
	return nil
}

// addHost returns the host of that name. As in Ansible, a port counts only where a host is first named.
func (b *builder) addHost(name, port string, line int) *Host {
	if b.HasHost(name) {
		return b.Host(name)
	}
	host := &Host{Name: name, Line: line}
	port = strings.TrimLeft(port, "0")
	if port != "" {
		host.Vars = append(host.Vars, b.variable("ansible_port", port, line))
	}
	b.hostByName[name] = host
	b.hosts = append(b.hosts, host)
	return host
}

func (b *builder) variable(name, json string, line int) ansible.Variable {
	origin := ansible.Origin{File: b.file.Name, Line: line}
	return b.changed(ansible.Variable{Name: name, JSON: json, Trusted: true, Origin: origin.String()})
}

func (b *builder) changed(v ansible.Variable) ansible.Variable {
	if b.file.ChangeValue != nil {
		v.JSON = b.file.ChangeValue(v.JSON)
	}
	return v
}

// finish works out what only the whole file can tell.
func (b *builder) finish() (*Inventory, error) {
	if len(b.hosts) == 0 && len(b.Findings) > 0 {
		return nil, errors.New(b.Findings[0].Message + "\nthe file has no hosts; is it an INI or YAML inventory?")
	}
	if !slices.ContainsFunc(b.groups, func(g *Group) bool { return g.Line > 0 }) && len(b.hosts) == 0 {
		return nil, errors.New("the file has no hosts and no groups\n" +
			"name a state, a plan from `show -json`, or an INI or YAML inventory")
	}
	all := b.Group("all")
	for _, group := range b.groups {
		if group != all && len(group.parents) == 0 {
			addChild(all, group)
		}
	}
	for _, group := range b.groups {
		if err := group.tidy(); err != nil {
			return nil, err
		}
	}
	if err := b.setDepths(); err != nil {
		return nil, err
	}
	if err := b.setGroupsOfHosts(); err != nil {
		return nil, err
	}
	b.setUngrouped()
	for _, host := range b.hosts {
		host.Vars = ansible.Merge(host.Vars)
	}
	b.setAddresses()
	return b.Inventory, nil
}

// tidy drops the repeats from a group's lists, and reads its priority.
func (g *Group) tidy() error {
	g.Hosts = lo.Uniq(g.Hosts)
	g.Children = lo.Uniq(g.Children)
	g.parents = lo.Uniq(g.parents)
	g.Vars = ansible.Merge(g.Vars)
	var isNumber bool
	if g.priority, isNumber = ansible.PriorityIn(g.Vars); !isNumber {
		return fmt.Errorf("line %d: the %s of group %s must be a number", g.Line, ansible.PriorityVariable, g.Name)
	}
	return nil
}

// setDepths goes down from `all` and visits a group after all its parents. A group that is never visited is in a
// cycle, or below one.
func (b *builder) setDepths() error {
	visitedParents := map[*Group]int{}
	all := b.Group("all")
	if len(all.parents) > 0 {
		return fmt.Errorf("line %d: this group has `all` as a child, which no group may", b.Group(all.parents[0]).Line)
	}
	for queue := []*Group{all}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for _, name := range parent.Children {
			child := b.Group(name)
			child.depth = max(child.depth, parent.depth+1)
			visitedParents[child]++
			if visitedParents[child] == len(child.parents) {
				queue = append(queue, child)
			}
		}
	}
	for _, group := range b.groups {
		if visitedParents[group] < len(group.parents) {
			return fmt.Errorf("line %d: this group, or a group above it, is its own descendant", group.Line)
		}
	}
	return nil
}

func (b *builder) setGroupsOfHosts() error {
	direct := map[string][]string{}
	for _, group := range b.groups {
		for _, name := range group.Hosts {
			direct[name] = append(direct[name], group.Name)
		}
	}
	for _, host := range b.hosts {
		links := 0
		for _, group := range b.reach(direct[host.Name], func(g *Group) []string { return g.parents }) {
			if group.Name != "all" && group.Name != "ungrouped" {
				host.Groups = append(host.Groups, group.Name)
			}
			links += len(group.parents)
		}
		// The host's direct groups were counted when it was added.
		if err := b.count(links - len(direct[host.Name])); err != nil {
			return err
		}
		slices.Sort(host.Groups)
	}
	return nil
}

// setUngrouped leaves in `ungrouped` exactly the hosts that have no other group, with those that it listed first.
func (b *builder) setUngrouped() {
	ungrouped := b.Group("ungrouped")
	candidates := lo.Uniq(append(ungrouped.Hosts, b.HostNames()...))
	ungrouped.Hosts = slices.DeleteFunc(candidates, func(name string) bool { return len(b.Host(name).Groups) > 0 })
}
