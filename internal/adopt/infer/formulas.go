package infer

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// formula is an expression with the JSON value that it gives a machine, or "".
type formula struct {
	expr string
	of   func(*Machine) string
	// isConstant is set if the expression gives every machine the same.
	isConstant bool
	// place is set for a constant that is one attribute of another resource.
	place *Place
}

func textFact(expr string, of func(*Machine) string) formula {
	return formula{expr: expr, of: func(m *Machine) string {
		if text := of(m); text != "" {
			return rawjson.Quote(text)
		}
		return ""
	}}
}

// identities are the facts that tell one machine from another.
var identities = []formula{
	textFact("tf.name", func(m *Machine) string { return m.Name }),
	textFact("tf.public_ip", func(m *Machine) string { return m.PublicIP }),
	textFact("tf.private_ip", func(m *Machine) string { return m.PrivateIP }),
	textFact("tf.fqdn", func(m *Machine) string { return m.FQDN }),
	textFact("tf.ipv6", func(m *Machine) string { return m.IPv6 }),
	textFact("tf.id", func(m *Machine) string { return m.ID }),
	textFact("tf.hcl_name", func(m *Machine) string { return m.HCLName }),
	textFact("tf.public_ip"+withDashes, func(m *Machine) string { return dashed(m.PublicIP) }),
	textFact("tf.private_ip"+withDashes, func(m *Machine) string { return dashed(m.PrivateIP) }),
}

var publicOrPrivate = textFact("(tf.public_ip or tf.private_ip)",
	func(m *Machine) string { return cmp.Or(m.PublicIP, m.PrivateIP) })

// traits are the facts that machines may share.
var traits = []formula{
	{expr: "tf.index", of: func(m *Machine) string { return m.Index.JSON() }},
	textFact("tf.resource", func(m *Machine) string { return m.Resource }),
	textFact(moduleKeyExpr, (*Machine).moduleKey),
	textFact("tf.zone", func(m *Machine) string { return m.Zone }),
	textFact("tf.user", func(m *Machine) string { return m.User }),
}

// candidates yields the formulas that give one machine its value, the most believable first.
// varies says whether the machines that the formula is for have different values.
func (p *problem) candidates(m *Machine, varies bool) iter.Seq[formula] {
	return func(yield func(formula) bool) {
		shared := func(*Machine, bool) []formula { return p.sharedFormula(m) }
		steps := []func(*Machine, bool) []formula{p.facts, p.attributes, p.counterpart, p.templates, shared}
		if p.IsShared {
			steps = slices.Insert(steps, 0, shared)
		}
		for _, step := range steps {
			for _, candidate := range step(m, varies) {
				if !yield(candidate) {
					return
				}
			}
		}
	}
}

func (p *problem) sharedFormula(m *Machine) []formula {
	value := p.Values[m]
	expr, _ := p.values.Shared(p.Variable, value)
	if expr == "" {
		return nil
	}
	shared := formula{expr: expr, of: func(*Machine) string { return value }, isConstant: true}
	if place, isFound := p.values.Best(p.Variable, rawjson.Text(value)); isFound && place.Expr() == expr {
		shared.place = &place
	}
	return []formula{shared}
}

// counterpart reads the instance of another resource that has the machine's index or key, such as its disk.
func (p *problem) counterpart(m *Machine, varies bool) []formula {
	place, isFound := p.values.Best(p.Variable, rawjson.Text(p.Values[m]))
	isParallel := isFound && place.Resource != nil && place.index == m.Index && m.Index.Text() != ""
	// With one machine, the address of another machine may as well be meant for all that follow.
	isOwn := varies || p.isAlone && !place.isMachine && !p.IsShared
	if !isParallel || !isOwn || place.Suffix != "" {
		return nil
	}
	attributesOf := map[state.Index]string{}
	for _, instance := range place.Resource.Instances {
		if !instance.Deposed {
			attributesOf[instance.Index] = instance.Attributes
		}
	}
	read := func(m *Machine) string { return follow(attributesOf[m.Index], place.Path) }
	return p.appendIfEqual(nil, formula{expr: place.exprAt("tf.index"), of: read}, m)
}

// facts returns the members of `tf` that are the whole value.
func (p *problem) facts(m *Machine, varies bool) []formula {
	found := p.identitiesOf(m)
	others := slices.Clone(traits)
	for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
		others = append(others, textFact("tf.labels"+member(key), func(m *Machine) string { return m.Labels[key] }))
	}
	for _, fact := range others {
		if p.isBelievable(fact.expr, m, varies) {
			found = p.appendIfEqual(found, fact, m)
		}
	}
	return found
}

func (p *problem) identitiesOf(m *Machine) []formula {
	var found []formula
	for _, fact := range append(slices.Clip(identities), publicOrPrivate) {
		found = p.appendIfEqual(found, fact, m)
	}
	return found
}

// isBelievable reports whether a value that equals a fact or an attribute is unlikely to do so by chance.
func (p *problem) isBelievable(expr string, m *Machine, varies bool) bool {
	isKey := expr == moduleKeyExpr || expr == "tf.index" && rawjson.IsString(m.Index.JSON())
	if varies || p.IsName || isKey && p.isAlone && !p.IsShared || p.values.ChangesInValue(p.Values[m]) {
		return true
	}
	return !strings.HasPrefix(p.Variable, "ansible_") && (areRelated(p.Variable, expr) || isDistinctive(p.Values[m]))
}

// appendIfEqual adds a formula if it gives the machine's value, as it is or as another type.
func (p *problem) appendIfEqual(found []formula, f formula, m *Machine) []formula {
	got, want := f.of(m), p.Values[m]
	if rawjson.Text(got) == "" || rawjson.Text(got) != rawjson.Text(want) {
		return found
	}
	filter := conversion(got, want)
	converted := formula{expr: f.expr + filter, of: func(m *Machine) string {
		if rawjson.IsString(want) {
			return rawjson.Quote(rawjson.Text(f.of(m)))
		}
		return rawjson.Text(f.of(m))
	}}
	return append(found, converted)
}

// attributes returns the attributes of the machine's resource that are the whole value.
func (p *problem) attributes(m *Machine, varies bool) []formula {
	var found []formula
	want := rawjson.Text(p.Values[m])
	rawjson.Leaves(m.Attributes, func(path []rawjson.Step, json string) {
		if rawjson.Text(json) != want {
			return
		}
		// A variable under `hosts` would hide the attribute of the same name.
		isHidden := p.IsVariable[path[0].Key] && path[0].Key != p.Variable && !p.IsName
		if expr := PathExpression(path); expr != "" && !isHidden && p.isBelievable(expr, m, varies) {
			steps := slices.Clone(path)
			read := func(m *Machine) string { return follow(m.Attributes, steps) }
			found = p.appendIfEqual(found, formula{expr: expr, of: read}, m)
		}
	})
	return found
}

func follow(json string, path []rawjson.Step) string {
	for _, step := range path {
		if !step.IsPosition {
			json = rawjson.Get(json, step.Key)
			continue
		}
		position, _ := strconv.Atoi(step.Key)
		elements := slices.Collect(rawjson.Elements(json))
		if position >= len(elements) {
			return ""
		}
		json = elements[position]
	}
	return json
}
