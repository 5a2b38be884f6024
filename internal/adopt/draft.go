package adopt

import (
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// draft is a config on its way to being text.
type draft struct {
	project  Project
	replaces string

	connect       string
	hostKeys      string
	keepsDashes   bool
	defaultGroups []string
	resourceTypes []inventory.ResourceType
	droppedTypes  []string
	outputHosts   []inventory.OutputHosts

	include, exclude, hostnames []string
	bastion                     connect.Bastion
	// behindBastion are the patterns under `for`.
	behindBastion []string
	compose       []rule
	// all has the variables of every host.
	all         values
	groups      []*groupEntry
	hosts       []*hostEntry
	groupByName map[string]*groupEntry
	hostByName  map[string]*hostEntry
}

type rule struct{ name, expr string }

// values are the variables of a group or a host: those that are written out, and those that the state gives.
type values struct {
	vars      []ansible.Variable
	stateVars []rule
}

type groupEntry struct {
	name, when, sortBy string
	hosts, children    []string
	values
	// isDefault is set if a default group has the name and the hosts already.
	isDefault bool
}

type hostEntry struct {
	name string
	values
}

func newDraft(p Project, replaces string) *draft {
	return &draft{
		project: p, replaces: replaces, connect: p.Connect,
		groupByName: map[string]*groupEntry{}, hostByName: map[string]*hostEntry{},
	}
}

func (d *draft) group(name string) *groupEntry {
	if d.groupByName[name] == nil {
		d.groupByName[name] = &groupEntry{name: name}
		d.groups = append(d.groups, d.groupByName[name])
	}
	return d.groupByName[name]
}

func (d *draft) valuesOfGroup(name string) *values {
	if name == "all" {
		return &d.all
	}
	return &d.group(name).values
}

func (d *draft) valuesOfHost(name string) *values {
	if d.hostByName[name] == nil {
		d.hostByName[name] = &hostEntry{name: name}
		d.hosts = append(d.hosts, d.hostByName[name])
	}
	return &d.hostByName[name].values
}

func (d *draft) String() string {
	old := terminal.Safe(d.replaces)
	return joinSections(
		header(d.project, " It replaces "+old+".", d.connect),
		d.typeSection(),
		section("These outputs have the addresses of hosts.", "output_hosts", d.outputNodes()),
		section("Only these machines were in "+old+".", "include", itemNodes(d.include)),
		section("Machines that "+old+" left out.", "exclude", itemNodes(d.exclude)),
		section("A host takes the first of these that gives a name.", "hostnames", itemNodes(d.hostnames)),
		d.groupSettings(),
		section("A group has the machines that meet `when`, after those that `hosts` selects.",
			"groups", d.groupNodes()),
		section("ssh reaches the other hosts through this one, wherever it is now.", "bastion", d.bastionNodes()),
		section("Variables for every host.", "vars", varNodes(d.all.vars)),
		section("Variables for every host, read from the state.", "state_vars", ruleNodes(d.all.stateVars)),
		section("Variables of each machine. These are expressions, so text is in quotes.",
			"compose", ruleNodes(d.compose)),
		section("Values that follow no rule, and hosts that are no machine.", "hosts", d.hostNodes()),
		d.hostKeysSection(),
	)
}

func (d *draft) hostKeysSection() string {
	if d.hostKeys == "" {
		return comment(aboutHostKeys) + "# host_keys: pin\n"
	}
	return comment(aboutHostKeys) + "host_keys: " + d.hostKeys + "\n"
}

const aboutHostKeys = "Tie each host key to its machine: a recreated one is accepted, and a stranger at its address " +
	"is not."

func header(p Project, about, connect string) string {
	text := "#!/usr/bin/env tf-inventory\n" + comment("Ansible runs this file as an inventory."+about) +
		"# To see what it gives: tf-inventory --explain\n---\nplugin: tf-inventory\n"
	text += joinLines(textNode(p.SourceKey+":", p.Location).lines(""))
	if p.Workspace != "" {
		text += "workspace: " + yamldoc.WriteString(p.Workspace) + "\n"
	}
	if p.PlaybookDir != "" {
		text += joinLines(textNode("playbook_dir:", p.PlaybookDir).lines(""))
	}
	if connect != "" && connect != "auto" {
		text += "connect: " + connect + "\n"
	}
	return text
}

func itemNodes(exprs []string) []node {
	return lo.Map(exprs, func(expr string, _ int) node { return textNode("-", expr) })
}

func ruleNodes(rules []rule) []node {
	return lo.Map(rules, func(r rule, _ int) node { return textNode(keyOf(r.name), r.expr) })
}

// settingNodes leaves out the settings that are empty.
func settingNodes(settings ...rule) []node {
	return ruleNodes(lo.Filter(settings, func(r rule, _ int) bool { return r.expr != "" }))
}

func varNodes(vars []ansible.Variable) []node {
	return lo.Map(vars, func(v ansible.Variable, _ int) node { return jsonNode(keyOf(v.Name), v.JSON) })
}

// nested returns a map under a key, unless it is empty.
func nested(key string, children []node) []node {
	if len(children) == 0 {
		return nil
	}
	return []node{{head: key + ":", children: children}}
}

// patternNodes returns no node for no patterns, and writes a single one without a list.
func patternNodes(key string, patterns []string) []node {
	if len(patterns) > 1 {
		return []node{listNode(key+":", patterns)}
	}
	return settingNodes(rule{key, lo.FirstOrEmpty(patterns)})
}

func (d *draft) typeSection() string {
	var about []string
	if len(d.resourceTypes) > 0 {
		about = append(about, "A type with an address here has that of a host, so it counts as a machine.")
	}
	if len(d.droppedTypes) > 0 {
		about = append(about, aboutDroppedTypes)
	}
	return section(strings.Join(about, " "), "resource_types", append(d.typeNodes(), droppedNodes(d.droppedTypes)...))
}

func (d *draft) typeNodes() []node {
	return lo.Map(d.resourceTypes, func(t inventory.ResourceType, _ int) node {
		return node{head: keyOf(t.Type), children: settingNodes(rule{t.Facts[0].Name, t.Facts[0].Expr})}
	})
}

func (d *draft) outputNodes() []node {
	return lo.Map(d.outputHosts, func(o inventory.OutputHosts, _ int) node {
		return node{head: "-", children: settingNodes(rule{"output", o.Output}, rule{"name", o.Name})}
	})
}

func (d *draft) groupSettings() string {
	text := ""
	if d.keepsDashes {
		text += "# Some groups have dashes or dots in their names.\nsanitize_groups: false\n"
	}
	if d.defaultGroups != nil {
		text += "# Without this line, every label, resource and zone would make a group too.\n"
		text += joinLines(listNode("default_groups:", d.defaultGroups).lines(""))
	}
	return text
}

func (d *draft) groupNodes() []node {
	var nodes []node
	for _, g := range d.groups {
		body := append(settingNodes(rule{"when", g.when}), patternNodes("hosts", g.hosts)...)
		body = append(body, settingNodes(rule{"sort_by", g.sortBy})...)
		if len(g.children) > 0 {
			body = append(body, listNode("children:", g.children))
		}
		body = append(body, nested("vars", varNodes(g.vars))...)
		body = append(body, nested("state_vars", ruleNodes(g.stateVars))...)
		switch {
		case len(body) > 0 && g.name == "all":
			nodes = append(nodes, node{head: "all:  # This only sets the order of the hosts.", children: body})
		case len(body) > 0:
			nodes = append(nodes, node{head: keyOf(g.name), children: body})
		case !g.isDefault && g.name != "all":
			nodes = append(nodes, node{head: keyOf(g.name), value: "{}"})
		}
	}
	return nodes
}

func (d *draft) hostNodes() []node {
	return lo.Map(d.hosts, func(h *hostEntry, _ int) node {
		body := append(varNodes(h.vars), nested("state_vars", ruleNodes(h.stateVars))...)
		return node{head: keyOf(h.name), children: body}
	})
}

func (d *draft) bastionNodes() []node {
	b := d.bastion
	port := ""
	if b.Port != 0 {
		port = strconv.Itoa(b.Port)
	}
	settings := settingNodes(
		rule{"host", b.Host}, rule{"user", b.User}, rule{"port", port}, rule{"key_file", b.KeyFile},
		rule{"ssh_args", b.SSHArgs},
	)
	return append(settings, patternNodes("for", d.behindBastion)...)
}
