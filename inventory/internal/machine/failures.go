package machine

import "fmt"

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
		if !works[rule] {
			errs = append(errs, fmt.Errorf("%s fails on every machine: %w", rule.title, firstError[rule]))
		}
	}
	return errs
}
