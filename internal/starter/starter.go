// Package starter writes a first config that suits a project.
package starter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// Project is what a config is written for.
type Project struct {
	// SourceKey is project_path or state_file, and Location is its value.
	SourceKey, Location, Workspace, Connect string
	// Inventory is what the state gives with no config.
	Inventory *inventory.Inventory
	Outputs   []state.Output
}

const maxKeyedGroups = 8

// Config returns the text of the config.
func Config(p Project) string {
	var text strings.Builder
	fmt.Fprintf(&text, "#!/usr/bin/env tf-inventory\n# Ansible runs this file as an inventory. To see what it gives: tf-inventory --explain\n"+
		"plugin: tf-inventory\n%s: %s\n", p.SourceKey, yamlText(p.Location))
	if p.Workspace != "" {
		fmt.Fprintf(&text, "workspace: %s\n", yamlText(p.Workspace))
	}
	if p.Connect != "" {
		fmt.Fprintf(&text, "connect: %s\n", p.Connect)
	}
	for _, section := range []string{outputHosts(p), keyedGroups(p.Inventory), user(p.Inventory), bastion(p.Inventory)} {
		if section != "" {
			text.WriteString("\n" + section)
		}
	}
	return text.String()
}

func isWord(text string) bool {
	return text != "" && groups.CleanName(text, false) == text
}

// yamlText needs to guard only YAML's syntax: the config reads such values as they are written, never as numbers.
func yamlText(text string) string {
	if text != "" && text != "-" && !strings.EqualFold(text, "null") && groups.CleanName(strings.ReplaceAll(text, "/", "_"), true) == strings.ReplaceAll(text, "/", "_") {
		return text
	}
	return rawjson.Quote(text)
}

func keyedGroups(inv *inventory.Inventory) string {
	uses := map[string]int{}
	for _, h := range inv.Hosts {
		tf, _ := inv.Lookup(h, "tf")
		for key, value := range rawjson.Members(rawjson.Get(tf.JSON, "labels")) {
			if !rawjson.IsEmpty(value) && !strings.EqualFold(key, "name") && isWord(strings.NewReplacer("-", "_", ".", "_", "/", "_", ":", "_").Replace(key)) {
				uses[key]++
			}
		}
	}
	if len(uses) == 0 {
		return "# Give the machines labels in Terraform, and role = \"web\" becomes the group role_web.\n" +
			"# keyed_groups:\n#   - {key: tf.labels.role, prefix: role}\n"
	}
	keys := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(a, b)) })
	text := "# One group for each value of a label, named PREFIX_VALUE.\nkeyed_groups:\n"
	for _, key := range keys[:min(len(keys), maxKeyedGroups)] {
		path := "tf.labels." + key
		// After a dot, the name of a map's method means the method.
		if !isWord(key) || slices.Contains(strings.Fields("clear copy fromkeys get items keys pop popitem setdefault update values"), key) {
			path = `"tf.labels['` + key + `']"`
		}
		text += fmt.Sprintf("  - {key: %s, prefix: %s}\n", path, yamlText(groups.CleanName(key, false)))
	}
	return text
}

func user(inv *inventory.Inventory) string {
	known := 0
	for _, h := range inv.Hosts {
		if h.Fact("user") != "" {
			known++
		}
	}
	switch known {
	case 0:
		return "# The state does not say who logs in.\n# vars:\n#   ansible_user: ubuntu\n"
	case len(inv.Hosts):
		return "# Log in as the user that the state suggests.\ncompose:\n  ansible_user: tf.user | default(omit, true)\n"
	}
	return "# Log in as the user that the state suggests. For the machines where it has none, set ansible_user under `vars`.\n" +
		"compose:\n  ansible_user: tf.user | default(omit, true)\n"
}

func bastion(inv *inventory.Inventory) string {
	best, hasPrivate := "", false
	for _, h := range inv.Hosts {
		if h.Fact("public_ip") == "" {
			hasPrivate = hasPrivate || h.Fact("private_ip") != "" && h.Fact("status") != "stopped"
		} else if best == "" || soundsLikeBastion(h.Name) && !soundsLikeBastion(best) {
			best = h.Name
		}
	}
	if best == "" || !hasPrivate {
		return ""
	}
	return "# Only some machines have a public address. From outside their network, reach the others through one:\n# bastion: " + yamlText(best) + "\n"
}

func soundsLikeBastion(name string) bool {
	return slices.ContainsFunc([]string{"bastion", "jump", "gateway", "nat"}, func(word string) bool { return strings.Contains(name, word) })
}

func outputHosts(p Project) string {
	text := ""
	for _, output := range p.Outputs {
		if len(p.Inventory.Hosts) == 0 && hostaddr.IsName(output.Name) && hostaddr.HoldsIP(output.Value) {
			if text == "" {
				text = "# The state has no machines of a known type, but an output has addresses.\noutput_hosts:\n  - {output: " + output.Name + "}\n"
			} else { // probably other addresses of the same machines
				text += "  # - {output: " + output.Name + "}\n"
			}
		}
	}
	return text
}
