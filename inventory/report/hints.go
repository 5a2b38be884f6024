package report

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/inventory/internal/resources"
)

// The functions of this file say what to do about a finding. What a hint proposes must work when it is pasted.

// composeHint guesses why a compose rule fails: it may be misspelt, be meant for another cloud,
// or lack the quotes of a fixed value.
func composeHint(inv *inventory.Inventory, variable, source string, m *inventory.Machine, err error) string {
	if missing, _ := expr.AsUndefined(err); missing.Owner != nil {
		return resources.Explain(inv.Resources(), err, err)
	}
	root, _, isPath := strings.Cut(source, ".")
	if _, hasRoot := m.Lookup(root); hasRoot || source == "" || strings.ContainsFunc(source, ansible.IsSpecial) {
		return "see --explain=" + m.HostName
	}
	lacks := m.Resource.Type + " has no such attribute; "
	if isPath && root == "labels" || strings.HasSuffix(root, "_ip") && slices.Contains(machine.FactNames, root) {
		return lacks + "tf." + source + " works on every cloud"
	}
	if meant := likelyMeant(source, m); meant != "" && !isPath {
		return fmt.Sprintf("%swrite %s: %s", lacks, variable, meant)
	}
	isWordForAddress := !isPath && (variable == inventory.HostVar || soundsLikeAddress(root))
	if isWordForAddress || isPath && strings.Contains(root, "_") {
		return lacks + "tf.public_ip, tf.private_ip and tf.labels work on every cloud"
	}
	return fmt.Sprintf("a rule is an expression: for a fixed value write %s: \"'%s'\", or put it under `vars`",
		variable, source)
}

func soundsLikeAddress(word string) bool {
	return slices.ContainsFunc(strings.Split(word, "_"), func(part string) bool {
		return slices.Contains([]string{"ip", "ips", "ipv4", "ipv6", "address", "addresses", "dns", "fqdn"}, part)
	})
}

// hostnameHint is for an entry of hostnames that gives no name.
func hostnameHint(entry inventory.Hostname, m *inventory.Machine) string {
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
func likelyMeant(word string, m *inventory.Machine) string {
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
	offer("tf.", m.TF)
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
