package change

import (
	"bytes"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// settingPath matches the attributes that tell environments apart, and that providers store as they were planned.
// Many others come back in the cloud's own spelling.
var settingPath = lazyRegexp(`^(tags|tags_all|labels)\.|^(input|triggers|triggers_replace)(\.|$)|` +
	`^(project|project_id|folder_id|resource_group_name|region|location|zone|subnet_id|key_name|` +
	`iam_instance_profile|instance_type|server_type|size|vm_size)$`)

// values has what an object's attributes have held or are to hold. A path has no positions, since a set has no order.
type values map[string][]string

func valuesOf(versions ...string) values {
	found := values{}
	for _, attributes := range versions {
		eachValue(attributes, func(path []string, value string) {
			joined := strings.Join(path, ".")
			found[joined] = append(found[joined], value)
		})
	}
	return found
}

// eachValue folds the case, and keeps only the end of a link, as in zones/europe-west1-b.
func eachValue(attributes string, visit func(path []string, value string)) {
	var path []string
	rawjson.Leaves(attributes, func(steps []rawjson.Step, json string) {
		path = path[:0]
		for _, step := range steps {
			if !step.IsPosition {
				path = append(path, step.Key)
			}
		}
		value := rawjson.Text(json)
		if value != rawjson.Unknown {
			value = strings.ToLower(strings.ReplaceAll(value[strings.LastIndex(value, "/")+1:], " ", ""))
		}
		visit(path, value)
	})
}

// otherAttribute names an attribute whose value is none of the known ones, or returns "". Unless it is strict, it
// looks only at the settings.
func (v values) otherAttribute(attributes string, isStrict bool) string {
	name := ""
	eachValue(attributes, func(path []string, value string) {
		joined := strings.Join(path, ".")
		isOther := v[joined] != nil && !slices.Contains(v[joined], value) && !v.isOpen(path)
		if isOther && name == "" && (isStrict || settingPath().MatchString(joined)) {
			name = path[0]
		}
	})
	return name
}

// isOpen reports whether a plan leaves the path, or what holds it, to the apply.
func (v values) isOpen(path []string) bool {
	for i := range path {
		if slices.Contains(v[strings.Join(path[:i+1], ".")], rawjson.Unknown) {
			return true
		}
	}
	return false
}

// isSameText ignores the layout of the JSON.
func isSameText(attributes, others string) bool {
	return attributes == others ||
		bytes.Equal(rawjson.AppendCompact(nil, attributes), rawjson.AppendCompact(nil, others))
}
