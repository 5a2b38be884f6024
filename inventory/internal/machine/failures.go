package machine

import (
	"cmp"
	"fmt"

	"tf-inventory/internal/rawjson"
)

// FailingRules returns an error for each of the user's fact expressions that fails on every machine that it is for.
func FailingRules(machines []*Machine) []error {
	var order []*probe
	failures, works := map[*probe]error{}, map[*probe]bool{}
	for _, m := range machines {
		if m.kind == nil {
			continue
		}
		for _, probes := range m.kind.facts {
			if len(probes) == 0 || probes[0].title == "" || works[&probes[0]] {
				continue
			}
			p, attributes := &probes[0], rawjson.NewIndex(cmp.Or(m.exempt, m.Attributes.Raw()))
			if _, err := p.program.JSON(&attributes); err == nil {
				works[p] = true
			} else if failures[p] == nil {
				order, failures[p] = append(order, p), err
			}
		}
	}
	var errs []error
	for _, p := range order {
		if !works[p] {
			errs = append(errs, fmt.Errorf("%s fails on every machine: %w", p.title, failures[p]))
		}
	}
	return errs
}
