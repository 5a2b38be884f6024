// Package settings holds the arguments of a backend block, wherever they came from.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Tool is the program with which a project is used, or "" if nothing shows that.
type Tool string

// The tools, by the names of their programs.
const (
	Terraform Tool = "terraform"
	OpenTofu  Tool = "tofu"
)

// Settings is the configuration of one backend.
//
// The getters take a dotted name, such as "endpoints.s3", and treat null and "" as unset. They remember the first
// setting that is unusable, for Err to report, so a setting that nobody asks for cannot fail a read.
type Settings struct {
	Type   string
	Schema Schema
	Dir    string // where relative paths start
	Tool   Tool
	Values Values
	// HasBlock is set if the settings are a project's. Otherwise they may have only what locates the state, and
	// lack what tells how Terraform locks it.
	HasBlock bool
	// Reasons tells, by top-level name, where an unknown value stands and what it lacks.
	Reasons map[string]string

	err error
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

// Given returns a setting without looking at the environment.
func (s *Settings) Given(name string) string {
	value, ok := s.lookup(name)
	if !ok {
		return ""
	}
	return s.text(name, value)
}

// FromEnvironment returns the first of the setting's environment variables that is set.
func (s *Settings) FromEnvironment(name string) string {
	for _, variable := range s.Schema.Find(name).Env {
		if text := os.Getenv(variable); text != "" {
			return text
		}
	}
	return ""
}

// String returns a setting, else the first of its environment variables that is set.
func (s *Settings) String(name string) string { return cmp.Or(s.Given(name), s.FromEnvironment(name)) }

// Required is String for a setting that has no default.
func (s *Settings) Required(name string) string {
	text := s.String(name)
	if text == "" {
		ways := append([]string{"backend_config", "backend_config_files"}, s.Schema.Find(name).Env...)
		s.Fail(name, "is not set\ngive it in "+strings.Join(ways, " or ")+
			", or run `terraform init` with -backend-config")
	}
	return text
}

// Bool returns a setting that is false when unset.
func (s *Settings) Bool(name string) bool {
	text := s.String(name)
	value, err := strconv.ParseBool(text)
	if text != "" && err != nil {
		s.Fail(name, "must be true or false")
	}
	return value
}

// Count returns a whole number that is not negative, or fallback when it is unset.
func (s *Settings) Count(name string, fallback int) int {
	text := s.String(name)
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
	value = parseCollection(value)
	if value.CanIterateElements() && !isMap(value) {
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
	value = parseCollection(value)
	if !isMap(value) {
		s.Fail(name, "must be a map")
		return nil
	}
	members := map[string]string{}
	for key, member := range value.AsValueMap() {
		members[key] = s.text(name, member)
	}
	return members
}

// UsesUnsupported reports whether a setting that the schema marks as unsupported is in use, also through a variable.
func (s *Settings) UsesUnsupported() bool {
	return slices.ContainsFunc(s.Schema, func(setting Setting) bool {
		if !setting.Unsupported {
			return false
		}
		value := s.Values.Get(setting.Name)
		if IsBlank(value) {
			value = cty.StringVal(s.FromEnvironment(setting.Name))
		}
		return isInUse(value)
	})
}

// UsesUnlisted reports whether a setting that the schema does not list is in use.
func (s *Settings) UsesUnlisted() bool {
	listed := s.Schema.Arguments()
	for name, value := range s.Values {
		if isInUse(value) && !slices.Contains(listed, name) {
			return true
		}
	}
	return false
}

// isInUse is false for a value that is blank, false or an empty list, as a record has for a block that is absent.
func isInUse(value cty.Value) bool {
	for _, off := range []cty.Value{cty.False, cty.StringVal("false"), cty.EmptyTupleVal} {
		if value.RawEquals(off) {
			return false
		}
	}
	return !IsBlank(value)
}
