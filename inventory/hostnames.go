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
}

// namePart gives a text for a machine, or "".
type namePart func(*scope) (string, error)

func (h *hostname) String() string { return "hostnames[" + h.Name + "]" }

// byCloudName is what an empty `hostnames` stands for.
var byCloudName = hostname{
	Hostname: Hostname{Name: "tf.name"},
	name:     func(s *scope) (string, error) { return s.machine.Name, nil },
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
	return func(s *scope) (string, error) {
		raw, err := program.JSON(s)
		if raw == "true" || raw == "false" {
			return "", nil
		}
		return rawjson.Text(raw), err
	}, nil
}

// fromLabels reads `KEY`, which gives the label's value, and `KEY=VALUE`, which gives KEY_VALUE if the label has it.
// Of several, with commas between them, the first that gives something counts.
func fromLabels(keys string) namePart {
	return func(s *scope) (string, error) {
		for entry := range strings.SplitSeq(keys, ",") {
			key, value, hasValue := strings.Cut(entry, "=")
			for _, label := range s.machine.Labels {
				switch {
				case label.Key != key || label.Value == "":
				case !hasValue:
					return label.Value, nil
				case label.Value == value:
					return key + "_" + value, nil
				}
			}
		}
		return "", nil
	}
}

func attributeOrWord(word string) namePart {
	return func(s *scope) (string, error) {
		missingBefore := s.missing
		if raw, found := s.Lookup(word); found {
			return rawjson.Text(raw), nil
		}
		s.missing = missingBefore // The word stands for itself, so nothing is missing.
		return word, nil
	}
}

// of returns the name that the entry gives a machine, or "".
func (h *hostname) of(s *scope) (string, error) {
	name, err := h.name(s)
	if name == "" || h.prefix == nil {
		return name, err
	}
	prefix, err := h.prefix(s)
	switch {
	case expr.IsLimit(err):
		return "", err
	case prefix == "":
		return name, nil
	}
	return prefix + h.Separator + name, nil
}
