package resources

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/suggest"
)

// Explain says in one phrase why an expression over root is undefined. It never quotes a value.
// err is the failure of the expression, and revealedErr is its failure, or nil, when it sees sensitive values.
// The members of root are taken to be variables of their own.
func Explain(root *expr.Document, err, revealedErr error) string {
	missing, isUndefined := expr.AsUndefined(err)
	if !isUndefined {
		return err.Error()
	}
	revealed, isStillUndefined := expr.AsUndefined(revealedErr)
	if !isStillUndefined || revealed.Source != missing.Source {
		if missing.Source == "" {
			return "the value is sensitive"
		}
		return missing.Source + " is sensitive"
	}
	switch {
	case missing.Source == "":
		return "the list has a gap, where the state has no instance"
	case missing.Owner != nil:
		return missing.Source + " does not exist" + hintForMember(missing)
	case isName(missing.Source):
		missing.Owner, missing.Key = root, missing.Source
		return missing.Source + " does not exist" + hintForMember(missing)
	}
	return missing.Source + " does not exist"
}

// hintForMember returns what follows "does not exist", or "".
func hintForMember(missing expr.Undefined) string {
	owner, key := missing.Owner, missing.Key
	ownerSource, isSpelledOut := cutLastStep(missing.Source, key)
	if owner.IsList() {
		return hintForList(owner, ownerSource, key, isSpelledOut)
	}
	names := owner.Names()
	if len(names) == 0 {
		return ""
	}
	if key == "" {
		if owner.Label() == labelForEach {
			return "; it is a map (for_each), with keys such as " + quote(names[0])
		}
		return "; it is not a list, so leave out the index"
	}
	steps := nearestSteps(owner, key)
	isKeyLeftOut := owner.Label() == labelForEach && (steps == "" || owner.Member(names[0]).Member(key) != nil)
	switch {
	case isKeyLeftOut && isSpelledOut:
		return fmt.Sprintf("; %[1]s is a map (for_each), so name a key, as in %[1]s[%s]", ownerSource, quote(names[0]))
	case steps == "":
		return ""
	case ownerSource == "" && strings.HasPrefix(steps, "[") && isSpelledOut:
		return "; did you mean tf_resources" + steps + "?"
	}
	return "; did you mean " + strings.TrimPrefix(ownerSource+steps, ".") + "?"
}

func hintForList(list *expr.Document, listSource, key string, isSpelledOut bool) string {
	noun := "a list"
	if list.Label() == labelCount {
		noun = "a list (count)"
	}
	switch {
	case list.Len() == 0:
		return "; the list is empty"
	case key == "":
		return "; the last index is " + strconv.Itoa(list.Len()-1)
	case isSpelledOut:
		return fmt.Sprintf("; %[1]s is %s, so add an index, as in %[1]s[0]%[3]s", listSource, noun, step(key))
	}
	return "; it looks for a name in " + noun
}

// nearestSteps returns the way from owner to what key was probably meant to be, or "".
func nearestSteps(owner *expr.Document, key string) string {
	if steps := findType(owner, key); steps != "" {
		return steps
	}
	names := owner.Names()
	// Jinja reads a.my-name as a subtraction.
	hyphenated := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, key+"-") })
	if hyphenated >= 0 {
		return step(names[hyphenated])
	}
	if nearest := suggest.Nearest(key, names); nearest != "" {
		return step(nearest)
	}
	if owner.Label() == labelType && len(names) == 1 {
		return step(names[0])
	}
	return ""
}

// findType returns the way to a type of exactly that name among the sources, data sources and modules below place.
func findType(place *expr.Document, name string) string {
	if place.Member(name) != nil {
		return step(name)
	}
	switch place.Label() {
	case labelModule:
		if place.Member("data").Member(name) != nil {
			return ".data" + step(name)
		}
		if steps := findTypeInMembers(place.Member("module"), name); steps != "" {
			return ".module" + steps
		}
	case labelSources:
		return findTypeInMembers(place, name)
	}
	return ""
}

// findTypeInMembers searches each source, or the first instance of each module.
func findTypeInMembers(modules *expr.Document, name string) string {
	for _, moduleName := range modules.Names() {
		module, way := modules.Member(moduleName), step(moduleName)
		switch module.Label() {
		case labelCount:
			module, way = module.Item(0), way+"[0]"
		case labelForEach:
			key := module.Names()[0]
			module, way = module.Member(key), way+"["+quote(key)+"]"
		}
		if steps := findType(module, name); steps != "" {
			return way + steps
		}
	}
	return ""
}

// cutLastStep returns the source before the step that names key, if the source ends in one.
func cutLastStep(source, key string) (string, bool) {
	if source == key {
		return "", true
	}
	for _, last := range []string{"." + key, "['" + key + "']", `["` + key + `"]`} {
		if before, found := strings.CutSuffix(source, last); found {
			return before, true
		}
	}
	return "", false
}

// step spells the look-up of a name.
func step(name string) string {
	if isName(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}

// quote spells a key as a Jinja string that is safe on a terminal.
func quote(key string) string {
	quoted := strconv.Quote(key)
	if strings.ContainsAny(key, `'"`) {
		return quoted
	}
	return "'" + quoted[1:len(quoted)-1] + "'"
}

func isName(text string) bool {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return text != ""
}
