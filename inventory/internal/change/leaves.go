package change

import (
	"maps"
	"strings"

	"tf-inventory/internal/rawjson"
)

// leaves has the JSON of each plain value in some attributes, by a path such as network.0.ip. It has no nulls and
// nothing empty, which providers write in the place of each other.
type leaves map[string]string

func leavesOf(attributes string) leaves {
	found := leaves{}
	rawjson.Leaves(attributes, func(path []rawjson.Step, json string) {
		keys := make([]string, len(path))
		for i, step := range path {
			keys[i] = step.Key
		}
		if rawjson.IsString(json) {
			json = rawjson.Quote(rawjson.Unquote(json)) // One text has several spellings.
		}
		found[strings.Join(keys, ".")] = json
	})
	return found
}

// contradicts reports whether a path has a value in both, and not the same.
func (l leaves) contradicts(other leaves) bool {
	for path, value := range l {
		if theirs, has := other[path]; has && theirs != value {
			return true
		}
	}
	return false
}

func isSame(attributes, others string) bool {
	return attributes == others || maps.Equal(leavesOf(attributes), leavesOf(others))
}
