package secret

import (
	"regexp"
	"strings"

	"tf-inventory/internal/rawjson"
)

// AddRule notes that a rule's variable is as secret as what its expression reads. Rules must come in their order.
// The value alone cannot tell, since a filter may have changed it.
func (k Known) AddRule(variable, expression string) {
	if k.IsReadBy(expression) {
		k.derived[variable] = true
	}
}

// AddComputed notes a JSON value that a rule made of a secret. It may turn up elsewhere, as a login or a group's name.
func (k Known) AddComputed(json string) {
	if text := rawjson.Text(json); text != "" && isDistinctive(json) {
		k.standings[text] = max(k.standings[text], hidden)
	}
}

// IsReadBy reports whether an expression names a secret, a variable that is computed from one, or the whole of
// something that holds one, as `tf_outputs | to_json` does.
func (k Known) IsReadBy(expression string) bool {
	const wordEnd, noStepFollows = `\b`, `(\[\d+\])?\s*($|[^\w.\[\s])`
	namesAny := func(names map[string]bool, end string) bool {
		for name := range names {
			if strings.Contains(expression, name) &&
				regexp.MustCompile(`\b`+regexp.QuoteMeta(name)+end).MatchString(expression) {
				return true
			}
		}
		return false
	}
	return namesAny(k.readable, wordEnd) || namesAny(k.derived, wordEnd) || namesAny(k.containers, noStepFollows)
}
