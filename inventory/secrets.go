package inventory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/state"
)

// StatesOf returns the state of each source.
func StatesOf(sources []Source) []*state.State {
	states := make([]*state.State, len(sources))
	for i, source := range sources {
		states[i] = source.State
	}
	return states
}

// Secrets returns what no mode for people may show of the inventory. It reads all of the states, so it is slow.
func (inv *Inventory) Secrets() secret.Known {
	var states []*state.State
	for _, source := range inv.Sources {
		states = append(states, source.State)
	}
	known := secret.Find(inv.Config.IncludeSensitive, states...)
	for _, rule := range slices.Concat(inv.Config.allStateVars(), inv.Config.Rules.Compose) {
		known.AddRule(rule.Name, rule.Expr)
	}
	if !inv.Config.IncludeSensitive.IsEmpty() {
		addComputedSecrets(inv, known)
	}
	return known
}

// addComputedSecrets notes the values and the names of groups that rules make of secrets.
func addComputedSecrets(inv *Inventory, known secret.Known) {
	for i, rule := range inv.Rules {
		if rule.Kind == groups.Conditional || !known.IsReadBy(rule.Expr) {
			continue
		}
		for _, m := range inv.Machines {
			if i >= len(m.Outcomes) {
				continue // The machine is no host.
			}
			known.AddComputed(m.Outcomes[i].Value)
			for _, g := range m.Outcomes[i].Groups {
				known.AddComputed(rawjson.Quote(g.Name))
			}
		}
	}
}

// HintToReveal is the remedy where sensitive values of some outputs or resources are needed. It takes their addresses.
func HintToReveal(addresses []string) string {
	const hint = "wrap those that are no secret in nonsensitive() and apply, or "
	var entries []string
	for _, address := range addresses {
		// With no index, an entry stands for every instance, and needs no quotes.
		entries = append(entries, indexInAddress().ReplaceAllString(address, ""))
	}
	if len(entries) == 0 {
		return hint + "name their resource or output in include_sensitive"
	}
	return hint + "let them through with `include_sensitive: [" + strings.Join(lo.Uniq(entries), ", ") + "]`"
}

var indexInAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`) })

// visibleOutputs returns the outputs of a state as rules and Ansible get them. An unmarked output loses what seems
// to be a secret, unless the config reads that very part.
func visibleOutputs(inv *Inventory, s *state.State) []state.Output {
	var visible []state.Output
	paths := sync.OnceValue(func() [][]string { return outputPaths(inv.Config, inv.bySource) })
	for _, output := range s.Outputs {
		switch {
		case inv.Config.IncludeSensitive.HasOutput(output.Name):
		case output.Sensitive:
			continue
		default:
			kept := secret.Without(output.Name, output.Value)
			readsSecret := func(path []string) bool {
				return path[0] == output.Name && differAt(path[1:], output.Value, kept)
			}
			if kept != output.Value && !slices.ContainsFunc(paths(), readsSecret) {
				output.Value = kept
			}
		}
		if output.Value != "" {
			visible = append(visible, output)
		}
	}
	return visible
}

// anyKey is a step that an expression works out, as in tf_outputs.passwords[tf.name].
const anyKey = ""

// outputStep matches .name, .get('name'), ['name'], [0] and [expression]. Its groups have the key, if that is fixed.
var outputStep = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\.get\(['"]([^'"]+)['"]\)?|\.(\w+)|\[['"]([^'"]+)['"]\]|\[(\d+)\]|\[[^\]]+\])`)
})

// outputPaths returns each way into tf_outputs that the config spells out. A path starts with the output's name.
func outputPaths(config *Config, bySource bool) [][]string {
	var paths [][]string
	for _, rest := range strings.Split(strings.Join(config.expressionsAndTemplates(), "\n"), OutputsVar)[1:] {
		var path []string
		for step := outputStep().FindStringSubmatch(rest); step != nil; step = outputStep().FindStringSubmatch(rest) {
			path = append(path, strings.Join(step[1:], ""))
			rest = rest[len(step[0]):]
		}
		if bySource && len(path) > 0 {
			path = path[1:]
		}
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// expressionsAndTemplates returns every text of the config that may read a variable, here or in Ansible.
func (c *Config) expressionsAndTemplates() []string {
	texts := c.MachineExpressions()
	for _, rule := range c.allStateVars() {
		texts = append(texts, rule.Expr)
	}
	addTemplates := func(vars []ansible.Variable) {
		for _, v := range vars {
			rawjson.Leaves(v.JSON, func(_ []rawjson.Step, json string) { texts = append(texts, rawjson.Text(json)) })
		}
	}
	addTemplates(c.Vars)
	for _, group := range c.Groups {
		texts = append(texts, group.SortBy)
		addTemplates(group.Vars)
	}
	for _, host := range c.Hosts {
		addTemplates(host.Vars)
	}
	return texts
}

// differAt reports whether a path leads to something of a whole JSON value that the kept part of it lacks.
func differAt(path []string, whole, kept string) bool {
	if len(path) == 0 || kept == "" {
		return whole != kept
	}
	keptParts := partsOf(kept)
	for key, part := range partsOf(whole) {
		if (path[0] == anyKey || path[0] == key) && differAt(path[1:], part, keptParts[key]) {
			return true
		}
	}
	return false
}

// partsOf returns the members of a JSON object, or the elements of a list under their positions.
func partsOf(json string) map[string]string {
	parts := map[string]string{}
	for key, member := range rawjson.Members(json) {
		parts[key] = member
	}
	for element := range rawjson.Elements(json) {
		parts[strconv.Itoa(len(parts))] = element
	}
	return parts
}
