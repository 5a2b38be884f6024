package inventory

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/inventory/internal/naming"
	"tf-inventory/inventory/internal/resources"
)

// The functions of this file say what to do about a finding. What a hint proposes must work when it is pasted.

// conditionHint is for an entry of include or exclude that fails.
func (b *Builder) conditionHint(failure trial) string {
	if i := slices.IndexFunc(failure.missing, b.isSetLater); i >= 0 {
		return b.tooEarlyHint(failure.missing[i])
	}
	return "mend it, or give it a default as in `tf.labels.env | default('')`"
}

// tooEarlyHint is for a condition or an entry of hostnames that reads a variable which is set only later.
func (b *Builder) tooEarlyHint(name string) string {
	for _, rule := range b.config.Rules.Compose {
		if rule.Name == name {
			return fmt.Sprintf("compose runs later; write (%s) in the place of %s", rule.Expr, name)
		}
	}
	if b.isForAnsibleOnly(name) {
		return "rules do not see the variables under `vars`; write the value itself"
	}
	if b.hostVars[name] {
		return "the variables under `hosts` go by the host's name; use tf.name or tf.labels"
	}
	return "a machine has no host name or groups yet; use tf.name or tf.labels"
}

// composeHint guesses why a compose rule fails: it may be misspelt, be meant for another cloud,
// or lack the quotes of a fixed value.
func composeHint(rule *rule, m *namedMachine, err error) string {
	if missing, _ := expr.AsUndefined(err); missing.Owner != nil {
		return resources.Explain(m.sharedVars()[resourcesVar], err, err)
	}
	root, _, isPath := strings.Cut(rule.Expr, ".")
	_, rootExists := newScope(m.foundMachine).Lookup(root)
	if rootExists || rule.Expr == "" || strings.ContainsFunc(rule.Expr, naming.IsSpecial) {
		return "see --explain=" + m.name.Name
	}
	lacks := m.Resource.Type + " has no such attribute; "
	if isPath && root == "labels" || strings.HasSuffix(root, "_ip") && slices.Contains(machine.FactNames, root) {
		return lacks + "tf." + rule.Expr + " works on every cloud"
	}
	if meant := likelyMeant(rule.Expr, m); meant != "" && !isPath {
		return fmt.Sprintf("%swrite %s: %s", lacks, rule.Name, meant)
	}
	isWordForAddress := !isPath && (rule.Name == hostVar || soundsLikeAddress(root))
	if isWordForAddress || isPath && strings.Contains(root, "_") {
		return lacks + "tf.public_ip, tf.private_ip and tf.labels work on every cloud"
	}
	return fmt.Sprintf("a rule is an expression: for a fixed value write %s: \"'%s'\", or put it under `vars`",
		rule.Name, rule.Expr)
}

func soundsLikeAddress(word string) bool {
	return slices.ContainsFunc(strings.Split(word, "_"), func(part string) bool {
		return slices.Contains([]string{"ip", "ips", "ipv4", "ipv6", "address", "addresses", "dns", "fqdn"}, part)
	})
}

// hostnameHint is for an entry of hostnames that gives no name.
func hostnameHint(entry *hostname, m *namedMachine) string {
	word := strings.ReplaceAll(entry.Name, "-", "_")
	if word == "instance_id" {
		word = "id" // This is how Ansible's plugin for EC2 spells it.
	}
	if meant := likelyMeant(word, m); meant != "" {
		return "write " + meant + " in its place"
	}
	return "an entry is an expression such as tf.name, tf.id or tf.labels.role; a fixed name needs quotes: \"'web'\""
}

// likelyMeant returns the attribute or fact with a value that a word is a slip or another cloud's name for, or "".
func likelyMeant(word string, m *namedMachine) string {
	var names []string
	spelling := map[string]string{}
	offer := func(prefix, object string) {
		for name, value := range rawjson.Members(object) {
			if rawjson.Text(value) != "" && spelling[name] == "" {
				names = append(names, name)
				spelling[name] = prefix + name
			}
		}
	}
	offer("", m.Attributes.Raw())
	offer("tf.", m.tf)
	for _, variant := range []string{word, strings.TrimSuffix(word, "_address"), word + "_address", word + "_name"} {
		if spelling[variant] != "" {
			return spelling[variant]
		}
	}
	// Short words are too often near one another by chance, as "admin" is to "ami".
	if nearest := suggest.Nearest(word, names); len(word) > 7 && suggest.IsSlip(word, nearest) {
		return spelling[nearest]
	}
	return ""
}

// hintsForNoMachines returns lines, each after a line break, that say how a state with no machines could give hosts.
func (r *record) hintsForNoMachines(s *source, types []string) string {
	hints := ""
	if i := slices.IndexFunc(types, machine.IsScalingGroup); i >= 0 {
		hints += "\nthe members of an autoscaling group (" + types[i] + ") are not in the state: " +
			"read them with a data source, or with `live` on Yandex Cloud and AWS"
	}
	// A type that is named like a machine goes before one that only has an address.
	likelyFirst := slices.Concat(slices.DeleteFunc(slices.Clone(types), isUnlikelyMachine), types)
	for _, resourceType := range slices.DeleteFunc(likelyFirst, machine.IsScalingGroup) {
		if entry := typeEntry(s, resourceType); entry != "" {
			hints += "\nif " + resourceType + " is a machine, say so in the config:\n  resource_types:\n    " + entry
			break
		}
	}
	for _, output := range s.State.Outputs {
		if hostaddr.HoldsIP(output.Value) {
			hints += "\nif an output holds addresses, make hosts of it:\n  output_hosts:\n    - {output: " +
				output.Name + "}"
			break
		}
	}
	return hints
}

func isUnlikelyMachine(resourceType string) bool { return !machine.LooksLikeMachines(resourceType) }

// typeEntry returns the line under resource_types that makes hosts of a type, or "" if there is none to propose.
func typeEntry(s *source, resourceType string) string {
	if machine.IsBuiltIn(strings.TrimPrefix(resourceType, "data.")) || resourceType == declared.InventoryType {
		return resourceType + ": true"
	}
	for i := range s.State.Resources {
		resource := &s.State.Resources[i]
		if machine.TypeOf(resource) != resourceType {
			continue
		}
		if entry, ok := machine.Propose(resource); ok {
			return resourceType + ": " + entry
		}
	}
	return ""
}
