package config

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

func (r *reader) topLevel() []field {
	c, inv := r.config, &r.config.Inventory
	return slices.Concat([]field{
		{"plugin", func(v value) { r.hasPlugin = r.name(v) != "" }},
		{"project_path", func(v value) { r.projects, r.listsProjects = r.names(v), v.Kind == yaml.SequenceNode }},
	}, r.sourceFields(&c.Source), []field{
		{"sources", r.sources},
		{"on_lock", func(v value) {
			c.OnLock = []backend.LockPolicy{backend.WarnOnLock, backend.WaitOnLock, backend.FailOnLock}[r.choice(v, "warn", "wait", "fail")]
		}},
		{"compose", func(v value) { inv.Rules.Compose = r.rules(v) }},
		{"groups", func(v value) { inv.Rules.Groups = r.rules(v) }},
		{"keyed_groups", func(v value) { r.items(v, r.keyedGroup) }},
		{"strict", r.setBool(&inv.Rules.Strict)},
		{"leading_separator", r.setNot(&inv.Rules.NoLeadingSeparator)},
		{"hostnames", func(v value) { r.items(v, r.hostname) }},
		{"include", func(v value) { inv.Include = r.conditions(v) }},
		{"exclude", func(v value) { inv.Exclude = r.conditions(v) }},
		{"connect", func(v value) {
			r.choice(v, "auto", "public", "private", "ipv6")
			inv.Connect = v.Value
		}},
		{"bastion", r.bastion},
		{"playbook_dir", r.setName(&c.PlaybookDir)},
		{"host_keys", func(v value) {
			r.choice(v, "pin", "strict")
			inv.HostKeys = v.Value
		}},
		{"default_groups", r.defaultGroups},
		{"sanitize_groups", r.setNot(&inv.Rules.KeepDashes)},
		{"vars", r.vars},
		{"attributes", func(v value) {
			inv.Attributes = r.names(v)
			inv.AllAttributes = slices.Contains(inv.Attributes, "all")
		}},
		{"include_sensitive", r.setBool(&inv.IncludeSensitive)},
		{"resource_types", func(v value) { r.entries(v, r.resourceType) }},
		{"output_hosts", r.outputHosts},
		{"expect", func(v value) { r.entries(v, r.expectation) }},
		{"provider_mapping", func(v value) { r.items(v, r.providerMapping) }},
		{"search_child_modules", r.setNot(&inv.RootModuleOnly)},
		{"use_extra_vars", func(v value) {
			if r.boolean(v) {
				r.fail(v, "Ansible does not pass extra variables to an inventory program; remove the key")
			}
		}},
	})
}

func (r *reader) defaultGroups(v value) {
	kinds := []string{}
	r.items(v, func(item value) {
		r.choice(item, "labels", "tags", "resource", "module", "zone", "status", "source")
		kinds = append(kinds, item.Value)
	})
	r.config.Inventory.DefaultGroups = kinds
}

func (r *reader) vars(v value) {
	r.entries(v, func(key, item value) {
		r.config.Inventory.Vars = append(r.config.Inventory.Vars, inventory.Var{Name: key.Value, JSON: r.json(item), Trusted: true})
	})
}

func (r *reader) expectation(group, count value) {
	r.config.Inventory.Expect = append(r.config.Inventory.Expect, inventory.Expectation{
		Group: group.Value, Origin: r.origin(group), AtLeast: r.number(count, 0, math.MaxInt32),
	})
}

func (r *reader) bastion(v value) {
	b := &inventory.Bastion{Origin: r.origin(v)}
	if kind, text := yamldoc.Scalar(v.Node); kind == yamldoc.Bool && text == "false" {
		return
	}
	if r.config.Inventory.Bastion = b; v.Kind != yaml.MappingNode {
		b.Host = r.name(v)
		return
	}
	r.fields(v, r.bastionFields(b))
	r.require(v, b.Host, "host")
}

func (r *reader) bastionFields(b *inventory.Bastion) []field {
	return []field{
		{"host", r.setName(&b.Host)},
		{"user", r.setName(&b.User)},
		{"port", func(v value) { b.Port = r.number(v, 1, math.MaxUint16) }},
		{"key_file", func(v value) {
			// ssh runs wherever Ansible does, so a path that is relative to the config must become absolute.
			if b.KeyFile = r.name(v); !filepath.IsAbs(b.KeyFile) && !strings.HasPrefix(b.KeyFile, "~") && !strings.HasPrefix(b.KeyFile, "{{") {
				b.KeyFile, _ = filepath.Abs(filepath.Join(r.config.Source.Dir, b.KeyFile))
			}
		}},
	}
}

// require reports a key that a map lacks, unless a fault in that map is the likely cause.
func (r *reader) require(v value, got, key string) {
	if got == "" && len(r.faults) == 0 {
		r.fail(v, "`"+key+"` is missing")
	}
}
