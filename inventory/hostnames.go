package inventory

import (
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/naming"
)

// hostname is a compiled Hostname.
type hostname struct {
	Hostname
	name, prefix namePart
	// isImplied is set for the entry that an empty `hostnames` stands for.
	isImplied bool
}

// namePart gives a text for a machine, or "". The trial says what went wrong on the way.
type namePart func(*foundMachine) (string, trial)

func (h *hostname) String() string { return "hostnames[" + h.Name + "]" }

var byCloudName = hostname{
	Hostname:  Hostname{Name: "tf.name"},
	name:      func(m *foundMachine) (string, trial) { return m.Name, trial{} },
	isImplied: true,
}

func (b *Builder) compileHostnames() error {
	if len(b.config.Hostnames) == 0 {
		b.hostnames = []hostname{byCloudName}
	}
	for _, entry := range b.config.Hostnames {
		name, err := compileNamePart(entry.Origin, entry.Name)
		if err != nil {
			return err
		}
		prefix, err := compilePrefix(entry.Origin, entry.Prefix)
		if err != nil {
			return err
		}
		b.hostnames = append(b.hostnames, hostname{Hostname: entry, name: name, prefix: prefix})
	}
	return nil
}

func compilePrefix(origin, source string) (namePart, error) {
	isWord := !strings.ContainsAny(source, "./") && !strings.ContainsFunc(source, naming.IsSpecial)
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
	return func(m *foundMachine) (string, trial) {
		vars := newScope(m)
		raw, err := program.JSON(vars)
		tried := trial{err: err, missing: vars.missing}
		if raw == "true" || raw == "false" {
			return "", tried
		}
		return rawjson.Text(raw), tried
	}, nil
}

// fromLabels reads `KEY`, which gives the label's value, and `KEY=VALUE`, which gives KEY_VALUE if the label has it.
// Of several, with commas between them, the first that gives something counts.
func fromLabels(keys string) namePart {
	return func(m *foundMachine) (string, trial) {
		for entry := range strings.SplitSeq(keys, ",") {
			key, value, hasValue := strings.Cut(entry, "=")
			for _, label := range m.Labels {
				switch {
				case label.Key != key || label.Value == "":
				case !hasValue:
					return label.Value, trial{}
				case label.Value == value:
					return key + "_" + value, trial{}
				}
			}
		}
		return "", trial{}
	}
}

func attributeOrWord(word string) namePart {
	return func(m *foundMachine) (string, trial) {
		if raw, found := newScope(m).Lookup(word); found {
			return rawjson.Text(raw), trial{}
		}
		return word, trial{}
	}
}

// of returns the name that the entry gives a machine, or "".
func (h *hostname) of(m *foundMachine) (string, trial) {
	name, tried := h.name(m)
	tried.applies = name != ""
	if name == "" || h.prefix == nil {
		return name, tried
	}
	prefix, triedPrefix := h.prefix(m)
	tried.missing = append(tried.missing, triedPrefix.missing...)
	switch {
	case expr.IsLimit(triedPrefix.err):
		return "", triedPrefix
	case prefix == "":
		return name, tried
	}
	return prefix + h.Separator + name, tried
}
