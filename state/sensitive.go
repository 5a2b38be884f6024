package state

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
)

// mask is the tree of an instance's sensitive paths. List positions are keys too, in decimal.
type mask struct {
	whole bool
	parts map[string]*mask
}

// Redacted returns the attributes without the values that Terraform marks sensitive, and without the unmarked copies
// that providers make of them. A sensitive list element is replaced by placeholder, which is JSON text, so that the
// other elements keep their positions.
func (i *Instance) Redacted(placeholder string) string {
	return cmp.Or(i.sensitive.redact(i.Attributes, placeholder), "{}")
}

// redact returns what may be seen of a value, or "". A mask that does not fit the value hides all of it.
func (m *mask) redact(value, placeholder string) string {
	switch {
	case m == nil || value == "":
		return value
	case m.whole:
		return ""
	case rawjson.IsObject(value):
		out := []byte{'{'}
		for key, member := range rawjson.Members(value) {
			if original := originalOf(key); original != "" {
				member = m.parts[original].redact(member, placeholder)
			}
			member = m.parts[key].redact(member, placeholder)
			if member != "" {
				out = rawjson.AppendMember(out, key, member)
			}
		}
		return string(append(out, '}'))
	case rawjson.IsArray(value) && m.hasOnlyPositions():
		out, position := []byte{'['}, 0
		for element := range rawjson.Elements(value) {
			visible := m.parts[strconv.Itoa(position)].redact(element, placeholder)
			out = append(rawjson.AppendComma(out), cmp.Or(visible, placeholder)...)
			position++
		}
		return string(append(out, ']'))
	case value == "null":
		return value
	}
	return ""
}

func (m *mask) hasOnlyPositions() bool {
	for key := range m.parts {
		if n, err := strconv.Atoi(key); err != nil || strconv.Itoa(n) != key {
			return false
		}
	}
	return true
}

func (m *mask) set(key string, part *mask) {
	if m.parts == nil {
		m.parts = map[string]*mask{}
	}
	m.parts[key] = part
}

// with returns a mask that hides what either of two does.
func (m *mask) with(other *mask) *mask {
	if m == nil || other == nil {
		return cmp.Or(m, other)
	}
	both := &mask{whole: m.whole || other.whole, parts: maps.Clone(m.parts)}
	for key, part := range other.parts {
		both.set(key, part.with(m.parts[key]))
	}
	return both
}

// maskFromPaths reads the `sensitive_attributes` of a version 4 state.
func maskFromPaths(paths string) (*mask, bool) {
	if rawjson.IsEmpty(paths) {
		return nil, true
	}
	root := &mask{}
	for path := range rawjson.Elements(paths) {
		if !rawjson.IsArray(path) {
			return nil, false
		}
		m := root
		for step := range rawjson.Elements(path) {
			key := rawjson.Get(step, "value")
			if rawjson.IsObject(key) {
				key = rawjson.Get(key, "value")
			}
			key = rawjson.Text(key)
			// The element of a set is named by its whole value. Then all of the set is hidden.
			if key == "" {
				break
			}
			if m.parts[key] == nil {
				m.set(key, &mask{})
			}
			m = m.parts[key]
		}
		m.whole = true
	}
	return root, rawjson.IsArray(paths)
}

// maskFromMirror reads the `sensitive_values` of `show -json`, which has the value's shape with true at each secret.
func maskFromMirror(mirror string) *mask {
	if !strings.Contains(mirror, "true") {
		return nil
	}
	m := &mask{whole: mirror == "true"}
	add := func(key, inner string) {
		if part := maskFromMirror(inner); part != nil {
			m.set(key, part)
		}
	}
	for key, inner := range rawjson.Members(mirror) {
		add(key, inner)
	}
	position := 0
	for inner := range rawjson.Elements(mirror) {
		add(strconv.Itoa(position), inner)
		position++
	}
	if !m.whole && m.parts == nil {
		return nil
	}
	return m
}
