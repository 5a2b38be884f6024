package config

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/secret"
)

// includeSensitive reads true, false, one address or a list of addresses.
func (r *reader) includeSensitive(v value) {
	selection := &r.config.Inventory.IncludeSensitive
	if v.Kind != yaml.SequenceNode && !strings.Contains(v.Value, ".") {
		selection.All = r.boolean(v)
		return
	}
	var entries []secret.Entry
	r.items(v, func(item value) {
		entry, err := secret.ParseEntry(item.Value, r.origin(item))
		if err != nil {
			r.fail(item, err.Error())
		}
		entries = append(entries, entry)
	})
	*selection = secret.Select(entries...)
}
