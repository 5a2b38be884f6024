package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/settings"
)

// record is what `init` saved about the backend.
type record struct {
	// tool is "" if either tool may have written the record.
	tool        settings.Tool
	backendType string
	// values is the block merged with -backend-config. Every setting that the backend knows is there, if only as null.
	values settings.Values
	// hash is that of the block alone.
	hash int64
}

func readRecord(path string) (*record, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%w\ncheck that this user may read it", err)
	}
	text = userfile.UTF8(text)
	if len(text) == 0 {
		return nil, nil // an init that failed leaves this
	}
	json := gjson.ParseBytes(text)
	backend := json.Get("backend")
	lacksType := backend.Type != gjson.Null && backend.Get("type").Str == ""
	if !gjson.ValidBytes(text) || !json.Get("version").Exists() || lacksType {
		return nil, fmt.Errorf("the backend record %s is damaged\nrun `terraform init -reconfigure`", path)
	}
	r := &record{backendType: backend.Get("type").Str, hash: backend.Get("hash").Int(), values: settings.Values{}}
	switch {
	case json.Get("state_store").IsObject():
		r.backendType = StateStore
	case r.backendType == "":
		r.backendType = Local
	}
	// Both tools once wrote `modules`. Terraform now writes its version instead, and OpenTofu, since 1.12, neither.
	switch {
	case json.Get("terraform_version").Exists():
		r.tool = settings.Terraform
	case !json.Get("modules").Exists():
		r.tool = settings.OpenTofu
	}
	for name, value := range backend.Get("config").Map() {
		r.values[name] = settings.FromJSON(value)
	}
	return r, nil
}

// locationSettings names the settings that say where a state is. If the schema marks none, any setting may.
func (r *record) locationSettings(schema settings.Schema) []string {
	var names []string
	for _, setting := range schema {
		if setting.Locates {
			names = append(names, setting.Name)
		}
	}
	if len(names) == 0 {
		return slices.Sorted(maps.Keys(r.values))
	}
	return names
}

// movedSetting names a setting whose edit since the init has moved the state, or returns "". A setting that the
// user's own values replace does not count.
func (r *record) movedSetting(block *settings.Settings, user settings.Values) string {
	var onlyInRecord []string
	for _, name := range r.locationSettings(block.Schema) {
		now, then := block.Values.Get(name), r.values.Get(name)
		switch {
		case !user.Get(name).IsNull() || !now.IsWhollyKnown():
		case now.IsNull():
			if !then.IsNull() {
				onlyInRecord = append(onlyInRecord, name)
			}
		case settings.IsBlank(now) && name != "workspace_key_prefix": // there, "" means no prefix
		case asRecorded(name, now, then).Hash() != asRecorded(name, then, then).Hash():
			return name
		}
	}
	return r.removedSetting(block.Values, onlyInRecord)
}

// removedSetting tells whether settings that only the record has were removed from the block, or came from
// -backend-config. They were removed if putting some of them back restores the hash. It names one, or returns "".
func (r *record) removedSetting(block settings.Values, candidates []string) string {
	const maxCandidates = 8 // every subset of them is tried
	candidates = candidates[:min(len(candidates), maxCandidates)]
	for subset := 1; subset < 1<<len(candidates); subset++ {
		former := maps.Clone(block)
		var restored string
		for i, name := range candidates {
			if subset&(1<<i) != 0 {
				argument, _, _ := strings.Cut(name, ".")
				former[argument] = r.values[argument]
				restored = name
			}
		}
		if r.hashOf(former) == r.hash {
			return restored
		}
	}
	return ""
}

// hashOf computes the hash that init would record for a block.
func (r *record) hashOf(block settings.Values) int64 {
	config := asRecorded("", cty.ObjectVal(block), cty.ObjectVal(r.values))
	return int64(cty.TupleVal([]cty.Value{cty.StringVal(r.backendType), config}).Hash())
}

// asRecorded gives a value of the block the form that the backend's schema would, taking the record as a model of
// that schema. It takes the model's value for one that is unknown.
func asRecorded(name string, value, model cty.Value) cty.Value {
	if !value.IsKnown() {
		value = model
	}
	isList := !model.IsNull() && model.Type().IsTupleType()
	switch {
	case value.IsNull() && isList && model.LengthInt() == 0:
		return model // a kind of block that is absent
	case !value.IsNull() && value.Type().IsTupleType():
		return asRecordedList(value, model)
	case value.IsNull() || model.IsNull():
		return value
	case value.Type().IsObjectType() && isList && model.LengthInt() == 1:
		return cty.TupleVal([]cty.Value{asRecorded(name, value, model.AsValueSlice()[0])})
	case value.Type().IsObjectType() && (name == "headers" || strings.HasSuffix(name, "tags")):
		if converted, err := convert.Convert(value, cty.Map(cty.String)); err == nil {
			return converted
		}
	case value.Type().IsObjectType() && model.Type().IsObjectType():
		given, members := settings.Values(value.AsValueMap()), map[string]cty.Value{}
		maps.Copy(members, given)
		for name, member := range model.AsValueMap() {
			members[name] = asRecorded(name, given.Get(name), member)
		}
		return cty.ObjectVal(members)
	case model.Type().IsPrimitiveType():
		if converted, err := convert.Convert(value, model.Type()); err == nil {
			return converted
		}
	}
	return value
}

// asRecordedList takes the model's order if it has the same strings, since the setting may be a set.
func asRecordedList(value, model cty.Value) cty.Value {
	if isTuple := !model.IsNull() && model.Type().IsTupleType(); isTuple {
		own, ownErr := convert.Convert(value, cty.Set(cty.String))
		other, otherErr := convert.Convert(model, cty.Set(cty.String))
		if !value.IsWhollyKnown() || ownErr == nil && otherErr == nil && own.RawEquals(other) {
			value = model
		}
	}
	if list, err := convert.Convert(value, cty.List(cty.String)); err == nil {
		return list
	}
	return value
}
