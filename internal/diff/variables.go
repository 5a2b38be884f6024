package diff

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// compareVars compares the variables that a host has in a play, wherever each side sets them.
func (c *WithFile) compareVars(h *inventory.Host, partner *static.Host) []Field {
	ours := c.inv.Layers(h).Merged()
	theirs := c.file.EffectiveVars(partner)
	isSettled := map[string]bool{"ansible_host": true} // Changes compares the address.
	if isExportOf(h, theirs) {
		ours = ansible.Merge(ours, h.ConnectionVars)
	} else if c.connectsAlike(h, ours, theirs) {
		for _, name := range argumentVars {
			isSettled[name] = true
		}
	}
	ourValues := make(map[string]ansible.Variable, len(ours))
	for _, v := range ours {
		ourValues[v.Name] = v
	}

	var fields []Field
	for _, v := range theirs {
		if own := ourValues[v.Name]; !isSettled[v.Name] && !isSameValue(own, v) {
			// The route of `bastion` is in no variable of the config.
			if jump := c.connections.JumpOf(h); jump != nil && slices.Contains(argumentVars, v.Name) {
				route := "(through the bastion at " + jump.Address + ") " + own.Text()
				own.JSON = rawjson.Quote(strings.TrimSpace(route))
			}
			fields = append(fields, variableField(v.Name, own.JSON, v.JSON))
		}
		isSettled[v.Name] = true
	}
	for _, v := range ours {
		if !isSettled[v.Name] && v.Name != "tf" && v.Name != "tf_outputs" {
			fields = append(fields, variableField(v.Name, v.JSON, ""))
		}
	}
	return fields
}

// variableField takes the JSON values of a variable that differs.
func variableField(name, before, after string) Field {
	field := newField(name, before, after)
	field.variable = name
	field.IsTemplateOnOneSide = before == after
	return field
}

// isSameValue tells 1 from "1" and from 1.0, and a template from the same characters as text.
func isSameValue(ours ansible.Variable, theirs ansible.Variable) bool {
	if ours.JSON == theirs.JSON && (ours.Trusted == theirs.Trusted || !ansible.HoldsTemplate(ours.JSON)) {
		return true
	}
	if ours.JSON == "" || theirs.JSON == "" {
		return false
	}
	return reflect.DeepEqual(meaning(ours.JSON, ours.Trusted), meaning(theirs.JSON, theirs.Trusted))
}

// template is a string that Ansible evaluates.
type template string

// meaning returns a JSON value in a form that is equal for equal values.
func meaning(raw string, isTrusted bool) any {
	switch {
	case isTrusted && rawjson.Get(raw, "__ansible_unsafe") != "":
		return meaning(rawjson.Get(raw, "__ansible_unsafe"), false)
	case rawjson.IsObject(raw):
		members := map[string]any{}
		for key, member := range rawjson.Members(raw) {
			members[key] = meaning(member, isTrusted)
		}
		return members
	case rawjson.IsArray(raw):
		var elements []any
		for element := range rawjson.Elements(raw) {
			elements = append(elements, meaning(element, isTrusted))
		}
		return elements
	case rawjson.IsString(raw) && isTrusted && ansible.IsTemplate(rawjson.Unquote(raw)):
		return template(rawjson.Unquote(raw))
	case rawjson.IsString(raw):
		return rawjson.Unquote(raw)
	case strings.ContainsAny(raw, ".eE") && !slices.Contains([]string{"true", "false"}, raw):
		number, _ := json.Number(raw).Float64()
		return number
	}
	return json.Number(raw)
}
