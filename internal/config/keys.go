package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

// topLevel lists the keys of a config. A new key is a row in one of these lists.
func (r *reader) topLevel() []field {
	return slices.Concat(r.stateKeys(), r.ruleKeys(), r.machineKeys(), r.connectionKeys(), r.liveKeys(),
		r.cloudTerraformKeys())
}

// stateKeys say where the states are.
func (r *reader) stateKeys() []field {
	policies := []backend.LockPolicy{backend.WarnOnLock, backend.WaitOnLock, backend.FailOnLock}
	return slices.Concat([]field{
		{"plugin", func(v value) { r.name(v) }}, // Parse has looked at it already.
		{"project_path", func(v value) {
			r.projects = r.sourceTexts(v)
			r.listsProjects = v.Kind == yaml.SequenceNode
		}},
	}, r.sourceFields(&r.config.Source), []field{
		{"sources", r.sources},
		{"on_lock", func(v value) { r.config.OnLock = policies[r.choice(v, "warn", "wait", "fail")] }},
	})
}

// ruleKeys give the hosts their variables and groups.
func (r *reader) ruleKeys() []field {
	inv := &r.config.Inventory
	return []field{
		{"compose", func(v value) { inv.Rules.Compose = r.rules(v) }},
		{"groups", func(v value) { r.entries(v, r.group) }},
		{"keyed_groups", func(v value) { r.items(v, r.keyedGroup) }},
		{"strict", r.setBool(&inv.Rules.Strict)},
		{"leading_separator", r.setOpposite(&inv.Rules.NoLeadingSeparator)},
		{"default_groups", func(v value) {
			inv.DefaultGroups = r.choices(v, "labels", "tags", "resource", "module", "zone", "status", "source")
		}},
		{"sanitize_groups", func(v value) { inv.Rules.KeepDashes, r.saysHowToSanitize = !r.boolean(v), true }},
		{"vars", func(v value) { inv.Vars = r.vars(v) }},
		{"state_vars", func(v value) { inv.StateVars = r.requiredRules(v) }},
		{"hosts", func(v value) { r.entries(v, r.host) }},
		{"facts", func(v value) { inv.Facts = r.choices(v, inventory.FactNames()...) }},
		{"attributes", func(v value) {
			inv.Attributes = r.names(v)
			inv.AllAttributes = slices.Contains(inv.Attributes, "all")
		}},
		{"include_sensitive", r.includeSensitive},
		{"expect", func(v value) { r.entries(v, r.expectation) }},
		{"allow", func(v value) { r.items(v, r.allowedCode) }},
	}
}

// machineKeys say who is a host, and under which name.
func (r *reader) machineKeys() []field {
	inv := &r.config.Inventory
	return []field{
		{"hostnames", func(v value) { r.items(v, r.hostname) }},
		{"include", func(v value) { inv.Include = r.conditions(v) }},
		{"exclude", func(v value) { inv.Exclude = r.conditions(v) }},
		{"resource_types", func(v value) { r.entries(v, r.resourceType) }},
		{"output_hosts", r.outputHosts},
	}
}

// connectionKeys say how the hosts are reached.
func (r *reader) connectionKeys() []field {
	inv := &r.config.Inventory
	return []field{
		{"connect", r.setChoice(&inv.Connect, "auto", "public", "private", "ipv6")},
		{"bastion", r.bastion},
		{"playbook_dir", func(v value) { r.config.Connection.PlaybookDir = r.playbookDir(v) }},
		{"host_keys", r.setChoice(&r.config.Connection.HostKeys, "pin", "strict")},
	}
}
