package adopt

import (
	"fmt"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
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
	keepsDashes   bool
	defaultGroups []string
	resourceTypes []inventory.ResourceType
	outputHosts   []inventory.OutputHosts

	exclude, hostnames []string
	bastion            connect.Bastion
	// behindBastion is the pattern under `for`, or "".
	behindBastion      string
	stateVars, compose []rule
	vars               []ansible.Variable
	groups             []*groupEntry
	hosts              []*hostEntry
	groupByName        map[string]*groupEntry
	hostByName         map[string]*hostEntry
}

type rule struct{ name, expr string }

type groupEntry struct {
	name, when      string
	hosts, children []string
	vars            []ansible.Variable
	// isDefault is set if a default group has the name and the hosts already.
	isDefault bool
}

type hostEntry struct {
	name string
	vars []ansible.Variable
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

func (d *draft) addGroupVar(group string, v ansible.Variable) {
	if group == "all" {
		d.vars = append(d.vars, v)
	} else {
		d.group(group).vars = append(d.group(group).vars, v)
	}
}

func (d *draft) addHostVar(host string, v ansible.Variable) {
	if d.hostByName[host] == nil {
		d.hostByName[host] = &hostEntry{name: host}
		d.hosts = append(d.hosts, d.hostByName[host])
	}
	d.hostByName[host].vars = append(d.hostByName[host].vars, v)
}

func (d *draft) String() string {
	old := terminal.Safe(d.replaces)
	return joinSections(
		header(d.project, "It replaces "+old+". To see what it gives: tf-inventory --explain", d.connect),
		section("These have the address of a host, so they count as machines.", "resource_types", d.typeLines()),
		section("These outputs have the addresses of hosts.", "output_hosts", d.outputLines()),
		section("Machines that "+old+" left out.", "exclude", listLines(d.exclude)),
		section("A host takes the first of these that gives a name.", "hostnames", listLines(d.hostnames)),
		d.groupSettings(),
		section(
			"A group has the machines that meet `when`, after those that `hosts` selects.",
			"groups",
			d.groupLines(),
		),
		section("ssh reaches the other hosts through this one, wherever it is now.", "bastion", d.bastionLines()),
		section("Variables for every host.", "vars", varLines("", d.vars)),
		section("Variables for every host, read from the state.", "state_vars", ruleLines(d.stateVars)),
		section(
			"Variables of each machine. These are expressions, so text is in quotes.",
			"compose",
			ruleLines(d.compose),
		),
		section("Values that follow no rule, and hosts that are no machine.", "hosts", d.hostLines()),
		hostKeysComment+"# host_keys: pin\n",
	)
}

const hostKeysComment = "# Tie each host key to its machine: a recreated one is accepted, and a stranger at its " +
	"address is not.\n"

func header(p Project, comment, connect string) string {
	text := "#!/usr/bin/env tf-inventory\n# Ansible runs this file as an inventory. " + comment + "\n"
	text += "plugin: tf-inventory\n" + p.SourceKey + ": " + plainText(p.Location) + "\n"
	if p.Workspace != "" {
		text += "workspace: " + yamldoc.WriteString(p.Workspace) + "\n"
	}
	if p.PlaybookDir != "" {
		text += "playbook_dir: " + plainText(p.PlaybookDir) + "\n"
	}
	if connect != "" && connect != "auto" {
		text += "connect: " + connect + "\n"
	}
	return text
}

func joinSections(sections ...string) string {
	var text strings.Builder
	for _, section := range sections {
		if section != "" && text.Len() > 0 {
			text.WriteString("\n")
		}
		text.WriteString(section)
	}
	return text.String()
}

// section returns a key with a comment and its lines, or "" if it has none.
func section(comment, key string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "# " + comment + "\n" + key + ":\n  " + strings.Join(lines, "\n  ") + "\n"
}

// plainText writes a path or an expression, in quotes only if YAML would read it otherwise.
func plainText(text string) string {
	node, err := yamldoc.Parse([]byte("- " + text))
	if err == nil && len(node.Content) == 1 && node.Content[0].Value == text && node.Content[0].Style == 0 {
		// A number such as 010, or a word such as yes, would be read as something else.
		if kind, read := yamldoc.Scalar(node.Content[0]); kind != yamldoc.Null && read == text {
			return text
		}
	}
	return rawjson.Quote(text)
}

func isPlainName(name string) bool { return !strings.ContainsAny(name, `'"\{}`) }

func listLines(exprs []string) []string {
	var lines []string
	for _, expr := range exprs {
		lines = append(lines, "- "+plainText(expr))
	}
	return lines
}

func ruleLines(rules []rule) []string {
	var lines []string
	for _, r := range rules {
		lines = append(lines, yamldoc.WriteString(r.name)+": "+plainText(r.expr))
	}
	return lines
}

func varLines(indent string, vars []ansible.Variable) []string {
	var lines []string
	for _, v := range vars {
		lines = append(lines, indent+yamldoc.WriteString(v.Name)+": "+yamldoc.WriteValue(v.JSON))
	}
	return lines
}

func nameList(names []string) string {
	return yamldoc.WriteValue(string(rawjson.AppendStrings(nil, names)))
}

func (d *draft) typeLines() []string {
	var lines []string
	for _, t := range d.resourceTypes {
		lines = append(lines, yamldoc.WriteString(t.Type)+":", "  "+t.Facts[0].Name+": "+plainText(t.Facts[0].Expr))
	}
	return lines
}

func (d *draft) outputLines() []string {
	var lines []string
	for _, output := range d.outputHosts {
		lines = append(lines, "- output: "+yamldoc.WriteString(output.Output))
		if output.Name != "" {
			lines = append(lines, "  name: "+yamldoc.WriteString(output.Name))
		}
	}
	return lines
}

func (d *draft) groupSettings() string {
	text := ""
	if d.keepsDashes {
		text += "# Some groups have dashes or dots in their names.\nsanitize_groups: false\n"
	}
	if d.defaultGroups != nil {
		text += "# The other kinds of default group would clash with names that the project uses.\n"
		text += "default_groups: " + nameList(d.defaultGroups) + "\n"
	}
	return text
}

func (d *draft) groupLines() []string {
	var lines []string
	for _, g := range d.groups {
		var body []string
		if g.when != "" {
			body = append(body, "  when: "+plainText(g.when))
		}
		if len(g.hosts) == 1 {
			body = append(body, "  hosts: "+plainText(g.hosts[0]))
		} else if len(g.hosts) > 1 {
			body = append(body, "  hosts: "+nameList(g.hosts))
		}
		if len(g.children) > 0 {
			body = append(body, "  children: "+nameList(g.children))
		}
		if len(g.vars) > 0 {
			body = append(append(body, "  vars:"), varLines("    ", g.vars)...)
		}
		switch {
		case g.name == "all":
			lines = append(append(lines, "all:  # This only sets the order of the hosts."), body...)
		case len(body) > 0:
			lines = append(append(lines, yamldoc.WriteString(g.name)+":"), body...)
		case !g.isDefault:
			lines = append(lines, yamldoc.WriteString(g.name)+": {}")
		}
	}
	return lines
}

func (d *draft) hostLines() []string {
	var lines []string
	for _, h := range d.hosts {
		lines = append(lines, yamldoc.WriteString(h.name)+": {"+strings.Join(varLines("", h.vars), ", ")+"}")
	}
	return lines
}

func (d *draft) bastionLines() []string {
	b := d.bastion
	var lines []string
	for _, setting := range []rule{
		{"host", b.Host}, {"user", b.User}, {"key_file", b.KeyFile}, {"ssh_args", b.SSHArgs}, {"for", d.behindBastion},
	} {
		if setting.expr != "" {
			lines = append(lines, setting.name+": "+plainText(setting.expr))
		}
	}
	if b.Port != 0 {
		lines = append(lines, fmt.Sprintf("port: %d", b.Port))
	}
	return lines
}
