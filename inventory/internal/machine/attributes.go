package machine

import (
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
)

var labelAttributes = []string{"labels", "effective_labels", "terraform_labels", "tags", "tags_all", "freeform_tags"}

// IsLabelAttribute reports whether some provider keeps its labels in an attribute of that name.
func IsLabelAttribute(name string) bool { return slices.Contains(labelAttributes, name) }

// AppendAttributes appends an object of the named attributes. With all, it also has every other attribute
// except those that may carry a secret.
func (m *Machine) AppendAttributes(out []byte, names []string, all bool) []byte {
	out = append(out, '{')
	for name, value := range rawjson.Members(m.Attributes.Raw()) {
		switch {
		case slices.Contains(names, name), all && slices.Contains(labelAttributes, name):
			out = appendValue(rawjson.AppendKey(out, name), value, false)
		case all && secret.MayShowAttribute(name):
			out = appendValue(rawjson.AppendKey(out, name), value, true)
		}
	}
	return append(out, '}')
}

func appendValue(out []byte, raw string, dropSecrets bool) []byte {
	switch {
	case raw == rawjson.Sensitive:
		return append(out, "null"...)
	case rawjson.IsObject(raw):
		out = append(out, '{')
		for key, value := range rawjson.Members(raw) {
			if !dropSecrets || secret.MayShowKey(key) {
				out = appendValue(rawjson.AppendKey(out, key), value, dropSecrets)
			}
		}
		return append(out, '}')
	case rawjson.IsArray(raw):
		out = append(out, '[')
		for element := range rawjson.Elements(raw) {
			out = appendValue(rawjson.AppendComma(out), element, dropSecrets)
		}
		return append(out, ']')
	}
	return rawjson.AppendCompact(out, raw)
}
