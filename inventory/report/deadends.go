package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/machine"
)

// deadEnd is the step of a path at which even the machines that get furthest find nothing.
type deadEnd struct {
	step int
	// names are those that the machines have there instead.
	names map[string]bool
	// mayBeAbsent is set where users choose the keys, as among labels, and where there is no value at all.
	mayBeAbsent bool
	// isList is set if the path asks a list for a name.
	isList bool
}

type lookupFunc = func(m *inventory.Machine, name string) (json string, found bool)

// follow returns how many steps of a path a machine has, and the value that they lead to.
// With none, that is the machine's attributes.
func follow(path expr.Path, m *inventory.Machine, lookup lookupFunc) (steps int, value string) {
	value, found := lookup(m, path[0].Name)
	if !found {
		return 0, m.Attributes.Raw()
	}
	for steps = 1; steps < len(path); steps++ {
		next := rawjson.Get(value, path[steps].Name)
		if path[steps].Name == "" {
			elements := slices.Collect(rawjson.Elements(value))
			if position := path[steps].Position; position >= 0 && position < len(elements) {
				next = elements[position]
			}
		}
		if next == "" {
			break
		}
		value = next
	}
	return steps, value
}

// findDeadEnd reports false if a machine has the whole path, or may have it inside a value that is hidden or unknown.
func findDeadEnd(path expr.Path, machines []*inventory.Machine, lookup lookupFunc) (end deadEnd, isDead bool) {
	const sampleSize = 200 // The names only serve to find a slip, so a large fleet is not searched whole.
	var owners []string
	for _, m := range machines {
		steps, value := follow(path, m, lookup)
		if steps == len(path) || value == rawjson.Sensitive || rawjson.Text(value) == rawjson.Unknown {
			return end, false
		}
		if steps > end.step {
			end.step, owners = steps, nil
		}
		if steps == end.step && value != "null" && len(owners) < sampleSize {
			owners = append(owners, value)
		}
	}
	end.names = map[string]bool{}
	for _, owner := range owners {
		for name := range rawjson.Members(owner) {
			end.names[name] = true
		}
	}
	switch step := path[end.step]; {
	case end.step == 0:
		end.mayBeAbsent = machine.IsLabelAttribute(step.Name) && !slices.ContainsFunc(machines, hasLabels)
	case step.Name == "" || len(owners) == 0:
		end.mayBeAbsent = true
	default:
		// A provider's blocks are items of lists. An object under a name is a map, except for tf.
		owner := path[end.step-1].Name
		isMap := owner != "" && (end.step > 1 || owner != inventory.FactsVar)
		end.mayBeAbsent = isMap && slices.ContainsFunc(owners, rawjson.IsObject)
		end.isList = rawjson.IsArray(owners[0])
	}
	return end, true
}

func hasLabels(m *inventory.Machine) bool { return len(m.Labels)+len(m.Tags) > 0 }

// slip returns the name that the missing one is a mistyping of, or "". An expression that reads both means both.
func (end deadEnd) slip(name string, paths []expr.Path) string {
	meant := suggest.SureSlip(name, slices.Sorted(maps.Keys(end.names)))
	readsIt := func(path expr.Path) bool { return end.step < len(path) && path[end.step].Name == meant }
	if slices.ContainsFunc(paths, readsIt) {
		return ""
	}
	return meant
}

// hint says what to write in the place of the missing name.
func (end deadEnd) hint(name string, machines []*inventory.Machine) string {
	hasLabel := func(m *inventory.Machine) bool {
		return slices.ContainsFunc(m.Labels, func(label machine.Label) bool { return label.Key == name })
	}
	nearest := suggest.Nearest(name, slices.Collect(maps.Keys(end.names)))
	switch {
	case end.isList:
		return "that is a list: pick an item, as in network_interface.0.ip_address, or write `'web' in tags`"
	case end.step == 0 && machine.IsLabelAttribute(name):
		return "write tf.labels or tf.tags, which work on every cloud"
	case end.step == 0 && slices.Contains(inventory.FactNames(), name):
		return "write tf." + name + ", which works on every cloud"
	case end.step == 0 && slices.ContainsFunc(machines, hasLabel):
		return "for the label, write tf.labels." + name
	case suggest.IsSlip(name, nearest):
		return `did you mean "` + nearest + `"?`
	}
	return "text needs quotes, as in 'prod'; if only other machines will have the name, add `| default('')`"
}

// mapMethods hide the keys of the same names after a dot, as in Ansible.
var mapMethods = strings.Fields("clear copy fromkeys get items keys pop popitem setdefault update values")

// keyAfterDot finds a key that a machine has, and that a dot does not reach: labels.managed-by is a subtraction, and
// labels.update a method. Either would pass for a label that is absent.
func (d *decision) keyAfterDot(path expr.Path) (fault finding.Finding, isFaulty bool) {
	last := path[len(path)-1]
	hasDash := strings.Contains(d.source, "."+last.Name+"-")
	if len(path) == 1 || last.Name == "" || !hasDash && !slices.Contains(mapMethods, last.Name) {
		return fault, false
	}
	for _, m := range d.inv.Machines {
		_, owner := follow(path[:len(path)-1], m, d.lookup)
		for key := range rawjson.Members(owner) {
			isHidden := strings.HasPrefix(key, last.Name+"-") || key == last.Name && !hasDash
			if isHidden && strings.Contains(d.source, "."+key) {
				return finding.New(finding.UnknownVariable, d.title,
					fmt.Sprintf("%s cannot reach the key %s with a dot", d.title, key),
					fmt.Sprintf("write ['%s'] in the place of .%s", key, key)), true
			}
		}
	}
	return fault, false
}
