package inventory

import (
	"cmp"
	"fmt"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// Builder makes inventories with one Config. It is safe for concurrent use.
type Builder struct {
	Compiled
	outputs   []*machine.OutputReader
	hostnames []hostname
	rules     *groups.Rules
	stateVars []stateVar
	ownVars   []ownStateVars
	groups    []groupDefinition
}

// Compiled is the part of a compiled Config that an inventory keeps, since its record refers to it.
type Compiled struct {
	Config *Config
	// Catalog has the machine types, as the config amends them.
	Catalog *machine.Catalog
	// Conditions are the entries of include, and then those of exclude.
	Conditions []Condition
	Rules      []Rule

	// hostDefinitions are the entries of `hosts`, by name.
	hostDefinitions map[string]*HostDefinition
	lateVars        map[string]string
	// mayReadSharedSecrets is set if a rule may look for a sensitive value outside its own machine.
	mayReadSharedSecrets bool
	// usualVarCount counts the variables that most hosts get: ansible_host, the composed ones and tf.
	usualVarCount int
}

// Compile checks a Config and compiles all of its expressions.
func Compile(config Config) (*Builder, error) {
	b := &Builder{Compiled: Compiled{
		Config:               &config,
		lateVars:             findLateVars(&config),
		mayReadSharedSecrets: !config.IncludeSensitive.All && config.mentionsSharedVars(),
		usualVarCount:        len(config.Rules.Compose) + 2,
	}}
	var errs [9]error
	b.rules, b.Rules, errs[0] = compileRules(config.Rules)
	b.stateVars, errs[1] = compileStateVars("state_vars", config.StateVars, config.Vars)
	b.hostnames, errs[2] = compileHostnames(config.Hostnames)
	b.Conditions, errs[3] = compileConditions(&config)
	b.Catalog, errs[4] = compileTypes(config.ResourceTypes)
	b.outputs, errs[5] = compileOutputHosts(config.OutputHosts)
	b.groups, errs[6] = compileGroupDefinitions(&config)
	b.hostDefinitions, errs[7] = checkHostDefinitions(config.Hosts)
	b.ownVars, errs[8] = compileOwnStateVars(&config)
	return b, cmp.Or(errs[:]...)
}

func compileTypes(types []ResourceType) (*machine.Catalog, error) {
	var overrides []machine.Override
	for _, t := range types {
		// A declaration can be dropped, but it never becomes a machine type.
		if t.Drop || !declared.Is(t.Type) {
			overrides = append(overrides, machine.Override{Type: t.Type, Drop: t.Drop, Facts: factRules(t.Facts)})
		}
	}
	return machine.NewCatalog(overrides)
}

func compileOutputHosts(entries []OutputHosts) ([]*machine.OutputReader, error) {
	var readers []*machine.OutputReader
	for _, entry := range entries {
		reader, err := machine.NewOutputReader(entry.Output, entry.Name, factRules(entry.Facts))
		if err != nil {
			return nil, err
		}
		readers = append(readers, reader)
	}
	return readers, nil
}

func factRules(rules []groups.Rule) []machine.FactRule {
	facts := make([]machine.FactRule, len(rules))
	for i, rule := range rules {
		facts[i] = machine.FactRule{Fact: rule.Name, Expr: rule.Expr, Origin: rule.Origin}
	}
	return facts
}

// compileAt compiles an expression of the config, and says in an error where and under which key it stands.
func compileAt(origin, key, source string, compile func(string) (*expr.Program, error)) (*expr.Program, error) {
	program, err := compile(source)
	if err != nil {
		return nil, finding.ErrorAt(origin, fmt.Errorf("%s: %w", key, err))
	}
	return program, nil
}
