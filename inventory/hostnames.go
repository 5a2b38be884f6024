package inventory

import (
	"cmp"
	"fmt"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
)

// findWantedNames records each machine's first choice of a name. A declared host has its name, so `hostnames` does
// not apply to it.
func findWantedNames(inv *Inventory, entries []hostname) {
	candidates := inv.machinesAndDeclaredHosts()
	_ = parallel.Each(len(candidates), func(i int) error {
		m := candidates[i]
		if i < len(inv.Machines) {
			m.nameEntries = entries
		}
		if m.IsHost() || m.IsExcluded {
			choice := firstChoice(m)
			m.WantedName, m.wantedRank = choice.name, choice.rank
		}
		return nil
	})
}

func firstChoice(m *Machine) nameChoice {
	for rank := range m.nameEntries {
		entry := &m.nameEntries[rank]
		name, result := entry.of(m)
		if !entry.isImplied {
			if m.withSecrets != nil {
				secretName, _ := entry.of(m.withSecrets)
				result.NeedsSecret = secretName != name
			}
			m.Hostnames = append(m.Hostnames, result)
		}
		if strings.Contains(name, rawjson.Unknown) {
			m.HasProvisionalName = true
		} else if clean := ansible.CleanHostName(name); clean != "" {
			return nameChoice{clean, rank}
		}
	}
	choice, _ := nextName(m, len(m.nameEntries)-1) // The last fallback always gives a name.
	return choice
}

// hostnameError returns the failure of an entry that has exceeded a limit. A machine that is left out needs no name.
func hostnameError(m *Machine) error {
	for i, result := range m.Hostnames {
		if entry := &m.nameEntries[i]; m.IsHost() && expr.IsLimit(result.Err) {
			return finding.ErrorAt(entry.Origin, fmt.Errorf("%s fails for %s: %w", entry, m.Title(), result.Err))
		}
	}
	return nil
}

// hostname is a compiled Hostname.
type hostname struct {
	Hostname
	name, prefix namePart
	// isImplied is set for the entry that an empty `hostnames` stands for.
	isImplied bool
}

// namePart gives a text for a machine, or "". The Result says what went wrong on the way.
type namePart func(*Machine) (string, Result)

func (h Hostname) String() string { return "hostnames[" + h.Name + "]" }

var byCloudName = hostname{
	Hostname:  Hostname{Name: "tf.name"},
	name:      func(m *Machine) (string, Result) { return m.Name, Result{} },
	isImplied: true,
}

func compileHostnames(entries []Hostname) ([]hostname, error) {
	if len(entries) == 0 {
		return []hostname{byCloudName}, nil
	}
	var compiled []hostname
	for _, entry := range entries {
		name, nameErr := compileNamePart(entry.Origin, entry.Name)
		prefix, prefixErr := compilePrefix(entry.Origin, entry.Prefix)
		if err := cmp.Or(nameErr, prefixErr); err != nil {
			return nil, err
		}
		compiled = append(compiled, hostname{Hostname: entry, name: name, prefix: prefix})
	}
	return compiled, nil
}

func compilePrefix(origin, source string) (namePart, error) {
	isWord := !strings.ContainsAny(source, "./") && !strings.ContainsFunc(source, ansible.IsSpecial)
	switch {
	case source == "":
		return nil, nil
	case isWord:
		return attributeOrWord(source), nil
	}
	return compileNamePart(origin, source)
}

func compileNamePart(origin, source string) (namePart, error) {
	if keys, isLabel := strings.CutPrefix(source, "tag:"); isLabel {
		return fromLabels(keys), nil
	}
	program, err := compileAt(origin, "hostnames", source, expr.Compile)
	if err != nil {
		return nil, err
	}
	return func(m *Machine) (string, Result) {
		vars := newScope(m)
		raw, err := program.JSON(vars)
		result := Result{Err: err, MissingVars: vars.missing}
		if raw == "true" || raw == "false" {
			return "", result
		}
		return rawjson.Text(raw), result
	}, nil
}

// fromLabels reads `KEY`, which gives the label's value, and `KEY=VALUE`, which gives KEY_VALUE if the label has it.
// Of several, with commas between them, the first that gives something counts.
func fromLabels(keys string) namePart {
	return func(m *Machine) (string, Result) {
		for entry := range strings.SplitSeq(keys, ",") {
			key, value, hasValue := strings.Cut(entry, "=")
			for _, label := range m.Labels {
				switch {
				case label.Key != key || label.Value == "":
				case !hasValue:
					return label.Value, Result{}
				case label.Value == value:
					return key + "_" + value, Result{}
				}
			}
		}
		return "", Result{}
	}
}

func attributeOrWord(word string) namePart {
	return func(m *Machine) (string, Result) {
		if raw, found := newScope(m).Lookup(word); found {
			return rawjson.Text(raw), Result{}
		}
		return word, Result{}
	}
}

// of returns the name that the entry gives a machine, or "".
func (h *hostname) of(m *Machine) (string, Result) {
	name, result := h.name(m)
	result.Applies = name != ""
	if name == "" || h.prefix == nil {
		return name, result
	}
	prefix, prefixResult := h.prefix(m)
	result.MissingVars = append(result.MissingVars, prefixResult.MissingVars...)
	switch {
	case expr.IsLimit(prefixResult.Err):
		return "", prefixResult
	case prefix == "":
		return name, result
	}
	return prefix + h.Separator + name, result
}
