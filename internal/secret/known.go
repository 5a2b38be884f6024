package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/state"
)

// Placeholder stands where a secret is not shown.
const Placeholder = "(secret)"

// Known has the states' secrets: the texts that they have only in sensitive places, or that seem to be secrets.
type Known struct {
	// standings has an entry for every text of the states.
	standings map[string]standing
	// byStart has the longer secrets by their first bytes, to find one inside another text.
	byStart map[string][]string
	// files are the texts of the sensitive files that Terraform wrote.
	files map[string]bool
	// readable are the names of the outputs and attributes under which a rule can read a secret.
	readable map[string]bool
	// containers are tf_outputs and the resources, as TYPE.NAME, in which a secret is let through.
	containers map[string]bool

	// derived are the variables that rules compute from a secret.
	derived map[string]bool
	// isInSensitiveFile is set if the values in question come from one of files.
	isInSensitiveFile bool
}

// startLength is the length of a key of byStart. A shorter secret is not looked for inside other texts, where it
// could stand by chance.
const startLength = 6

// Find collects the secrets of some states, with those that the user lets through.
func Find(letThrough Selection, states ...*state.State) Known {
	return collector{letThrough: letThrough}.collect(states)
}

// FindWithheld is [Find] without what the user lets through.
func FindWithheld(letThrough Selection, states ...*state.State) Known {
	return collector{letThrough: letThrough, opensLetThrough: true}.collect(states)
}

func (k Known) indexSecrets() {
	for text, standing := range k.standings {
		if standing == open || len(text) < startLength {
			continue
		}
		// User data often holds a secret in base64, and a group's name has underscores for its punctuation.
		encoded := base64.RawStdEncoding.EncodeToString([]byte(text))
		asName := punctuation().ReplaceAllString(text, "_")
		for _, form := range []string{text, encoded, asName, strings.ToLower(asName)} {
			if len(form) >= startLength && strings.Trim(form, "_") != "" {
				k.byStart[form[:startLength]] = append(k.byStart[form[:startLength]], form)
			}
		}
	}
}

var punctuation = pattern(`\W`)

// MayShow reports whether a variable may be shown to people or copied into a config. It may not if it seems to hold a
// secret by name or form, holds one of the states' secrets, or is computed from one.
func (k Known) MayShow(name, json string) bool {
	if json == "" {
		return true
	}
	found := k.derived[name] || !MayShow(name, json)
	rawjson.Leaves(json, func(path []rawjson.Step, leaf string) {
		text := rawjson.Text(leaf)
		found = found || k.isInText(text) || k.isInSensitiveFile && !k.isSurelyHarmless(name, leaf) ||
			slices.ContainsFunc(path, func(step rawjson.Step) bool { return !step.IsPosition && k.isInText(step.Key) })
	})
	return !found
}

// Show returns a variable's JSON, or [Placeholder].
func (k Known) Show(name, json string) string {
	if !k.MayShow(name, json) {
		return Placeholder
	}
	return json
}

// ShowMembers is [Known.Show] for each member of a JSON object. The result is JSON.
func (k Known) ShowMembers(object string) string {
	if !rawjson.IsObject(object) {
		return object
	}
	out := []byte{'{'}
	for key, member := range rawjson.Members(object) {
		if !k.MayShow(key, member) {
			member = rawjson.Quote(Placeholder)
		}
		out = rawjson.AppendMember(out, k.ShowText(key), member)
	}
	return string(out) + "}"
}

// ShowText is [Known.Show] for a text that is no JSON and has no name.
func (k Known) ShowText(text string) string {
	if hasSecretForm(text) || k.isInText(text) {
		return Placeholder
	}
	return text
}

// ShowTexts is [Known.ShowText] for each of some texts.
func (k Known) ShowTexts(texts []string) []string {
	shown := slices.Clone(texts)
	for i, text := range shown {
		shown[i] = k.ShowText(text)
	}
	return shown
}

// Redact returns a message with [Placeholder] in the place of each of the states' secrets.
func (k Known) Redact(message string) string {
	var redacted strings.Builder
	for message != "" {
		if length := k.lengthAtStart(message); length > 0 {
			redacted.WriteString(Placeholder)
			message = message[length:]
		} else {
			redacted.WriteByte(message[0])
			message = message[1:]
		}
	}
	return redacted.String()
}

// InFile returns the secrets for the values of a file with this text. If Terraform wrote the file as a sensitive one,
// nothing says which of its values made it so. Then only those that are surely harmless may be shown.
func (k Known) InFile(texts ...string) Known {
	k.isInSensitiveFile = slices.ContainsFunc(texts, func(text string) bool { return k.files[text] })
	return k
}

func (k Known) isSurelyHarmless(name, json string) bool {
	text := rawjson.Text(json)
	isSetting := strings.HasPrefix(name, "ansible_") || suggest.EndsInWord(name, []string{"port"})
	return isSetting || !isDistinctive(json) || k.IsShownOpenly(text) || hasHarmlessForm(text) ||
		reference().MatchString(text)
}

// IsShownOpenly reports whether a state has the text in a place that is not sensitive.
func (k Known) IsShownOpenly(text string) bool { return k.standings[text] == open }

func (k Known) isInText(text string) bool {
	for i := range len(text) {
		if k.lengthAtStart(text[i:]) > 0 {
			return true
		}
	}
	return k.standings[text] == hidden || k.standings[text] == surelySecret
}

// lengthAtStart returns the length of the longest secret that a text starts with, or 0.
func (k Known) lengthAtStart(text string) int {
	length := 0
	for _, secret := range k.byStart[text[:min(len(text), startLength)]] {
		if strings.HasPrefix(text, secret) {
			length = max(length, len(secret))
		}
	}
	return length
}
