// Package declared reads the hosts and groups that a state names outright,
// with the resources of the ansible/ansible and nbering/ansible providers.
package declared

import (
	"cmp"
	"slices"
	"strconv"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Host is all that one state declares about one host name.
type Host struct {
	// Machine stands for the host if no real machine does.
	Machine machine.Machine
	Groups  []string
	// Vars are ordered from the weakest to the strongest.
	Vars []Var
	// Origin is the address of the first resource that declares the host.
	Origin string
	// Instances are the objects that went into the host.
	Instances []*state.Instance
}

// Group is what one resource declares about a group.
type Group struct {
	Name, Origin string
	Children     []string
	Vars         []Var
	Instance     *state.Instance
}

// Var is a declared variable. Its value is compact JSON.
type Var struct {
	Name, JSON string
	// Priority decides between two declarations of one variable: the higher wins.
	Priority int
}

// Declarations are those of one state.
type Declarations struct {
	Hosts  []*Host
	Groups []*Group
	// Sensitive has the addresses of the resources that lost groups or variables because those are sensitive.
	Sensitive []string
}

// The priorities are those of nbering/ansible, in which a single variable outranks an entry of a map.
const (
	mapPriority    = 50
	singlePriority = 60
)

// Is reports whether a resource type, as the config spells it, declares hosts or groups.
func Is(resourceType string) bool {
	switch resourceType {
	case "ansible_host", "ansible_host_var", "ansible_group", "ansible_group_var", InventoryType:
		return true
	}
	return false
}

type reader struct {
	Declarations
	includeSensitive secret.Selection
	hostsByName      map[string]*Host
}

// Read returns the declarations of the resources that isWanted accepts.
func Read(s *state.State, includeSensitive secret.Selection, isWanted func(*state.Resource) bool) Declarations {
	r := reader{includeSensitive: includeSensitive, hostsByName: map[string]*Host{}}
	for i := range s.Resources {
		resource := &s.Resources[i]
		if !Is(machine.TypeOf(resource)) || !isWanted(resource) {
			continue
		}
		for j := range resource.Instances {
			if !resource.Instances[j].Deposed {
				r.readInstance(resource, &resource.Instances[j])
			}
		}
	}
	for _, host := range r.Hosts {
		SortByPriority(host.Vars)
	}
	return r.Declarations
}

func (r *reader) readInstance(resource *state.Resource, instance *state.Instance) {
	visible := machine.Visible(instance, r.includeSensitive.HasInstance(resource, instance.Index))
	origin := resource.Address(instance.Index)
	if resource.Data {
		r.readInventory(resource, instance, visible)
		return
	}
	if hidesSomething(visible, instance.Attributes) {
		r.Sensitive = append(r.Sensitive, origin)
	}
	if resource.Type == "ansible_group" || resource.Type == "ansible_group_var" {
		r.readGroup(origin, instance, visible)
		return
	}
	// A host's name and address count even if they are sensitive, like those of a machine.
	name := firstText(instance.Attributes, "name", "inventory_hostname")
	host := r.hostNamed(name, machine.Machine{Resource: resource, Instance: instance}, visible)
	host.Groups = append(host.Groups, textList(rawjson.Get(visible, "groups"))...)
	host.Vars = append(host.Vars, readVars(visible)...)
	if visible != instance.Attributes {
		host.Vars = append(host.Vars, slices.DeleteFunc(readVars(instance.Attributes), isNoAddress)...)
	}
}

// hostNamed returns the host that earlier resources declared under this name, or a new one.
func (r *reader) hostNamed(name string, standIn machine.Machine, attributes string) *Host {
	host := r.hostsByName[name]
	if host == nil || name == "" {
		standIn.Name = name
		standIn.Attributes = rawjson.NewIndex(attributes)
		host = &Host{Machine: standIn, Origin: standIn.Resource.Address(standIn.Instance.Index)}
		r.hostsByName[name] = host
		r.Hosts = append(r.Hosts, host)
	}
	host.Instances = append(host.Instances, standIn.Instance)
	return host
}

func (r *reader) readGroup(origin string, instance *state.Instance, visible string) {
	name := firstText(visible, "name", "inventory_group_name")
	if name == "" {
		return
	}
	r.Groups = append(r.Groups, &Group{
		Name:     name,
		Origin:   origin,
		Children: textList(rawjson.Get(visible, "children")),
		Vars:     readVars(visible),
		Instance: instance,
	})
}

// hidesSomething reports whether a group or a variable, other than the address, is missing from what is visible.
func hidesSomething(visible, whole string) bool {
	if visible == whole {
		return false
	}
	for _, list := range []string{"groups", "children"} {
		if len(textList(rawjson.Get(visible, list))) != len(textList(rawjson.Get(whole, list))) {
			return true
		}
	}
	isGroup := rawjson.Get(whole, "children") != "" || rawjson.Get(whole, "inventory_group_name") != ""
	if isGroup && firstText(visible, "name", "inventory_group_name") == "" {
		return true
	}
	shown := readVars(visible)
	return slices.ContainsFunc(readVars(whole), func(v Var) bool {
		return (isGroup || isNoAddress(v)) && !slices.Contains(shown, v)
	})
}

func isNoAddress(v Var) bool { return v.Name != "ansible_host" }

// Text returns the value of the host's strongest variable of that name as text, or "".
func (h *Host) Text(name string) string {
	for _, v := range slices.Backward(h.Vars) {
		if v.Name == name {
			return rawjson.Text(v.JSON)
		}
	}
	return ""
}

// readVars reads a resource's map of variables, or its single variable.
func readVars(attributes string) []Var {
	var vars []Var
	ownPriority, err := strconv.Atoi(rawjson.Text(rawjson.Get(attributes, "variable_priority")))
	hasOwnPriority := err == nil
	add := func(name, value string, priority int) {
		if hasOwnPriority {
			priority = ownPriority
		}
		vars = append(vars, Var{Name: name, JSON: rawjson.Compact(value), Priority: priority})
	}
	for _, attribute := range []string{"variables", "vars"} {
		for name, value := range rawjson.Members(rawjson.Get(attributes, attribute)) {
			add(name, value, mapPriority)
		}
	}
	name := firstText(attributes, "key")
	value := rawjson.Get(attributes, "value")
	if name != "" && value != "" {
		add(name, value, singlePriority)
	}
	return vars
}

// SortByPriority orders variables from the weakest to the strongest.
func SortByPriority(vars []Var) {
	slices.SortStableFunc(vars, func(a, b Var) int { return cmp.Compare(a.Priority, b.Priority) })
}

func firstText(attributes string, names ...string) string {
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
