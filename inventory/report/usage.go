package report

import (
	"errors"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
	"tf-inventory/inventory"
)

// usage sums up what one expression of the config gave for all machines.
type usage struct {
	tried, applied int
	failures       []failure
	// tooEarly is a variable that the expression asked for, and that is set only after it runs.
	tooEarly, tooEarlyHint string
	// needSecrets are the machines for which a sensitive value would have made a difference.
	needSecrets []*inventory.Machine
}

// failure is the result of an expression that failed for a machine.
type failure struct {
	inventory.Result
	machine *inventory.Machine
}

func (u *usage) add(m *inventory.Machine, t inventory.Result) {
	u.tried++
	if t.Applies {
		u.applied++
	}
	if t.NeedsSecret {
		u.needSecrets = append(u.needSecrets, m)
	}
	if t.Err != nil {
		u.failures = append(u.failures, failure{t, m})
	}
}

func (u *usage) alwaysFailed() bool { return u.tried > 0 && len(u.failures) == u.tried }

func (u *usage) neverApplied() bool { return u.tried > 0 && u.applied == 0 }

// ruleUsage sums up each entry of compose, groups and keyed_groups.
func ruleUsage(inv *inventory.Inventory) []usage {
	usages := make([]usage, len(inv.Rules))
	for _, h := range machineHosts(inv) {
		m := h.Machine
		for i, outcome := range m.Outcomes {
			t := inventory.Result{Applies: len(outcome.Groups) > 0 || outcome.Err == nil && outcome.Value != ""}
			if outcome.Err != nil && isFailure(outcome.Err) {
				t.Err = outcome.Err
			}
			usages[i].add(m, t)
		}
		for _, i := range m.RulesNeedingSecrets {
			usages[i].needSecrets = append(usages[i].needSecrets, m)
		}
	}
	return usages
}

// isFailure is false for an unusable address, which has a warning of its own, for an empty key, and for what a plan
// does not know.
func isFailure(err error) bool {
	isRefused := errors.Is(err, inventory.ErrBadAddress) || errors.Is(err, inventory.ErrNoAddress)
	return !isRefused && !groups.IsEmptyKey(err) && !expr.IsUnknown(err)
}

// resultUsage sums up each of the count conditions or entries of hostnames, whose results the function returns.
func resultUsage(inv *inventory.Inventory, count int, resultsOf func(*inventory.Machine) []inventory.Result) []usage {
	usages := make([]usage, count)
	for _, m := range inv.Machines {
		for i, t := range resultsOf(m) {
			usages[i].add(m, t)
			if name, hint := inv.LateVar(t); name != "" {
				usages[i].tooEarly, usages[i].tooEarlyHint = name, hint
			}
		}
	}
	return usages
}

func conditionUsage(inv *inventory.Inventory) []usage {
	return resultUsage(inv, len(inv.Conditions), func(m *inventory.Machine) []inventory.Result { return m.Conditions })
}

func hostnameUsage(inv *inventory.Inventory) []usage {
	return resultUsage(inv, len(inv.Config.Hostnames), func(m *inventory.Machine) []inventory.Result {
		if !m.IsHost() {
			return nil
		}
		return m.Hostnames
	})
}
