package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// declarations are the resources of the ansible/ansible and nbering/ansible providers.
type declarations struct {
	hosts  []*declaredHost
	groups []*declaredGroup
	// hostOf and groupOf say what each instance went into.
	hostOf  map[*state.Instance]*declaredHost
	groupOf map[*state.Instance]*declaredGroup
}

// declaredHost is all that one state declares about one host name, or one host from an output.
type declaredHost struct {
	machine machine.Machine
	source  int
	groups  []string
	vars    []rankedVar
	// address is where the declaration says the host is, if it does.
	address string
	cause   string
	target  *candidate
}

type declaredGroup struct {
	name     string
	children []string
	vars     []rankedVar
}

type rankedVar struct {
	Var
	priority int
}

func isDeclaration(resourceType string) bool {
	return slices.Contains([]string{"ansible_host", "ansible_host_var", "ansible_group", "ansible_group_var"}, resourceType)
}

func (b *build) readDeclarations() *declarations {
	d := &declarations{hostOf: map[*state.Instance]*declaredHost{}, groupOf: map[*state.Instance]*declaredGroup{}}
	groupsByName := map[string]*declaredGroup{}
	for source := range b.sources {
		hostsByName := map[string]*declaredHost{}
		for i := range b.sources[source].State.Resources {
			r := &b.sources[source].State.Resources[i]
			if r.Data || !isDeclaration(r.Type) || b.catalog.Drops(r) {
				continue
			}
			for j := range r.Instances {
				switch instance := &r.Instances[j]; {
				case instance.Deposed:
				case strings.HasPrefix(r.Type, "ansible_host"):
					d.addHost(hostsByName, source, r, instance, machine.Visible(instance, b.config.IncludeSensitive))
				default:
					d.addGroup(groupsByName, instance, machine.Visible(instance, b.config.IncludeSensitive))
				}
			}
		}
	}
	for _, h := range d.hosts {
		sortByPriority(h.vars)
		for _, v := range h.vars {
			if v.Name == hostVar {
				h.address = v.Text()
			}
		}
	}
	for _, g := range d.groups {
		sortByPriority(g.vars)
	}
	return d
}

func (d *declarations) addHost(byName map[string]*declaredHost, source int, r *state.Resource, instance *state.Instance, visible string) {
	name := firstAttribute(instance.Attributes, "name", "inventory_hostname")
	h := byName[name]
	if h == nil || name == "" {
		h = &declaredHost{source: source}
		byName[name], d.hosts = h, append(d.hosts, h)
	}
	if h.cause == "" {
		h.cause = r.Address(instance.Index)
		h.machine = machine.Machine{Resource: r, Instance: instance, Name: name, Attributes: rawjson.NewIndex(visible)}
	}
	d.hostOf[instance] = h
	h.groups = append(h.groups, textList(rawjson.Get(visible, "groups"))...)
	h.vars = append(h.vars, declaredVars(visible)...)
	if visible != instance.Attributes { // an address is exempt from sensitivity
		h.vars = append(h.vars, slices.DeleteFunc(declaredVars(instance.Attributes), func(v rankedVar) bool { return v.Name != hostVar })...)
	}
}

func (d *declarations) addGroup(byName map[string]*declaredGroup, instance *state.Instance, visible string) {
	name := firstAttribute(visible, "name", "inventory_group_name")
	if name == "" {
		return
	}
	g := byName[name]
	if g == nil {
		g = &declaredGroup{name: name}
		byName[name], d.groups = g, append(d.groups, g)
	}
	d.groupOf[instance] = g
	g.children = append(g.children, textList(rawjson.Get(visible, "children"))...)
	g.vars = append(g.vars, declaredVars(visible)...)
}

// declaredVars reads a map of variables or a single one, with nbering/ansible's priorities.
func declaredVars(attributes string) []rankedVar {
	var vars []rankedVar
	add := func(name, value string, priority int) {
		if own, err := strconv.Atoi(rawjson.Text(rawjson.Get(attributes, "variable_priority"))); err == nil {
			priority = own
		}
		vars = append(vars, rankedVar{Var{Name: name, JSON: rawjson.Compact(value)}, priority})
	}
	for _, attribute := range []string{"variables", "vars"} {
		for name, value := range rawjson.Members(rawjson.Get(attributes, attribute)) {
			add(name, value, 50)
		}
	}
	if name, value := firstAttribute(attributes, "key"), rawjson.Get(attributes, "value"); name != "" && value != "" {
		add(name, value, 60)
	}
	return vars
}

func sortByPriority(vars []rankedVar) {
	slices.SortStableFunc(vars, func(a, b rankedVar) int { return cmp.Compare(a.priority, b.priority) })
}

func firstAttribute(attributes string, names ...string) string {
	for _, name := range names {
		if text := rawjson.Text(rawjson.Get(attributes, name)); text != "" {
			return text
		}
	}
	return ""
}

func textList(raw string) []string {
	var list []string
	for element := range rawjson.Elements(raw) {
		if text := rawjson.Text(element); text != "" {
			list = append(list, text)
		}
	}
	return list
}

// machineKey finds machines by a name, within one source or any, and at one address or any.
type machineKey struct {
	name, address string
	source        int
}

const anySource = -1

type machineIndex map[machineKey][]*candidate

// indexByName has the excluded machines too, so that a declaration does not bring one of them back.
func (b *build) indexByName() machineIndex {
	index := machineIndex{}
	for _, c := range b.candidates {
		if c.SkipReason == "" || c.filteredOut {
			index.add(c, []int{c.source, anySource}, "")
		}
	}
	return index
}

func (index machineIndex) add(c *candidate, sources []int, declaredAddress string) {
	for _, name := range []string{c.host.Name, cleanHostName(c.Name)} {
		for _, source := range sources {
			for _, address := range []string{"", declaredAddress, c.PublicIP, c.PrivateIP, c.IPv6} {
				key := machineKey{name, address, source}
				if list := index[key]; name != "" && (len(list) == 0 || list[len(list)-1] != c) {
					index[key] = append(list, c)
				}
			}
		}
	}
}

// attach adds a declaration to the machine that it names, and reports whether there is one.
func (b *build) attach(d *declaredHost, machines machineIndex) bool {
	name := cleanHostName(d.machine.Name)
	keys := []machineKey{{name, d.address, d.source}}
	// Another address means another machine, unless it is an ansible_host beside the machine in one state.
	if d.machine.Resource.Type != machine.OutputType {
		keys = append(keys, machineKey{name, "", d.source})
	}
	for _, key := range append(keys, machineKey{name, d.address, anySource}) {
		switch matches := machines[key]; len(matches) {
		case 0:
			continue
		case 1:
			d.target, matches[0].declared = matches[0], append(matches[0].declared, d)
			b.resetVars(d.target)
			return true
		default:
			b.inv.Warnings = append(b.inv.Warnings, Finding{Code: "ambiguous_name", Subject: d.cause, Message: fmt.Sprintf(
				"%s is named like %d machines, so it is a host of its own\ngive it the name of one host, such as %s",
				d.cause, len(matches), cmp.Or(matches[0].host.Name, matches[0].hclName()))})
			return false
		}
	}
	return false
}
