package machine

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// path leads from an attribute to values inside it. table.Paths describes its syntax.
type path struct {
	attribute string
	legs      []leg
}

// leg is a run of steps that rawjson.Follow takes in one call. Every leg but the last ends in a selector.
type leg struct {
	steps    []string
	selector selector
}

// selector picks some of a list's elements or of a map's values.
type selector struct {
	ofMap bool
	// With a key, an element must have this value at it, or must not if negated.
	key, value string
	negated    bool
	// With uplinksOnly, an element is a network interface. Its name is at nameKey, in the parallel attribute
	// nameList, or else the map's key.
	uplinksOnly       bool
	nameKey, nameList string
}

func compilePath(text string) path {
	const escapedDot = "\x00"
	steps := strings.Split(strings.ReplaceAll(text, `\.`, escapedDot), ".")
	p := path{attribute: steps[0], legs: []leg{{}}}
	for _, step := range steps[1:] {
		last := &p.legs[len(p.legs)-1]
		if strings.HasPrefix(step, "*") || strings.HasPrefix(step, "#(") {
			last.selector = compileSelector(step)
			p.legs = append(p.legs, leg{})
		} else {
			last.steps = append(last.steps, strings.ReplaceAll(step, escapedDot, "."))
		}
	}
	return p
}

func compileSelector(step string) selector {
	s := selector{ofMap: step[0] == '*'}
	condition := strings.Trim(step[1:], "()")
	switch {
	case strings.HasPrefix(condition, "uplink by "):
		s.uplinksOnly, s.nameList = true, strings.TrimPrefix(condition, "uplink by ")
	case strings.HasPrefix(condition, "uplink"):
		s.uplinksOnly, s.nameKey = true, strings.TrimSpace(strings.TrimPrefix(condition, "uplink"))
	default:
		s.key, s.value, _ = strings.Cut(condition, "=")
		s.key, s.negated = strings.CutSuffix(s.key, "!")
	}
	return s
}

// withoutConditions shortens a path for people, who only want to know which attribute it is.
func withoutConditions(text string) string {
	before, rest, found := strings.Cut(text, "(")
	if !found {
		return text
	}
	_, after, _ := strings.Cut(rest, ")")
	return before + withoutConditions(after)
}

// each visits the values at the end of the path. Where a plan does not know a value on the way, it visits that.
func (p *path) each(attributes *rawjson.Index, visit func(raw string)) {
	if raw, found := attributes.Lookup(p.attribute); found {
		walk(raw, p.legs, attributes, visit)
	}
}

// holds reports whether the path leads to a known value that is neither empty nor false.
func (p *path) holds(attributes *rawjson.Index) (holds bool) {
	p.each(attributes, func(raw string) {
		holds = holds || !rawjson.IsEmpty(raw) && raw != "false" && raw != unknownJSON
	})
	return holds
}

func walk(raw string, legs []leg, attributes *rawjson.Index, visit func(raw string)) {
	rawjson.Follow(raw, legs[0].steps, func(raw string, early bool) {
		switch {
		case raw == unknownJSON:
			visit(raw)
		case early:
		case len(legs) == 1:
			visit(raw)
		default:
			legs[0].selector.each(raw, attributes, func(raw string) { walk(raw, legs[1:], attributes, visit) })
		}
	})
}

func (s *selector) each(raw string, attributes *rawjson.Index, visit func(raw string)) {
	if s.ofMap {
		for key, value := range rawjson.Members(raw) {
			if s.picks(value, key) {
				visit(value)
			}
		}
		return
	}
	var names []string
	if s.nameList != "" {
		list, _ := attributes.Lookup(s.nameList)
		names = slices.Collect(rawjson.Elements(list))
	}
	for element := range rawjson.Elements(raw) {
		name := ""
		if len(names) > 0 {
			name, names = rawjson.Text(names[0]), names[1:]
		}
		if s.picks(element, name) {
			visit(element)
		}
	}
}

// picks tests one element. name is what a map's key or a parallel list calls it.
func (s *selector) picks(element, name string) bool {
	switch {
	case s.uplinksOnly && s.nameKey != "":
		return isUplink(rawjson.Text(rawjson.Get(element, s.nameKey)))
	case s.uplinksOnly:
		return isUplink(name)
	case s.key != "":
		hasValue := rawjson.Text(rawjson.Get(element, s.key)) == s.value
		return hasValue != s.negated
	}
	return true
}

// innerInterfaces start the names of interfaces that lead to containers and guests inside a machine.
var innerInterfaces = []string{
	"docker", "br-", "podman", "cni", "veth", "flannel", "cali", "cilium", "kube-", "nodelocaldns", "tunl", "vxlan",
	"weave", "virbr", "lxcbr", "lxdbr", "incusbr", "hassio",
}

// isUplink reports whether an interface of this name can lead out of its machine.
func isUplink(name string) bool {
	startsName := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return name != "lo" && !slices.ContainsFunc(innerInterfaces, startsName)
}
