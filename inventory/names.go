package inventory

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/inventory/internal/naming"
	"tf-inventory/state"
)

// A machine prefers the names from `hostnames`, in order, and after those the following ones.
const (
	plainName = iota
	withSource
	withType
	withSourceAndType
	withDigest
)

// nameWish is the name that a machine wants most.
type nameWish struct {
	naming.Choice
	// hostnames are the entries that apply to the machine, and trials has what each gave, up to the first name.
	hostnames []hostname
	trials    []trial
	// isProvisional is set when an entry would have given a name that a plan does not know yet.
	isProvisional bool
	// isDeclared is set when an ansible_host resource gave the name to a real machine.
	isDeclared bool
}

// wishName finds the first preference that gives a name. secrets is the machine with its sensitive values, or nil.
func wishName(m, secrets *foundMachine, hostnames []hostname) (nameWish, error) {
	wish := nameWish{hostnames: hostnames}
	for rank := range hostnames {
		entry := &hostnames[rank]
		name, tried := entry.of(m)
		if expr.IsLimit(tried.err) {
			return wish, located(entry.Origin, fmt.Errorf("%s fails for %s: %w", entry, m.title(), tried.err))
		}
		if secrets != nil {
			secretName, _ := entry.of(secrets)
			tried.needsSecret = secretName != name
		}
		// The warnings sum the trials up by the entries of the config, which does not have this one.
		if !entry.isImplied {
			wish.trials = append(wish.trials, tried)
		}
		if strings.Contains(name, state.Unknown) {
			wish.isProvisional = true
			continue
		}
		wish.Choice = naming.Choice{Name: naming.Clean(name), Rank: rank}
		if wish.Name != "" {
			return wish, nil
		}
	}
	var err error
	wish.Choice, err = nextName(m, hostnames, len(hostnames)-1)
	return wish, err
}

// nextName returns the first preference after the given rank that gives a name.
func nextName(m *foundMachine, hostnames []hostname, afterRank int) (naming.Choice, error) {
	for rank := afterRank + 1; rank <= len(hostnames)+withDigest; rank++ {
		name := ""
		if rank >= len(hostnames) {
			name = fallbackName(m, rank-len(hostnames))
		} else if given, _ := hostnames[rank].of(m); !strings.Contains(given, state.Unknown) {
			name = given
		}
		if clean := naming.Clean(name); clean != "" {
			return naming.Choice{Name: clean, Rank: rank}, nil
		}
	}
	return naming.Choice{}, fmt.Errorf("%s is in the inventory twice, with nothing to tell the two apart\n"+
		"name each source and each output only once", m.title())
}

// fallbackName returns a name that needs no config, or "" if that kind of name would tell nothing apart.
func fallbackName(m *foundMachine, kind int) string {
	base := m.hclName()
	if m.isDeclared() && naming.Clean(m.Name) != "" {
		base = m.Name
	}
	hasOtherSources := len(m.source.input.sources) > 1
	switch {
	case kind == plainName:
		return base
	case kind == withSource && hasOtherSources:
		return m.source.Name + "-" + base
	case kind == withType:
		return base + "-" + m.Resource.Type
	case kind == withSourceAndType && hasOtherSources:
		return m.source.Name + "-" + base + "-" + m.Resource.Type
	case kind == withDigest:
		identity := fmt.Appendf(nil, "%q %q %q %q", m.source.Name, m.title(), m.ID, m.PrivateIP+m.PublicIP)
		digest := sha256.Sum256(identity)
		return fmt.Sprintf("%s-%x", base, digest[:6])
	}
	return ""
}

// isDeclared reports whether the machine only stands for a host that an output or an ansible_host resource names.
func (m *foundMachine) isDeclared() bool {
	return m.Resource.Type == machine.OutputType || declared.Is(machine.TypeOf(m.Resource))
}

// localhost is the name by which plays mean the control node. A machine that took it would capture those plays.
const localhost = "localhost"

// settleNames returns a name for each machine. No two are the same.
func settleNames(machines []*chosenMachine) ([]naming.Choice, error) {
	wanted := make([]naming.Choice, len(machines))
	reserved := []string{localhost}
	for i, m := range machines {
		wanted[i] = m.wish.Choice
		if m.wish.Name == localhost && m.isDeclared() {
			reserved = nil // Whoever declares a host of that name means it.
		}
	}
	return naming.Settle(wanted, reserved, func(i, afterRank int) (naming.Choice, error) {
		return nextName(machines[i].foundMachine, machines[i].wish.hostnames, afterRank)
	})
}
