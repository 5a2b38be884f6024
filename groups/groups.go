// Package groups applies Ansible's constructed rules (compose, groups and keyed_groups) to hosts.
//
// [Compile] checks a [Config] once, and [Rules.Apply] then tells what each rule gives for one host.
// The rules are Jinja expressions with the results of ansible-core 2.20. Values go in and out as JSON text.
package groups

import (
	"errors"
	"fmt"
	"strings"

	"tf-inventory/internal/expr"
)

// Vars gives the rules a host's variables, each as valid JSON text.
type Vars interface {
	Lookup(name string) (json string, ok bool)
}

// Rule is an entry of compose or of groups.
type Rule struct {
	// Name is the variable or the group.
	Name string
	// Expr is the expression. An empty one compiles, and fails on every host.
	Expr string
	// Origin, such as "inventory.yml:12", starts the rule's error messages. It may be empty.
	Origin string
}

// KeyedRule is an entry of keyed_groups.
type KeyedRule struct {
	// Key is an expression and ParentGroup a template; Origin is as in a Rule.
	Key, Prefix, ParentGroup, Origin string
	// Separator is "_" if nil. DefaultValue, unless nil, stands for null and "".
	Separator, DefaultValue *string
	// TrailingSeparator is true if nil. It cannot be set together with DefaultValue.
	TrailingSeparator *bool
}

// Config holds the rules and their options.
type Config struct {
	Compose, Groups []Rule
	KeyedGroups     []KeyedRule
	// Strict makes the failure of a rule an error of Apply.
	Strict bool
	// NoLeadingSeparator is Ansible's `leading_separator: false`.
	NoLeadingSeparator bool
	// KeepDashes is passed to CleanName.
	KeepDashes bool
	// Accept, unless nil, sees each composed value. If it returns an error the value is discarded,
	// and the error goes into the Outcome without being a strict failure.
	Accept func(name, json string) error
}

// Kind is the section that a rule is in.
type Kind int

// The kinds, in the order of evaluation.
const (
	Compose Kind = iota
	Conditional
	Keyed
)

// Info describes a rule.
type Info struct {
	Kind Kind
	// Name is the variable, the group as it is written, or the prefix.
	Name, Expr, Origin string
	// Paths are what the expression reads.
	Paths []expr.Path
	// Comparisons are those of a condition.
	Comparisons []expr.Comparison
}

// String names the rule: compose.ansible_user, groups.web or keyed_groups[labels.role].
func (i Info) String() string {
	switch i.Kind {
	case Compose:
		return "compose." + i.Name
	case Conditional:
		return "groups." + i.Name
	}
	return "keyed_groups[" + strings.Join(strings.Fields(i.Expr), " ") + "]"
}

// located starts an error with the rule's origin and name.
func (i Info) located(err error) error {
	if i.Origin == "" {
		return fmt.Errorf("%s: %w", i, err)
	}
	return fmt.Errorf("%s: %s: %w", i.Origin, i, err)
}

// Rules are compiled rules. They are safe for concurrent use.
type Rules struct {
	rules []rule
	// composePositions finds the compose rules of a variable in rules.
	composePositions map[string][]int
	strict           bool
	accept           func(name, json string) error
}

type rule struct {
	Info
	program *expr.Program // nil for an empty expression
	group   string        // that a true condition gives
	keyed   *keyedNaming
}

// Compile checks every rule. The error names each one that is wrong.
func Compile(config Config) (*Rules, error) {
	r := &Rules{strict: config.Strict, accept: config.Accept, composePositions: map[string][]int{}}
	var problems []error
	add := func(next rule, compile func(string) (*expr.Program, error), err error) {
		if err == nil && strings.TrimSpace(next.Expr) != "" {
			next.program, err = compile(next.Expr)
		}
		if err != nil {
			problems = append(problems, next.located(err))
		} else if next.program != nil {
			next.Paths = next.program.Paths()
			if next.Kind == Conditional {
				next.Comparisons = next.program.Comparisons()
			}
		}
		r.rules = append(r.rules, next)
	}
	for position, entry := range config.Compose {
		r.composePositions[entry.Name] = append(r.composePositions[entry.Name], position)
		add(rule{Info: entry.info(Compose)}, expr.Compile, entry.checkName())
	}
	for _, entry := range config.Groups {
		group := CleanName(entry.Name, config.KeepDashes)
		add(rule{Info: entry.info(Conditional), group: group}, expr.CompileCondition, entry.checkName())
	}
	for _, entry := range config.KeyedGroups {
		naming, err := newKeyedNaming(entry, config)
		info := Info{Kind: Keyed, Name: entry.Prefix, Expr: entry.Key, Origin: entry.Origin}
		add(rule{Info: info, keyed: naming}, expr.Compile, err)
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return r, nil
}

func (r Rule) info(kind Kind) Info {
	return Info{Kind: kind, Name: r.Name, Expr: r.Expr, Origin: r.Origin}
}

func (r Rule) checkName() error {
	if r.Name == "" {
		return errors.New("the name is empty")
	}
	return nil
}

// List describes the rules in the order of evaluation.
func (r *Rules) List() []Info {
	infos := make([]Info, len(r.rules))
	for i := range r.rules {
		infos[i] = r.rules[i].Info
	}
	return infos
}
