package settings

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// Values maps the names of settings to their values. A value that could not be worked out is unknown.
type Values map[string]cty.Value

// Merge overlays the layers in order, so that a later one outranks an earlier one.
func Merge(schema Schema, layers ...Values) Values {
	merged := Values{}
	for _, layer := range layers {
		merged.Overlay(schema, layer)
	}
	return merged
}

// Overlay puts newer values over the present ones. As in Terraform, an object is replaced whole.
// It also drops the present values that the schema says a newer one replaces.
func (v Values) Overlay(schema Schema, newer Values) {
	for _, setting := range schema {
		for _, replaced := range setting.Replaces {
			if !IsBlank(newer.Get(setting.Name)) {
				v.unset(replaced)
			}
		}
	}
	maps.Copy(v, newer)
}

// IsBlank reports whether a value is null or "". Backends take both to mean that the setting is unset.
func IsBlank(value cty.Value) bool { return value.IsNull() || value.RawEquals(cty.StringVal("")) }

func (v Values) unset(name string) {
	first, rest, nested := strings.Cut(name, ".")
	if !nested {
		delete(v, first)
		return
	}
	object := parseCollection(v.Get(first))
	if object.IsKnown() && isMap(object) {
		members := object.AsValueMap()
		delete(members, rest)
		v[first] = cty.ObjectVal(members)
	}
}

// Get returns a value as it is, or a null one. A member of something that is no object is unknown.
func (v Values) Get(name string) cty.Value {
	first, rest, nested := strings.Cut(name, ".")
	value, ok := v[first]
	if !ok {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if !nested || value.IsNull() || !value.IsKnown() {
		return value
	}
	object := parseCollection(value)
	// The record of an init has a nested block as a list, with one object or none.
	if object.RawEquals(cty.EmptyTupleVal) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if object.Type().IsTupleType() && object.LengthInt() == 1 {
		object = object.AsValueSlice()[0]
	}
	if !isMap(object) {
		return cty.DynamicVal
	}
	return Values(object.AsValueMap()).Get(rest)
}

// parseCollection reads a string such as `{s3 = "..."}`, which is how -backend-config takes objects and lists.
// It returns any other value as it is.
func parseCollection(value cty.Value) cty.Value {
	isString := !value.IsNull() && value.IsKnown() && value.Type() == cty.String
	if !isString || strings.IndexAny(value.AsString(), "{[") != 0 {
		return value
	}
	expr, diags := hclsyntax.ParseExpression([]byte(value.AsString()), "", hcl.InitialPos)
	if diags.HasErrors() {
		return value
	}
	parsed, diags := expr.Value(nil)
	if diags.HasErrors() {
		return value
	}
	return parsed
}

func isMap(value cty.Value) bool {
	return !value.IsNull() && (value.Type().IsObjectType() || value.Type().IsMapType())
}

// FromJSON converts a JSON value.
func FromJSON(json gjson.Result) cty.Value {
	switch {
	case json.IsObject():
		members := map[string]cty.Value{}
		for name, member := range json.Map() {
			members[name] = FromJSON(member)
		}
		return cty.ObjectVal(members)
	case json.IsArray():
		var items []cty.Value
		for _, item := range json.Array() {
			items = append(items, FromJSON(item))
		}
		return cty.TupleVal(items)
	case json.IsBool():
		return cty.BoolVal(json.Bool())
	case json.Type == gjson.Null:
		return cty.NullVal(cty.DynamicPseudoType)
	case json.Type == gjson.Number:
		if number, err := cty.ParseNumberVal(json.Raw); err == nil {
			return number
		}
	}
	return cty.StringVal(json.String())
}
