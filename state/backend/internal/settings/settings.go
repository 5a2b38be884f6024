// Package settings holds the arguments of a backend block, wherever they came from.
package settings

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Values maps the names of settings to their values. A value that could not be worked out is unknown.
type Values map[string]cty.Value

// Settings is the configuration of one backend.
//
// The getters take a dotted name, such as "endpoints.s3", and treat null and "" as unset. They remember the first
// setting that is unusable, for Err to report, so a setting that nobody asks for cannot fail a read.
type Settings struct {
	Type   string
	Dir    string // where relative paths start
	Values Values
	// Reasons tells, by top-level name, where an unknown value stands and what it lacks.
	Reasons map[string]string

	err error
}

// Overlay puts newer values over the present ones. As in Terraform, an object is replaced whole.
// It also drops the S3 settings that would contradict or outrank a newer one of another name.
func (v Values) Overlay(newer Values) {
	for name, outranking := range map[string][]string{
		"endpoint":         {"endpoints.s3"},
		"endpoints.s3":     {"endpoint"},
		"use_path_style":   {"force_path_style"},
		"force_path_style": {"use_path_style"},
		"profile":          {"access_key", "secret_key", "token"},
		"access_key":       {"token"},
	} {
		if value := newer.Get(name); !value.IsNull() && !value.RawEquals(cty.StringVal("")) {
			for _, old := range outranking {
				v.unset(old)
			}
		}
	}
	maps.Copy(v, newer)
}

func (v Values) unset(name string) {
	first, rest, nested := strings.Cut(name, ".")
	if !nested {
		delete(v, first)
	} else if object := structured(v.Get(first)); object.IsKnown() && isMap(object) {
		members := object.AsValueMap()
		delete(members, rest)
		v[first] = cty.ObjectVal(members)
	}
}

// Get returns a value as it is, or a null one.
func (v Values) Get(name string) cty.Value {
	first, rest, nested := strings.Cut(name, ".")
	value, ok := v[first]
	if !ok {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	if !nested || value.IsNull() || !value.IsKnown() {
		return value
	}
	if value = structured(value); !isMap(value) {
		return cty.DynamicVal
	}
	return Values(value.AsValueMap()).Get(rest)
}

// structured reads a string such as `{s3 = "..."}`, which is how -backend-config takes objects and lists.
func structured(value cty.Value) cty.Value {
	if value.IsNull() || !value.IsKnown() || value.Type() != cty.String || strings.IndexAny(value.AsString(), "{[") != 0 {
		return value
	}
	if expr, diags := hclsyntax.ParseExpression([]byte(value.AsString()), "", hcl.InitialPos); !diags.HasErrors() {
		if parsed, diags := expr.Value(nil); !diags.HasErrors() {
			return parsed
		}
	}
	return value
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

// Err returns the first fault that a getter met.
func (s *Settings) Err() error { return s.err }

// Fail records that a setting is unusable. The problem must not quote a value that may be secret.
func (s *Settings) Fail(name, problem string) {
	if !strings.Contains(problem, "\n") {
		problem += "\nmend it in the backend block, backend_config or the environment"
	}
	if s.err == nil {
		s.err = fmt.Errorf("the %s backend's setting %q %s", s.Type, name, problem)
	}
}

// RequireKnown records a fault if any setting could not be worked out.
func (s *Settings) RequireKnown() {
	for _, name := range slices.Sorted(maps.Keys(s.Values)) {
		s.lookup(name)
	}
}

func (s *Settings) lookup(name string) (cty.Value, bool) {
	value := s.Values.Get(name)
	if value.IsWhollyKnown() {
		return value, !value.IsNull()
	}
	first, _, _ := strings.Cut(name, ".")
	if reason, ok := s.Reasons[first]; ok {
		s.Fail(name, "cannot be worked out: "+reason+"\ngive it in backend_config, or run `terraform init`")
	} else {
		s.Fail(first, "must be a map")
	}
	return value, false
}

func (s *Settings) text(name string, value cty.Value) string {
	text, err := convert.Convert(value, cty.String)
	if err != nil {
		s.Fail(name, "holds a list or map where a single value belongs")
		return ""
	}
	if text.IsNull() {
		return ""
	}
	return text.AsString()
}

// Has reports whether a setting is given, even as "".
func (s *Settings) Has(name string) bool {
	_, ok := s.lookup(name)
	return ok
}

// String returns a setting, else the first of the environment variables that is set.
func (s *Settings) String(name string, env ...string) string {
	if value, ok := s.lookup(name); ok {
		if text := s.text(name, value); text != "" {
			return text
		}
	}
	for _, variable := range env {
		if text := os.Getenv(variable); text != "" {
			return text
		}
	}
	return ""
}

// Required is String for a setting that has no default.
func (s *Settings) Required(name string, env ...string) string {
	text := s.String(name, env...)
	if text == "" {
		ways := strings.Join(append([]string{"backend_config", "backend_config_files"}, env...), " or ")
		s.Fail(name, "is not set\ngive it in "+ways+", or run `terraform init` with -backend-config")
	}
	return text
}

// Bool returns a setting that is false when unset.
func (s *Settings) Bool(name string, env ...string) bool {
	text := s.String(name, env...)
	value, err := strconv.ParseBool(text)
	if text != "" && err != nil {
		s.Fail(name, "must be true or false")
	}
	return value
}

// Count returns a whole number that is not negative, or fallback when it is unset.
func (s *Settings) Count(name string, fallback int, env ...string) int {
	text := s.String(name, env...)
	if text == "" {
		return fallback
	}
	value, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		s.Fail(name, "must be a whole number, 0 or more")
	}
	return int(value)
}

// Strings returns a list. A single value is a list of one.
func (s *Settings) Strings(name string) []string {
	value, ok := s.lookup(name)
	if !ok {
		return nil
	}
	items := []cty.Value{value}
	if value = structured(value); value.CanIterateElements() && !isMap(value) {
		items = value.AsValueSlice()
	}
	var list []string
	for _, item := range items {
		if text := s.text(name, item); text != "" {
			list = append(list, text)
		}
	}
	return list
}

// Map returns a map of strings.
func (s *Settings) Map(name string) map[string]string {
	value, ok := s.lookup(name)
	if !ok {
		return nil
	}
	if value = structured(value); !isMap(value) {
		s.Fail(name, "must be a map")
		return nil
	}
	members := map[string]string{}
	for key, member := range value.AsValueMap() {
		members[key] = s.text(name, member)
	}
	return members
}
