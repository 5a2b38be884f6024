package rawjson

import "strconv"

// Step is a key of a map or, if IsPosition is set, a position in a list.
type Step struct {
	Key        string
	IsPosition bool
}

// Leaves calls visit for each number, boolean and non-empty string in a JSON value.
// The path is valid only during the call.
func Leaves(json string, visit func(path []Step, json string)) { visitLeaves(nil, json, visit) }

func visitLeaves(path []Step, json string, visit func([]Step, string)) {
	switch {
	case IsObject(json):
		for key, member := range Members(json) {
			visitLeaves(append(path, Step{Key: key}), member, visit)
		}
	case IsArray(json):
		position := 0
		for element := range Elements(json) {
			visitLeaves(append(path, Step{Key: strconv.Itoa(position), IsPosition: true}), element, visit)
			position++
		}
	case json != "null" && json != `""` && json != "":
		visit(path, json)
	}
}

// LastKey returns the last step of a path that is no position, or "".
func LastKey(path []Step) string {
	key := ""
	for _, step := range path {
		if !step.IsPosition {
			key = step.Key
		}
	}
	return key
}
