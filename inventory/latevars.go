package inventory

import "fmt"

// findLateVars returns the variables that a host gets only after include, exclude and hostnames have run.
// Each has the advice for an expression that reads it too early. A later line below outranks an earlier one.
func findLateVars(config *Config) map[string]string {
	late := map[string]string{}
	for _, name := range []string{"inventory_hostname", "inventory_hostname_short", "group_names"} {
		late[name] = "a machine has no host name or groups yet; use tf.name or tf.labels"
	}
	for _, host := range config.Hosts {
		for _, v := range host.Vars {
			late[v.Name] = "the variables under `hosts` go by the host's name; use tf.name or tf.labels"
		}
	}
	for name := range config.VarsOnlyForAnsible() {
		late[name] = "rules do not see the variables under `vars`; write the value itself"
	}
	for _, rule := range config.Rules.Compose {
		late[rule.Name] = fmt.Sprintf("compose runs later; write (%s) in the place of %s", rule.Expr, rule.Name)
	}
	// Conditions see the ansible_host that `connect` gives, so it is missing only if the machine has no address.
	delete(late, HostVar)
	return late
}

// VarsOnlyForAnsible returns the names under `vars`, at the top and in groups. No rule sees those variables.
func (c *Config) VarsOnlyForAnsible() map[string]bool {
	names := map[string]bool{}
	for _, v := range c.Vars {
		names[v.Name] = true
	}
	for _, group := range c.Groups {
		for _, v := range group.Vars {
			names[v.Name] = true
		}
	}
	return names
}

// LateVar returns a variable that an expression read before it was set, with what to write instead, or "".
func (c *Compiled) LateVar(result Result) (name, hint string) {
	for _, name := range result.MissingVars {
		if hint := c.lateVars[name]; hint != "" {
			return name, hint
		}
	}
	return "", ""
}

// HintForLateVar says what to write in the place of a variable that is set only after include and exclude, or "".
func (c *Compiled) HintForLateVar(name string) string { return c.lateVars[name] }

// conditionHint says what to do about an entry of include or exclude that fails.
func (c *Compiled) conditionHint(failure Result) string {
	if _, hint := c.LateVar(failure); hint != "" {
		return hint
	}
	return "mend it, or give it a default as in `tf.labels.env | default('')`"
}
