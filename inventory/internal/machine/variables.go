package machine

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/rawjson"
)

// The template of a Yandex group may hold variables, such as "{instance.tag}" or "{dc_{instance.zone_id}}". The cloud
// fills them in for each member, but the state keeps the template.

// UnknownLabel is a label of a group's member that has a variable whose value is not in the state.
type UnknownLabel struct {
	Key string
	// IsOnlyNumbered is set if the label lacks just the member's number or short id, and no variable that these choose.
	IsOnlyNumbered bool
}

var (
	variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}`) })
	// numberPattern finds the variables whose values no list of members has.
	numberPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{instance\.(index|index_in_zone|short_id)\}`)
	})
)

// memberVariables has the JSON of the variables' values for one member.
type memberVariables struct {
	// group and member are attributes, and labels are those of the template.
	group, member, labels string
	// numbers has what numberPattern finds, by the variable's name, where the member's name tells it.
	numbers map[string]string
}

func (v *memberVariables) lookup(name string) string {
	within := func(values, key string) string {
		if values == rawjson.Sensitive || values == unknownJSON {
			return values
		}
		return rawjson.Get(values, key)
	}
	if key, isLabel := strings.CutPrefix(name, "instance_group.labels."); isLabel {
		return within(rawjson.Get(v.group, "labels"), key)
	}
	if key, isLabel := strings.CutPrefix(name, "instance.labels."); isLabel {
		return within(v.labels, key)
	}
	switch name {
	case "instance_group.id":
		return cmp.Or(rawjson.Get(v.group, "instance_group_id"), rawjson.Get(v.group, "id"))
	case "instance.tag":
		return within(v.member, "instance_tag")
	case "instance.zone_id":
		return within(v.member, "zone_id")
	case "instance.index", "instance.index_in_zone", "instance.short_id":
		return v.numbers[name]
	}
	return within(rawjson.Get(v.group, "variables"), name)
}

// fill returns the JSON of a text with the known variables filled in. It is sensitive or unknown if one of them is.
func (v *memberVariables) fill(raw string) string {
	// The cloud fills in its own variables and then the user's. One more round serves a label within a label.
	// No label or name is longer than longestText, which stops variables that refer to each other.
	const rounds, longestText = 3, 256
	text := rawjson.Unquote(raw)
	if !strings.Contains(text, "{") {
		return raw
	}
	placeholder := ""
	for round := 0; round < rounds && len(text) <= longestText; round++ {
		text = variablePattern().ReplaceAllStringFunc(text, func(variable string) string {
			value := v.lookup(variable[1 : len(variable)-1])
			if value == rawjson.Sensitive || value == unknownJSON {
				placeholder = value
			} else if rawjson.IsString(value) {
				return rawjson.Unquote(value)
			}
			return variable
		})
	}
	return cmp.Or(placeholder, rawjson.Quote(text))
}

// readNumbers compares the member's names with the patterns that they were made from.
func (v *memberVariables) readNumbers(namePattern, hostnamePattern string) {
	name, fqdn := rawjson.Get(v.member, "name"), rawjson.Get(v.member, "fqdn")
	if rawjson.Text(namePattern) == "" {
		namePattern = `"{instance_group.id}-{instance.short_id}"`
	}
	v.numbers = map[string]string{}
	v.match(hostnamePattern, fqdn)
	v.match(namePattern, name)
}

func (v *memberVariables) match(pattern, name string) {
	text := rawjson.Unquote(v.fill(pattern))
	expression := regexp.QuoteMeta(text)
	variables := numberPattern().FindAllString(text, -1)
	for _, variable := range variables {
		form := `(\d+)`
		if variable == "{instance.short_id}" {
			form = `([a-z]{4})`
		}
		expression = strings.Replace(expression, regexp.QuoteMeta(variable), form, 1)
	}
	// A host name is followed by its domain.
	compiled, err := regexp.Compile("^" + expression + `(?:\.|$)`)
	if err != nil {
		return
	}
	if values := compiled.FindStringSubmatch(rawjson.Text(name)); values != nil {
		for i, variable := range variables {
			v.numbers[strings.Trim(variable, "{}")] = rawjson.Quote(values[i+1])
		}
	}
}

// fillVariables fills in a member's inherited labels and host name, and takes out the labels that it cannot fill.
// own are the labels that `live` has read from the member's machine.
func (g *machineGroup) fillVariables(inherited map[string]string, member, own string) (unknown []UnknownLabel) {
	hasVariable := func(raw string) bool { return strings.Contains(rawjson.Unquote(raw), "{") }
	labels := maps.Collect(rawjson.Members(inherited["labels"]))
	if !hasVariable(inherited["hostname"]) && !slices.ContainsFunc(slices.Collect(maps.Values(labels)), hasVariable) {
		return nil
	}
	v := memberVariables{group: g.attributes, member: member, labels: inherited["labels"]}
	v.readNumbers(g.namePattern, inherited["hostname"])
	if hostname := v.fill(inherited["hostname"]); hasVariable(hostname) {
		delete(inherited, "hostname")
	} else if hostname != "" {
		inherited["hostname"] = hostname
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		labels[key] = v.fill(labels[key])
		switch {
		case !hasVariable(labels[key]):
		case member == plannedMember:
			labels[key] = unknownJSON
		case g.hidesVariables:
			// The label's value may be one of them.
			labels[key] = rawjson.Sensitive
		case rawjson.Get(own, key) != "":
			labels[key] = rawjson.Get(own, key)
		default:
			isOnlyNumbered := !strings.Contains(numberPattern().ReplaceAllString(labels[key], ""), "{")
			unknown = append(unknown, UnknownLabel{key, isOnlyNumbered})
			delete(labels, key)
		}
	}
	inherited["labels"] = objectOf(labels)
	return unknown
}
