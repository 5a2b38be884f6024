// Package output writes an inventory in the formats of Ansible, ssh and people.
//
// The writers take a bufio.Writer, which remembers a failed write until its Flush.
package output

import (
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/inventory"
)

// mayBeTemplate reports whether Ansible could evaluate a string, alone or joined to another.
func mayBeTemplate(text string) bool {
	return strings.Contains(text, "{") || strings.HasPrefix(text, "#jinja2:")
}

// safeKey renames the map keys that Ansible would act on. Unlike a value, a key cannot be marked as text.
func safeKey(key string) string {
	if strings.HasPrefix(key, "__ansible_") {
		key = key[2:]
	}
	if ansible.IsTemplate(key) {
		return strings.NewReplacer("{", "_", "}", "_", "#jinja2:", "_jinja2:").Replace(key)
	}
	return key
}

// keyOf returns a key as it is written out: the user's own keys are left alone.
func keyOf(key string, trusted bool) string {
	if trusted {
		return key
	}
	return safeKey(key)
}

func topGroups(inv *inventory.Inventory) []*inventory.Group {
	var top []*inventory.Group
	for _, g := range inv.Groups {
		if len(g.Parents) == 0 {
			top = append(top, g)
		}
	}
	return top
}

const exportHeader = "# Written by tf-inventory --export. Changes here are lost at the next export.\n"
