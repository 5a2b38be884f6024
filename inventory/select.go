package inventory

import (
	"fmt"
	"slices"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/parallel"
)

// Condition is a compiled entry of include or exclude.
type Condition struct {
	Expression
	// key is "include" or "exclude".
	key     string
	program *expr.Program
}

func (c *Condition) String() string { return c.key + "[" + c.Expr + "]" }

// Paths returns what the condition reads.
func (c *Condition) Paths() []expr.Path { return c.program.Paths() }

// Comparisons returns what the condition compares with fixed values.
func (c *Condition) Comparisons() []expr.Comparison { return c.program.Comparisons() }

func compileConditions(config *Config) ([]Condition, error) {
	var conditions []Condition
	for _, entry := range config.Include {
		conditions = append(conditions, Condition{Expression: entry, key: "include"})
	}
	for _, entry := range config.Exclude {
		conditions = append(conditions, Condition{Expression: entry, key: "exclude"})
	}
	for i, c := range conditions {
		program, err := compileAt(c.Origin, c.key, c.Expr, expr.CompileCondition)
		if err != nil {
			return nil, err
		}
		conditions[i].program = program
	}
	return conditions, nil
}

// selectMachines decides which machines become hosts.
func selectMachines(inv *Inventory) {
	var declaredTypes []string
	for _, d := range inv.Declarations {
		if !slices.Contains(declaredTypes, d.own.Resource.Type) {
			declaredTypes = append(declaredTypes, d.own.Resource.Type)
		}
	}
	candidates := inv.machinesAndDeclaredHosts()
	_ = parallel.Each(len(candidates), func(i int) error {
		m := candidates[i]
		m.WhyNoHost = m.SkipReason
		if inv.Config.RootModuleOnly && len(m.Resource.Module) > 0 {
			m.WhyNoHost = "in a child module, and search_child_modules is false"
		}
		if !m.IsHost() || len(inv.Conditions) == 0 {
			return nil
		}
		m.Conditions = evaluateConditions(inv.Conditions, m)
		m.WhyNoHost = whyExcluded(inv.Config, m.Conditions)
		m.IsExcluded = !m.IsHost()
		if m.IsExcluded {
			m.keptAsTypes = typesThatWouldBeKept(inv, m, declaredTypes)
		}
		return nil
	})
}

func evaluateConditions(conditions []Condition, m *Machine) []Result {
	results := make([]Result, len(conditions))
	for i := range conditions {
		c := &conditions[i]
		vars := newScope(m)
		holds, err := c.program.Bool(vars)
		if expr.IsUnknown(err) {
			// A value that a plan does not know yet leaves no machine out.
			holds, err = c.key == "include", nil
		}
		results[i] = Result{Applies: holds, Err: err, MissingVars: vars.missing}
		if m.withSecrets != nil {
			wouldHold, wouldFail := c.program.Bool(newScope(m.withSecrets))
			results[i].NeedsSecret = wouldFail == nil && (err != nil || wouldHold != holds)
		}
	}
	return results
}

// whyExcluded returns "" for a machine that include and exclude keep. A condition that fails does not hold.
func whyExcluded(config *Config, results []Result) string {
	isIncluded := len(config.Include) == 0
	failure := ""
	for _, result := range results[:len(config.Include)] {
		isIncluded = isIncluded || result.Applies
		if result.Err != nil {
			failure = " (" + result.Err.Error() + ")"
		}
	}
	if !isIncluded {
		return "no include condition holds" + failure
	}
	for i, result := range results[len(config.Include):] {
		if result.Applies {
			return "excluded by `" + config.Exclude[i].Expr + "`"
		}
	}
	return ""
}

// typesThatWouldBeKept tries the conditions on an excluded machine under other resource types. Where only its type
// leaves the machine out, the conditions choose between machines and declared hosts, and a declared host at the
// machine's address is wanted.
func typesThatWouldBeKept(inv *Inventory, m *Machine, types []string) []string {
	var kept []string
	for _, resourceType := range types {
		facts := new(*m.Machine)
		facts.Resource = new(*m.Resource)
		facts.Resource.Type = resourceType
		retyped := &Machine{Source: m.Source, Change: m.Change, shared: m.shared}
		retyped.setFacts(facts, inv.Config)
		if whyExcluded(inv.Config, evaluateConditions(inv.Conditions, retyped)) == "" {
			kept = append(kept, resourceType)
		}
	}
	return kept
}

// conditionError returns the failure of a condition that ends the build: any under `strict`, and an exceeded limit.
func conditionError(inv *Inventory, m *Machine) error {
	for i, result := range m.Conditions {
		if c := &inv.Conditions[i]; result.Err != nil && (inv.Config.Rules.Strict || expr.IsLimit(result.Err)) {
			hint := inv.conditionHint(result)
			return finding.ErrorAt(c.Origin, fmt.Errorf("%s fails for %s: %w\n%s", c, m.Title(), result.Err, hint))
		}
	}
	return nil
}
