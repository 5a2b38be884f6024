package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// Builder is a compiled Config. It is safe for concurrent use.
type Builder struct {
	config     Config
	catalog    *machine.Catalog
	outputs    []*machine.OutputReader
	conditions []condition
	hostnames  []hostname
	rules      *groups.Rules
	ruleList   []rule
	stateVars  []stateVar
	// mayReadSharedSecrets is set if a rule may look for a sensitive value outside its own machine.
	mayReadSharedSecrets bool
	// These have the names of the variables that compose, the groups' `vars` and `hosts` set.
	composed, groupVars, hostVars map[string]bool
	// The definitions are those of `groups`, and of `hosts` by name.
	groupDefinitions []groupDefinition
	hostDefinitions  map[string]*HostDefinition
	// behindBastion selects the hosts that go through the bastion. It is nil if all do.
	behindBastion *pattern.Pattern
}

// rule describes an entry of compose, groups or keyed_groups.
type rule struct {
	groups.Info
	// title is the rule's name in messages. It is kept, because each variable and group has it as its origin.
	title string
	// isRepeat is set for a compose rule whose variable an earlier one sets too.
	isRepeat bool
}

var (
	connectModes      = []string{"auto", "public", "private", "ipv6"}
	defaultGroupKinds = []string{"labels", "tags", "resource", "module", "zone", "status", "source"}
)

// Compile checks a Config and compiles all of its expressions.
func Compile(config Config) (*Builder, error) {
	b := &Builder{config: config, mayReadSharedSecrets: !config.IncludeSensitive && config.mentionsSharedVars()}
	steps := []func() error{
		b.checkChoices,
		b.compileRules,
		b.compileStateVars,
		b.compileHostnames,
		b.compileConditions,
		b.compileTypes,
		b.compileOutputHosts,
		b.compileGroupDefinitions,
		b.compileHostDefinitions,
		b.compileBastion,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *Builder) checkChoices() error {
	if b.config.Connect != "" && !slices.Contains(connectModes, b.config.Connect) {
		return unknownChoice("connect", b.config.Connect, connectModes)
	}
	for _, kind := range b.config.DefaultGroups {
		if !slices.Contains(defaultGroupKinds, kind) {
			return unknownChoice("default_groups", kind, defaultGroupKinds)
		}
	}
	for _, name := range b.config.Facts {
		if !slices.Contains(FactNames(), name) {
			return unknownChoice("facts", name, FactNames())
		}
	}
	return nil
}

func unknownChoice(key, value string, choices []string) error {
	return fmt.Errorf(
		"%s: %q is not one of %s%s",
		key,
		value,
		strings.Join(choices, ", "),
		suggest.Hint(value, choices),
	)
}

func (b *Builder) compileRules() error {
	config := b.config.Rules
	for _, rule := range config.Compose {
		if rule.Name == tfVar {
			problem := errors.New("compose.tf: `tf` holds the machine's facts; give the variable another name")
			return located(rule.Origin, problem)
		}
	}
	config.Accept = checkAddressVar
	rules, err := groups.Compile(config)
	if err != nil {
		return err
	}
	b.rules = rules
	b.composed = map[string]bool{}
	for _, info := range rules.List() {
		b.ruleList = append(b.ruleList, rule{Info: info, title: info.String(), isRepeat: b.composed[info.Name]})
		if info.Kind == groups.Compose {
			b.composed[info.Name] = true
		}
	}
	return nil
}

func (b *Builder) compileTypes() error {
	var overrides []machine.Override
	for _, t := range b.config.ResourceTypes {
		// A declaration can be dropped, but it never becomes a machine type.
		if t.Drop || !declared.Is(t.Type) {
			overrides = append(overrides, machine.Override{Type: t.Type, Drop: t.Drop, Facts: factRules(t.Facts)})
		}
	}
	var err error
	b.catalog, err = machine.NewCatalog(overrides)
	return err
}

func (b *Builder) compileOutputHosts() error {
	for _, entry := range b.config.OutputHosts {
		reader, err := machine.NewOutputReader(entry.Output, entry.Name, factRules(entry.Facts))
		if err != nil {
			return err
		}
		b.outputs = append(b.outputs, reader)
	}
	return nil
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
		return nil, located(origin, fmt.Errorf("%s: %w", key, err))
	}
	return program, nil
}
