package infer

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
)

// Kind is what a condition looks at. A smaller one is simpler.
type Kind int

// The kinds of condition.
const (
	Everything Kind = iota
	ByResource
	ByModule
	ByLabel
	ByKey
	ByName
	ByZone
	ByType
	// ByTwo joins two of the above with `and`.
	ByTwo
	ByPosition
	// BySeveral joins resources or modules with `or`.
	BySeveral
	// ByList names each machine.
	ByList
)

var kindTexts = map[Kind]string{
	Everything: "every machine", ByResource: "by resource", ByModule: "by module", ByLabel: "by label",
	ByKey: "by key", ByName: "by name", ByZone: "by zone", ByType: "by type", ByPosition: "by position",
	ByTwo: "by two facts", BySeveral: "by several resources or modules", ByList: "by a list of names",
}

func (k Kind) String() string { return kindTexts[k] }

// Condition is an expression that holds for some machines.
type Condition struct {
	Kind Kind
	Expr string
	// value is what the expression looks for, such as a label's value.
	value string
}

// featuresOf returns the simple conditions that hold for a machine.
func (c *Conditions) featuresOf(m *Machine) []Condition {
	var features []Condition
	add := func(kind Kind, value, expr string) {
		if value != "" && canQuote(value) {
			features = append(features, Condition{Kind: kind, Expr: expr, value: value})
		}
	}
	add(ByResource, m.Resource, "tf.resource == "+quote(m.Resource))
	if call, _, isRepeated := strings.Cut(m.Module, "["); isRepeated {
		add(ByModule, call, "(tf.module or '').startswith("+quote(call+"[")+")")
	}
	add(ByModule, m.Module, "tf.module == "+quote(m.Module))
	for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
		if m.Labels[key] != m.Name && canQuote(key) {
			add(ByLabel, m.Labels[key], c.label(key)+" == "+quote(m.Labels[key]))
		}
	}
	for _, tag := range slices.Compact(slices.Sorted(slices.Values(m.Tags))) {
		add(ByLabel, tag, quote(tag)+" in tf.tags")
	}
	// A key such as master-0 is one of a series, and a condition on it would not take in master-1.
	if key := m.Index.Text(); rawjson.IsString(m.Index.JSON()) && strings.TrimRight(key, "0123456789") == key {
		add(ByKey, key, "tf.index == "+quote(key))
	}
	for _, prefix := range prefixesOf(c.nameOf(m)) {
		add(ByName, prefix, c.nameFact+".startswith("+quote(prefix)+")")
	}
	words := strings.Split(c.nameOf(m), "-")[1:]
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		if isIdentifier(word) {
			add(ByName, word, quote(word)+" in "+c.nameFact+".split('-')")
		}
	}
	add(ByZone, m.Zone, "tf.zone == "+quote(m.Zone))
	add(ByType, m.Type, "tf.type == "+quote(m.Type))
	if index := m.Index.JSON(); index == "0" {
		add(ByPosition, "first", "tf.index == 0")
	} else if _, err := strconv.Atoi(index); err == nil {
		add(ByPosition, "rest", "tf.index is number and tf.index > 0")
	}
	return features
}

// label returns the expression for a label. It must not fail on a machine that lacks the label.
func (c *Conditions) label(key string) string {
	if c.labelCounts[key] == len(c.machines) {
		return "tf.labels" + member(key)
	}
	return "tf.labels.get(" + quote(key) + ")"
}

func (c *Conditions) nameOf(m *Machine) string {
	if c.nameFact == "tf.name" {
		return m.Name
	}
	return m.HCLName
}

// prefixesOf returns the starts of a name that end at a separator or before a number, the longest first.
// A prefix never ends inside a number, since web-1 would then take in web-10.
func prefixesOf(name string) []string {
	const separators, digits = "-_.", "0123456789"
	var prefixes []string
	for end := len(name) - 1; end > 1; end-- {
		last, next := name[end-1:end], name[end:end+1]
		if strings.Contains(separators, last) || strings.Contains(digits, next) && !strings.Contains(digits, last) {
			prefixes = append(prefixes, name[:end])
		}
	}
	return prefixes
}
