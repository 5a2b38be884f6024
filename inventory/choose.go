package inventory

import (
	"fmt"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/parallel"
)

// chosenMachine is a machine with the decision whether it becomes a host.
type chosenMachine struct {
	*foundMachine
	// whyNot is empty if the machine becomes a host.
	whyNot string
	// isExcluded is set when include or exclude gave whyNot.
	isExcluded bool
	// conditions has what each entry of include and exclude gave.
	conditions []trial
	// wish is the name that the machine wants. An excluded machine has one too, by which a declaration may mean it.
	wish nameWish
}

// condition is an entry of include or exclude.
type condition struct {
	Expression
	// key is "include" or "exclude".
	key     string
	program *expr.Program
}

// trial is what a condition or an entry of hostnames gave for one machine.
type trial struct {
	// applies is set if the condition holds, or the entry gave a name.
	applies bool
	err     error
	// missing has the variables that the expression asked for in vain.
	missing []string
	// needsSecret is set when a sensitive value would have made a difference.
	needsSecret bool
}

func (c *condition) String() string { return c.key + "[" + c.Expr + "]" }

func (b *Builder) compileConditions() error {
	for _, entry := range b.config.Include {
		b.conditions = append(b.conditions, condition{Expression: entry, key: "include"})
	}
	for _, entry := range b.config.Exclude {
		b.conditions = append(b.conditions, condition{Expression: entry, key: "exclude"})
	}
	for i, c := range b.conditions {
		program, err := compileAt(c.Origin, c.key, c.Expr, expr.CompileCondition)
		if err != nil {
			return err
		}
		b.conditions[i].program = program
	}
	return nil
}

// chooseMachines decides which machines become hosts, and finds the name that each wants.
func (b *Builder) chooseMachines(found []*foundMachine) ([]chosenMachine, error) {
	chosen := make([]chosenMachine, len(found))
	err := parallel.Each(len(found), func(i int) (err error) {
		chosen[i], err = b.choose(found[i], b.hostnames)
		return err
	})
	return chosen, err
}

func (b *Builder) choose(m *foundMachine, hostnames []hostname) (chosenMachine, error) {
	chosen := chosenMachine{foundMachine: m, whyNot: m.SkipReason}
	if b.config.RootModuleOnly && len(m.Resource.Module) > 0 {
		chosen.whyNot = "in a child module, and search_child_modules is false"
	}
	if chosen.whyNot != "" {
		return chosen, nil
	}
	var secrets *foundMachine
	if len(b.conditions)+len(b.config.Hostnames) > 0 {
		secrets = b.withSecrets(m)
	}
	var err error
	chosen.conditions, err = b.tryConditions(m, secrets)
	if err != nil {
		return chosen, err
	}
	chosen.whyNot = b.whyExcluded(chosen.conditions)
	chosen.isExcluded = chosen.whyNot != ""
	chosen.wish, err = wishName(m, secrets, hostnames)
	if chosen.isExcluded {
		return chosen, nil // A machine that is left out need not be one that can be named.
	}
	return chosen, err
}

// tryConditions evaluates include and exclude. secrets is the machine with its sensitive values, or nil.
func (b *Builder) tryConditions(m, secrets *foundMachine) ([]trial, error) {
	if len(b.conditions) == 0 {
		return nil, nil
	}
	trials := make([]trial, len(b.conditions))
	vars := newScope(m)
	for i := range b.conditions {
		c := &b.conditions[i]
		holds, err := c.program.Bool(vars)
		if expr.IsUnknown(err) {
			// A value that a plan does not know yet leaves no machine out.
			holds, err = c.key == "include", nil
		}
		trials[i] = trial{applies: holds, err: err, missing: vars.takeMissing()}
		if err != nil && (b.config.Rules.Strict || expr.IsLimit(err)) {
			hint := b.conditionHint(trials[i])
			return nil, located(c.Origin, fmt.Errorf("%s fails for %s: %w\n%s", c, m.title(), err, hint))
		}
		if secrets != nil {
			wouldHold, wouldFail := c.program.Bool(newScope(secrets))
			trials[i].needsSecret = wouldFail == nil && (err != nil || wouldHold != holds)
		}
	}
	return trials, nil
}

// whyExcluded returns "" for a machine that include and exclude keep. A condition that fails does not hold.
func (b *Builder) whyExcluded(trials []trial) string {
	isIncluded := len(b.config.Include) == 0
	failure := ""
	for _, t := range trials[:len(b.config.Include)] {
		isIncluded = isIncluded || t.applies
		if t.err != nil {
			failure = " (" + t.err.Error() + ")"
		}
	}
	if !isIncluded {
		return "no include condition holds" + failure
	}
	for i, t := range trials[len(b.config.Include):] {
		if t.applies {
			return "excluded by `" + b.config.Exclude[i].Expr + "`"
		}
	}
	return ""
}
