package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/suggest"
	"tf-inventory/internal/yamldoc"
)

// text returns a scalar as it is written, so that `workspace: 007` keeps its zeros.
func (r *reader) text(v value) string {
	if v.Kind != yaml.ScalarNode || yamldoc.IsNull(v.Node) {
		r.wrongType(v, "text")
		return ""
	}
	return v.Value
}

func (r *reader) name(v value) string {
	faults := len(r.faults)
	text := r.text(v)
	if text == "" && len(r.faults) == faults {
		r.fail(v, "it is empty; give it a value or remove it")
	}
	return text
}

func (r *reader) names(v value) []string {
	list := []string{}
	r.items(v, func(item value) { list = append(list, r.name(item)) })
	return list
}

// boolean also takes the words in quotes, as Ansible does.
func (r *reader) boolean(v value) bool {
	word := strings.ToLower(v.Value)
	isTrue := slices.Contains([]string{"true", "yes", "on", "y", "1"}, word)
	if !isTrue && !slices.Contains([]string{"false", "no", "off", "n", "0"}, word) {
		r.wrongType(v, "true or false")
	}
	return isTrue
}

func (r *reader) number(v value, least, most int) int {
	n, err := strconv.Atoi(v.Value)
	if err != nil || n < least || n > most {
		r.fail(v, fmt.Sprintf("expected a whole number from %d to %d", least, most))
	}
	return n
}

// choice returns the position of the value among the choices.
func (r *reader) choice(v value, choices ...string) int {
	i := slices.Index(choices, v.Value)
	if i < 0 {
		r.fail(v, "expected one of "+strings.Join(choices, ", ")+suggest.Hint(v.Value, choices))
	}
	return max(i, 0)
}

// choices reads a list of words, each one of the choices. The result is not nil, even if it is empty.
func (r *reader) choices(v value, choices ...string) []string {
	chosen := []string{}
	r.items(v, func(item value) { chosen = append(chosen, choices[r.choice(item, choices...)]) })
	return chosen
}

func (r *reader) json(v value) string {
	raw, err := yamldoc.JSON(v.Node)
	if err != nil {
		r.fail(v, err.Error())
	}
	return raw
}

// expression returns a rule's source. A number or boolean is that constant; a list, a map or nothing gives "".
func (r *reader) expression(v value) string {
	if isTemplate(v) {
		r.fail(v, "a rule is already an expression: remove the {{ }} around it")
	}
	if kind, text := yamldoc.Scalar(v.Node); v.Kind == yaml.ScalarNode && kind != yamldoc.Null {
		return text
	}
	return ""
}

// isTemplate reports an unquoted {{ }}, which YAML reads as a map whose key is a map.
func isTemplate(v value) bool {
	return v.Kind == yaml.MappingNode && len(v.Content) > 0 && v.Content[0].Kind == yaml.MappingNode
}

func (r *reader) requiredExpression(v value) string {
	faults := len(r.faults)
	source := r.expression(v)
	if source == "" && len(r.faults) == faults {
		r.wrongType(v, "an expression (in quotes, if it starts with [ or {)")
	}
	return source
}

// The functions below make the `read` of a field that stores its value in target.

func (r *reader) setName(target *string) func(value) {
	return func(v value) { *target = r.name(v) }
}

func (r *reader) setText(target *string) func(value) {
	return func(v value) { *target = r.text(v) }
}

func (r *reader) setBool(target *bool) func(value) {
	return func(v value) { *target = r.boolean(v) }
}

func (r *reader) setOpposite(target *bool) func(value) {
	return func(v value) { *target = !r.boolean(v) }
}

func (r *reader) setChoice(target *string, choices ...string) func(value) {
	return func(v value) { *target = choices[r.choice(v, choices...)] }
}
