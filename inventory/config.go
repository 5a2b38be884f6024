package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/machine"
)

// Config says how machines become hosts. The zero Config gives every machine a name, an address and default groups.
type Config struct {
	// Rules are compose, groups and keyed_groups. Their Accept is not used.
	Rules groups.Config
	// Hostnames are tried in order. None means the cloud's name. The name in the Terraform code always comes last.
	Hostnames []Hostname
	// A machine is a host if Include is empty or one of its conditions holds, and none of Exclude does.
	Include, Exclude []Expression
	// Connect chooses ansible_host: "auto" or "" (public, else private, else IPv6), "public", "private" or "ipv6".
	Connect string
	Bastion *Bastion
	// DefaultGroups picks among "labels", "tags", "resource", "module", "zone", "status" and "source". nil means all.
	DefaultGroups []string
	// Vars are variables for `all`.
	Vars []Var
	// Attributes are copied to tf.attributes. AllAttributes adds every other one that is not known to carry secrets.
	Attributes    []string
	AllAttributes bool
	// IncludeSensitive lets through what Terraform marks sensitive.
	IncludeSensitive bool
	// RootModuleOnly leaves out the machines in child modules.
	RootModuleOnly bool
	// BySource keeps outputs apart by source and adds a group for each. More than one source implies it.
	BySource      bool
	ResourceTypes []ResourceType
	OutputHosts   []OutputHosts
	Expect        []Expectation
}

// Expression is an expression of the rule language. Origin, such as "file.yml:3", starts messages about it.
type Expression struct {
	Expr, Origin string
}

// Hostname is one way to name a host. Name and Prefix are expressions, or `tag:KEY` for a label.
// A Prefix that is a single word and no attribute stands for itself.
type Hostname struct {
	Name, Prefix, Separator, Origin string
}

// ResourceType adds, amends or drops a machine type.
type ResourceType struct {
	// Type is a resource type, or "data." and the type of a data source.
	Type string
	Drop bool
	// Facts give members of `tf` (name, public_ip, labels and so on) as expressions.
	Facts []groups.Rule
}

// OutputHosts makes hosts of a root output.
type OutputHosts struct {
	// Name is that of a single host, and the stem of the names of several. It defaults to the output's.
	Output, Name, Origin string
	Groups               []string
	// Facts are as in ResourceType, for an output that holds objects.
	Facts []groups.Rule
}

// Bastion names the host or group through which the other hosts are reached.
// The other fields default to the bastion's own Ansible variables.
type Bastion struct {
	Host, User, KeyFile, Origin string
	Port                        int
}

// Expectation is the fewest hosts that a group must have.
type Expectation struct {
	Group, Origin string
	AtLeast       int
}

var (
	connectModes      = []string{"auto", "public", "private", "ipv6"}
	defaultGroupKinds = []string{"labels", "tags", "resource", "module", "zone", "status", "source"}
)

// Builder is a compiled Config. It is safe for concurrent use.
type Builder struct {
	config    Config
	rules     *groups.Rules
	ruleList  []groups.Info
	catalog   *machine.Catalog
	hostnames []hostname
	filters   []filter
	outputs   []*machine.OutputReader
}

// Compile checks a Config and compiles all of its expressions.
func Compile(config Config) (*Builder, error) {
	b := &Builder{config: config}
	if err := checkChoices(config); err != nil {
		return nil, err
	}
	config.Rules.Accept = acceptComposed
	var err error
	if b.rules, err = groups.Compile(config.Rules); err != nil {
		return nil, err
	}
	b.ruleList = b.rules.List()
	if b.hostnames, err = compileHostnames(config.Hostnames); err != nil {
		return nil, err
	}
	if b.filters, err = compileFilters(config.Include, config.Exclude); err != nil {
		return nil, err
	}
	var overrides []machine.Override
	for _, t := range config.ResourceTypes {
		if t.Drop || !isDeclaration(t.Type) {
			overrides = append(overrides, machine.Override{Type: t.Type, Drop: t.Drop, Facts: factRules(t.Facts)})
		}
	}
	if b.catalog, err = machine.NewCatalog(overrides); err != nil {
		return nil, err
	}
	for _, o := range config.OutputHosts {
		reader, err := machine.NewOutputReader(o.Output, o.Name, factRules(o.Facts))
		if err != nil {
			return nil, err
		}
		b.outputs = append(b.outputs, reader)
	}
	return b, nil
}

func checkChoices(config Config) error {
	if config.Connect != "" && !slices.Contains(connectModes, config.Connect) {
		return unknownChoice("connect", config.Connect, connectModes)
	}
	for _, kind := range config.DefaultGroups {
		if !slices.Contains(defaultGroupKinds, kind) {
			return unknownChoice("default_groups", kind, defaultGroupKinds)
		}
	}
	for _, rule := range config.Rules.Compose {
		if rule.Name == tfVar {
			return at(rule.Origin, errors.New("compose.tf: `tf` holds the machine's facts; give the variable another name"))
		}
	}
	return nil
}

func unknownChoice(key, value string, choices []string) error {
	return fmt.Errorf("%s: %q is not one of %s%s", key, value, strings.Join(choices, ", "), suggest.Hint(value, choices))
}

func factRules(rules []groups.Rule) []machine.FactRule {
	facts := make([]machine.FactRule, len(rules))
	for i, rule := range rules {
		facts[i] = machine.FactRule{Fact: rule.Name, Expr: rule.Expr, Origin: rule.Origin}
	}
	return facts
}

var (
	errNoAddress  = errors.New("it gives no address")
	errBadAddress = errors.New("its value is neither an IP address nor a host name")
)

// acceptComposed keeps an empty or unusable ansible_host from replacing the address that connect chose.
func acceptComposed(name, json string) error {
	switch {
	case name != hostVar:
		return nil
	case json == "null" || json == `""`:
		return errNoAddress
	case !hostaddr.Valid(rawjson.Unquote(json)):
		return errBadAddress
	}
	return nil
}

// at starts an error with the place in the config, if that is known.
func at(origin string, err error) error {
	if origin == "" {
		return err
	}
	return fmt.Errorf("%s: %w", origin, err)
}

func compileAt(origin, key, source string, compile func(string) (*expr.Program, error)) (*expr.Program, error) {
	program, err := compile(source)
	if err != nil {
		return nil, at(origin, fmt.Errorf("%s: %w", key, err))
	}
	return program, nil
}
