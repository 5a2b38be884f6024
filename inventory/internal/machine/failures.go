package machine

import (
	"errors"
	"fmt"
	"strings"

	"tf-inventory/internal/expr"
)

// ErrNoSuchAttribute marks a rule that reads an attribute which its type lacks. A state has every attribute of a
// type, even an empty one, so the name is a slip. The machines would lose their names, addresses or groups to it.
var ErrNoSuchAttribute = errors.New("which no machine has")

// FailingRules returns an error for each of the user's fact expressions that fails on every machine that it is for.
func FailingRules(machines []*Machine) []error {
	var failed []*probe
	firstError, works := map[*probe]error{}, map[*probe]bool{}
	for _, m := range machines {
		if m.kind == nil {
			continue
		}
		for fact, probes := range m.kind.facts {
			if !m.kind.isAmended(Fact(fact)) || works[&probes[0]] {
				continue
			}
			rule := &probes[0]
			if _, err := rule.program.JSON(m.allAttributes()); err == nil {
				works[rule] = true
			} else if firstError[rule] == nil {
				failed = append(failed, rule)
				firstError[rule] = err
			}
		}
	}
	var errs []error
	for _, rule := range failed {
		missing, _ := expr.AsUndefined(firstError[rule])
		switch {
		case works[rule]:
		case missing.Source != "" && !strings.ContainsAny(missing.Source, ".[|("):
			errs = append(errs, fmt.Errorf("%s reads %s, %w", rule.title, missing.Source, ErrNoSuchAttribute))
		default:
			errs = append(errs, fmt.Errorf("%s fails on every machine: %w", rule.title, firstError[rule]))
		}
	}
	return errs
}
