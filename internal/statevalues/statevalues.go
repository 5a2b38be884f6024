// Package statevalues goes through the single values of a state, and knows which of them are secrets.
package statevalues

import (
	"encoding/base64"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secretname"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// Step is a key of a map or, if IsPosition is set, a position in a list.
type Step struct {
	Key        string
	IsPosition bool
}

// Walk calls visit for each string, number and boolean in a JSON value. The path is valid only during the call.
func Walk(json string, visit func(path []Step, json string)) { walk(nil, json, visit) }

func walk(path []Step, json string, visit func([]Step, string)) {
	switch {
	case rawjson.IsObject(json):
		for key, member := range rawjson.Members(json) {
			walk(append(path, Step{Key: key}), member, visit)
		}
	case rawjson.IsArray(json):
		position := 0
		for element := range rawjson.Elements(json) {
			walk(append(path, Step{Key: strconv.Itoa(position), IsPosition: true}), element, visit)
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

// Secrets are the strings that states have only in sensitive places, or under a secret's name.
type Secrets struct {
	texts map[string]bool
	// byStart has the longer texts by their first bytes, to find one inside another text.
	byStart map[string][]string
}

// startLength is also the length below which a secret inside another text is taken for chance.
const startLength = 6

// FindSecrets collects the secrets of some states. Whole files that Terraform wrote are not among them.
func FindSecrets(sources []inventory.Source) Secrets {
	isSecret := map[string]bool{}
	for _, source := range sources {
		collectSecrets(source.State, isSecret)
	}
	secrets := Secrets{texts: map[string]bool{}, byStart: map[string][]string{}}
	for text, is := range isSecret {
		secrets.texts[text] = is
		if is && len(text) >= startLength {
			for _, form := range []string{text, base64.RawStdEncoding.EncodeToString([]byte(text))} {
				secrets.byStart[form[:startLength]] = append(secrets.byStart[form[:startLength]], form)
			}
		}
	}
	return secrets
}

// collectSecrets gives each string an entry. One that is also shown openly, as a machine's zone in a sensitive output
// is, ends as false.
func collectSecrets(s *state.State, isSecret map[string]bool) {
	add := func(name, all, open string) {
		if all != open {
			Walk(all, func(_ []Step, json string) {
				if _, isKnown := isSecret[rawjson.Unquote(json)]; !isKnown {
					isSecret[rawjson.Unquote(json)] = true
				}
			})
		}
		Walk(open, func(path []Step, json string) {
			text := rawjson.Unquote(json)
			if wasSecret, isKnown := isSecret[text]; text != "" && (wasSecret || !isKnown) {
				isSecret[text] = secretname.Matches(name + LastKey(path))
			}
		})
	}
	for _, resource := range s.Resources {
		for _, instance := range resource.Instances {
			add("", instance.Attributes, instance.Redacted("null"))
		}
	}
	for _, output := range s.Outputs {
		if output.Sensitive {
			add("", output.Value, "")
		} else {
			add(output.Name+" ", output.Value, output.Value)
		}
	}
	delete(isSecret, "")
}

// AreIn reports whether a variable must not be shown or copied: it looks like a secret, or holds one of the states'.
func (s Secrets) AreIn(name, json string) bool {
	found := secretname.IsIn(name, json)
	Walk(json, func(_ []Step, json string) { found = found || s.areInText(rawjson.Text(json)) })
	return found
}

// IsShownOpenly reports whether a state has the text in a place that is not sensitive.
func (s Secrets) IsShownOpenly(text string) bool {
	isSecret, isKnown := s.texts[text]
	return isKnown && !isSecret
}

func (s Secrets) areInText(text string) bool {
	for i := 0; i+startLength <= len(text); i++ {
		for _, secret := range s.byStart[text[i:i+startLength]] {
			if strings.HasPrefix(text[i:], secret) {
				return true
			}
		}
	}
	return s.texts[text]
}
