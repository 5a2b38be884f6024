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

	"tf-inventory/internal/textenc"
	"tf-inventory/state/backend/internal/settings"
)

// record is what `init` saved about the backend.
type record struct {
	path, tool  string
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
	text = textenc.UTF8(text)
	if len(text) == 0 {
		return nil, nil // an init that failed leaves this
	}
	json := gjson.ParseBytes(text)
	backend := json.Get("backend")
	if !gjson.ValidBytes(text) || !json.Get("version").Exists() || backend.Type != gjson.Null && backend.Get("type").Str == "" {
		return nil, fmt.Errorf("the backend record %s is damaged\nrun `terraform init -reconfigure`", path)
	}
	r := &record{path: path, backendType: backend.Get("type").Str, hash: backend.Get("hash").Int(), values: settings.Values{}}
	switch {
	case json.Get("state_store").IsObject():
		r.backendType = StateStore
	case r.backendType == "":
		r.backendType = Local
	}
	switch {
	case json.Get("terraform_version").Exists():
		r.tool = "terraform"
	case json.Get("modules").Exists():
		r.tool = "tofu" // or a Terraform before 1.8, so this is only a preference
	}
	for name, value := range backend.Get("config").Map() {
		r.values[name] = settings.FromJSON(value)
	}
	return r, nil
}

// locationSettings names the settings that say where a state is, rather than how to get at it.
func (r *record) locationSettings() []string {
	switch r.backendType {
	case Local:
		return []string{"path", "workspace_dir"}
	case "s3":
		return []string{"bucket", "key", "workspace_key_prefix", "endpoint", "endpoints.s3", "region"}
	case "http":
		return []string{"address"}
	case "remote", "cloud":
		return []string{"hostname", "organization", "workspaces.name", "workspaces.prefix"}
	}
	return slices.Sorted(maps.Keys(r.values))
}

// outdated compares the record with the block. It reports whether the block is as it was at init, and otherwise
// names a setting that has moved the state since, if there is one that the user's own values leave in force.
func (r *record) outdated(block, user settings.Values) (unchanged bool, moved string) {
	// A value that differs from the record's may have been overridden by -backend-config. Only the hash tells.
	if r.hashOf(block) == r.hash {
		return true, ""
	}
	var missing []string
	for _, name := range r.locationSettings() {
		now, then := block.Get(name), r.values.Get(name)
		switch {
		case !user.Get(name).IsNull() || !now.IsWhollyKnown():
		case now.IsNull():
			if !then.IsNull() && len(missing) < 8 {
				missing = append(missing, name)
			}
		case now.RawEquals(cty.StringVal("")) && name != "workspace_key_prefix":
		case recorded(name, now, then).Hash() != recorded(name, then, then).Hash():
			return false, name
		}
	}
	// What only the record has came from -backend-config, unless putting it back in the block restores the hash.
	for subset := 1; subset < 1<<len(missing); subset++ {
		former := maps.Clone(block)
		for i, name := range missing {
			if subset&(1<<i) != 0 {
				top, _, _ := strings.Cut(name, ".")
				former[top], moved = r.values[top], name
			}
		}
		if r.hashOf(former) == r.hash {
			return false, moved
		}
	}
	return false, ""
}

// hashOf computes the hash that init would record for a block.
func (r *record) hashOf(block settings.Values) int64 {
	config := recorded("", cty.ObjectVal(block), cty.ObjectVal(r.values))
	return int64(cty.TupleVal([]cty.Value{cty.StringVal(r.backendType), config}).Hash())
}

// recorded gives a value of the block the form that the backend's schema would, taking the record as a model of
// that schema. It takes the model's value for one that is unknown.
func recorded(name string, value, model cty.Value) cty.Value {
	if !value.IsKnown() {
		value = model
	}
	isList := !model.IsNull() && model.Type().IsTupleType()
	switch {
	case value.IsNull() && isList && model.LengthInt() == 0:
		return model // a kind of block that is absent
	case !value.IsNull() && value.Type().IsTupleType():
		return recordedList(value, model)
	case value.IsNull() || model.IsNull():
		return value
	case value.Type().IsObjectType() && isList && model.LengthInt() == 1:
		return cty.TupleVal([]cty.Value{recorded(name, value, model.AsValueSlice()[0])})
	case value.Type().IsObjectType() && (name == "headers" || strings.HasSuffix(name, "tags")):
		if converted, err := convert.Convert(value, cty.Map(cty.String)); err == nil {
			return converted
		}
	case value.Type().IsObjectType() && model.Type().IsObjectType():
		given, members := settings.Values(value.AsValueMap()), map[string]cty.Value{}
		maps.Copy(members, given)
		for name, member := range model.AsValueMap() {
			members[name] = recorded(name, given.Get(name), member)
		}
		return cty.ObjectVal(members)
	case model.Type().IsPrimitiveType():
		if converted, err := convert.Convert(value, model.Type()); err == nil {
			return converted
		}
	}
	return value
}

// recordedList takes the model's order if it has the same strings, since the setting may be a set.
func recordedList(value, model cty.Value) cty.Value {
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
