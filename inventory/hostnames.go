package inventory

import (
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

// hostname is a compiled Hostname.
type hostname struct {
	Hostname
	name, prefix namePart
}

// namePart gives a text for a machine, or "".
type namePart func(*candidate) (string, error)

func compileHostnames(list []Hostname) ([]hostname, error) {
	if len(list) == 0 {
		cloudName := func(c *candidate) (string, error) { return c.Name, nil }
		return []hostname{{Hostname: Hostname{Name: "tf.name"}, name: cloudName}}, nil
	}
	compiled := make([]hostname, len(list))
	for i, h := range list {
		var err error
		compiled[i].Hostname = h
		if compiled[i].name, err = compileNamePart(h.Origin, h.Name); err != nil {
			return nil, err
		}
		if isWord(h.Prefix) {
			compiled[i].prefix = attributeOrWord(h.Prefix)
		} else if h.Prefix != "" {
			if compiled[i].prefix, err = compileNamePart(h.Origin, h.Prefix); err != nil {
				return nil, err
			}
		}
	}
	return compiled, nil
}

func compileNamePart(origin, source string) (namePart, error) {
	if keys, ok := strings.CutPrefix(source, "tag:"); ok {
		return fromLabels(keys), nil
	}
	program, err := compileAt(origin, "hostnames", source, expr.Compile)
	return func(c *candidate) (string, error) {
		raw, err := program.JSON(c)
		if raw == "true" || raw == "false" {
			return "", nil
		}
		return rawjson.Text(raw), err
	}, err
}

// fromLabels reads `KEY`, which gives the label's value, and `KEY=VALUE`, which gives KEY_VALUE if the label has it.
// Of several, with commas between them, the first that gives something counts.
func fromLabels(keys string) namePart {
	return func(c *candidate) (string, error) {
		for entry := range strings.SplitSeq(keys, ",") {
			key, value, exact := strings.Cut(entry, "=")
			for _, label := range c.Labels {
				switch {
				case label.Key != key || label.Value == "":
				case !exact:
					return label.Value, nil
				case label.Value == value:
					return key + "_" + value, nil
				}
			}
		}
		return "", nil
	}
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r == '.' || r == '/' || breaksPatterns(r) })
}

func attributeOrWord(word string) namePart {
	return func(c *candidate) (string, error) {
		if raw, ok := c.Lookup(word); ok {
			return rawjson.Text(raw), nil
		}
		return word, nil
	}
}

func (h *hostname) of(c *candidate) (string, error) {
	name, err := h.name(c)
	if name == "" || h.prefix == nil {
		return name, err
	}
	prefix, err := h.prefix(c)
	if prefix == "" {
		return name, onlyIfLimit(err)
	}
	return prefix + h.Separator + name, nil
}

func onlyIfLimit(err error) error {
	if expr.IsLimit(err) {
		return err
	}
	return nil
}

func (h *hostname) String() string {
	return "hostnames[" + h.Name + "]"
}
