package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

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
	ByPosition
	// BySeveral joins resources or modules with `or`.
	BySeveral
	// ByList names each machine, and ByRest the few of a resource that are left out.
	ByList
	ByRest
)

var kindTexts = map[Kind]string{
	Everything: "every machine", ByResource: "by resource", ByModule: "by module", ByLabel: "by label",
	ByKey: "by key", ByName: "by name", ByZone: "by zone", ByType: "by type", ByPosition: "by position",
	BySeveral: "by several resources or modules", ByList: "by a list of names", ByRest: "the rest of a resource",
}

func (k Kind) String() string { return kindTexts[k] }

// A feature is a condition on one fact.
type feature struct {
	kind Kind
	// value is what expr looks for, such as a label's value.
	expr, value string
	// isOneInstance is set for a key of a resource or of a module.
	isOneInstance bool
	// label is the key of a label.
	label string
}

// binds reports whether the feature keeps out the machines of a resource or module that is added beside a machine.
// A new call of a module brings resources of the same names.
func (f feature) binds(m *Machine) bool {
	return f.kind == ByModule || f.kind == ByResource && m.Module == ""
}

// isNamedLike is true for web and webservers, but not for web1: that is one of them.
func (f feature) isNamedLike(subject string) bool {
	return areRelated(subject, f.value) && (f.kind == ByZone || lo.Every(numbersIn(subject), numbersIn(f.value)))
}

// featuresOf returns the features of a machine that it keeps when it is recreated. The first is its resource.
func (c *Conditions) featuresOf(m *Machine) []feature {
	features := []feature{{kind: ByResource, expr: "tf.resource == " + quote(m.Resource), value: m.Resource}}
	addFeature := func(f feature) {
		if f.value != "" && canQuote(f.value) && !c.values.ChangesIn(f.value) {
			features = append(features, f)
		}
	}
	add := func(kind Kind, value, expr string) { addFeature(feature{kind, expr, value, kind == ByKey, ""}) }
	// Resources such as web1 and web2 stand for a count.
	if stem := strings.TrimRight(m.Resource, "0123456789"); stem != m.Resource && c.seriesOf[m] != nil {
		add(ByResource, stem, "tf.resource is match("+quote(stem+"[0-9]+$")+")")
	}
	call, key, isRepeated := strings.Cut(m.Module, "[")
	if isRepeated {
		add(ByModule, call, "(tf.module or '').startswith("+quote(call+"[")+")")
	}
	if m.Module != "" && canQuote(m.Module) {
		expr := "tf.module == " + quote(m.Module)
		features = append(features, feature{ByModule, expr, cmp.Or(key, call), isRepeated, ""})
	}
	for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
		if m.Labels[key] != m.Name && canQuote(key) {
			expr := "tf.labels.get(" + quote(key) + ") == " + quote(m.Labels[key])
			addFeature(feature{kind: ByLabel, expr: expr, value: m.Labels[key], label: key})
		}
	}
	for _, tag := range slices.Compact(slices.Sorted(slices.Values(m.Tags))) {
		add(ByLabel, tag, quote(tag)+" in tf.tags")
	}
	if rawjson.IsString(m.Index.JSON()) {
		add(ByKey, m.Index.Text(), "tf.index == "+quote(m.Index.Text()))
	}
	// A machine that is added later may have no name.
	name := strings.Replace(c.nameFact, "tf.name", "(tf.name or '')", 1)
	for _, prefix := range prefixesOf(c.nameOf(m)) {
		add(ByName, prefix, name+".startswith("+quote(prefix)+")")
	}
	words := strings.Split(c.nameOf(m), "-")[1:]
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		if isIdentifier(word) {
			add(ByName, word, quote(word)+" in "+name+".split('-')")
		}
	}
	add(ByZone, m.Zone, "tf.zone == "+quote(m.Zone))
	add(ByType, m.Type, "tf.type == "+quote(m.Type))
	if index, hasPosition := c.positionOf(m); hasPosition && index == 0 {
		add(ByPosition, "first", "tf.index == 0")
	} else if hasPosition && c.seriesOf[m].hasRest() {
		add(ByPosition, "rest", "tf.index is number and tf.index > 0")
	}
	return features
}

// positionOf returns a machine's count.index, if that says what the machine is.
func (c *Conditions) positionOf(m *Machine) (int, bool) {
	index, isCount := m.count()
	return index, isCount && c.seriesOf[m].isByPosition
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
