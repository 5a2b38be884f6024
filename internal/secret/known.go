package secret

import (
	"encoding/base64"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// Known has the states' secrets: the strings that they have only in sensitive places, or under a secret's name.
type Known struct {
	// isSecret has an entry for every string of the states.
	isSecret map[string]bool
	// byStart has the longer texts by their first bytes, to find one inside another text.
	byStart map[string][]string
}

// startLength is the length of a key of byStart. A shorter secret is not looked for inside other texts, where it
// could stand by chance.
const startLength = 6

// Find collects the secrets of some states.
func Find(states ...*state.State) Known {
	isSecret := map[string]bool{}
	for _, s := range states {
		collectSecrets(s, isSecret)
	}
	secrets := Known{isSecret: isSecret, byStart: map[string][]string{}}
	for text, is := range isSecret {
		if is && len(text) >= startLength {
			// User data often holds a secret in base64.
			for _, form := range []string{text, base64.RawStdEncoding.EncodeToString([]byte(text))} {
				secrets.byStart[form[:startLength]] = append(secrets.byStart[form[:startLength]], form)
			}
		}
	}
	return secrets
}

// collectSecrets records for each string of a state whether it is a secret. A string that the state also has in an
// unmarked place is none. For example, a sensitive output may repeat a machine's zone.
func collectSecrets(s *state.State, isSecret map[string]bool) {
	add := func(name, all, unmarked string) {
		if all != unmarked {
			rawjson.Leaves(all, func(_ []rawjson.Step, json string) {
				if _, isKnown := isSecret[rawjson.Unquote(json)]; !isKnown {
					isSecret[rawjson.Unquote(json)] = true
				}
			})
		}
		rawjson.Leaves(unmarked, func(path []rawjson.Step, json string) {
			text := rawjson.Unquote(json)
			if wasSecret, isKnown := isSecret[text]; text != "" && (wasSecret || !isKnown) {
				isSecret[text] = isSecretName(name + rawjson.LastKey(path))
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

// MayShow is the function [MayShow], and also refuses a value that holds one of the states' secrets.
func (k Known) MayShow(name, json string) bool {
	found := !MayShow(name, json)
	rawjson.Leaves(json, func(_ []rawjson.Step, json string) { found = found || k.isInText(rawjson.Text(json)) })
	return !found
}

// IsShownOpenly reports whether a state has the text in a place that is not sensitive.
func (k Known) IsShownOpenly(text string) bool {
	isSecret, isKnown := k.isSecret[text]
	return isKnown && !isSecret
}

func (k Known) isInText(text string) bool {
	for i := 0; i+startLength <= len(text); i++ {
		for _, secret := range k.byStart[text[i:i+startLength]] {
			if strings.HasPrefix(text[i:], secret) {
				return true
			}
		}
	}
	return k.isSecret[text]
}
