package inventory

import (
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/resources"
)

// ResourcesVar is the variable under which rules see the whole state.
const ResourcesVar = "tf_resources"

// sharedVars are the variables that the rules of every machine see: tf_resources, tf_outputs and state_vars.
// Each is indexed as far as rules look into it, so a look-up costs the same in a state of any size.
type sharedVars map[string]*expr.Document

// newSharedVars returns tf_resources and tf_outputs, with or without the sensitive values.
func newSharedVars(inv *Inventory, includeSensitive secret.Selection) sharedVars {
	var names []string
	var trees, outputs []*expr.Document
	for _, s := range inv.Sources {
		names = append(names, s.Name)
		trees = append(trees, resources.Tree(s.State, includeSensitive))
		visible := s.VisibleOutputs
		if includeSensitive.All {
			visible = s.State.Outputs
		}
		outputs = append(outputs, resources.Outputs(s.State, visible))
	}
	if len(inv.Sources) == 1 && !inv.bySource {
		return sharedVars{ResourcesVar: trees[0], OutputsVar: outputs[0]}
	}
	return sharedVars{ResourcesVar: resources.BySource(names, trees), OutputsVar: resources.BySource(names, outputs)}
}

// Resources returns tf_resources as the rules see it.
func (inv *Inventory) Resources() *expr.Document { return inv.shared[ResourcesVar] }

// mentionsSharedVars reports whether an expression that runs for each machine may read tf_resources or tf_outputs.
func (c *Config) mentionsSharedVars() bool {
	all := strings.Join(c.MachineExpressions(), " ")
	return strings.Contains(all, ResourcesVar) || strings.Contains(all, OutputsVar)
}

// MachineExpressions returns the expressions that run for each machine.
func (c *Config) MachineExpressions() []string {
	var sources []string
	for _, rule := range c.Rules.Compose {
		sources = append(sources, rule.Expr)
	}
	for _, rule := range c.Rules.Groups {
		sources = append(sources, rule.Expr)
	}
	for _, keyed := range c.Rules.KeyedGroups {
		sources = append(sources, keyed.Key, keyed.ParentGroup)
	}
	for _, hostname := range c.Hostnames {
		sources = append(sources, hostname.Name, hostname.Prefix)
	}
	for _, condition := range c.Include {
		sources = append(sources, condition.Expr)
	}
	for _, condition := range c.Exclude {
		sources = append(sources, condition.Expr)
	}
	return sources
}
