package expr

import (
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
)

// withUnknown spells each ? as the JSON of an unknown value.
func withUnknown(json string) string { return strings.ReplaceAll(json, "?", `"`+rawjson.Unknown+`"`) }

var planned = mapVars{
	"name":   `"web-1"`,
	"zone":   withUnknown(`?`),
	"tags":   withUnknown(`["web", ?]`),
	"labels": withUnknown(`{"env": "prod", "id": ?}`),
	"nics":   withUnknown(`[{"subnet": "a", "nat": true, "ip": ?}]`),
}

func checkPlanned(t *testing.T, compile func(string) (*Program, error), source, want string) {
	t.Helper()
	program, err := compile(source)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := program.JSON(planned); got != withUnknown(want) || err != nil {
		t.Errorf("%s = %s (%v), want %s", source, got, err, withUnknown(want))
	}
}

func TestWhatDependsOnAnUnknownValueIsUnknown(t *testing.T) {
	for _, source := range []string{
		"zone", "zone.a[0]", "zone[:-2]", "name[zone:]", "labels[zone]", "labels.id", "tags[1]", "tags | last",
		"zone ~ '-a'", "'a' + zone", "-zone", "not zone", "'%s' % labels", "tags ~ tags", "{zone: 1}",
		"zone == 'a'", "zone != 'a'", "1 < zone < 3", "'k' in zone", "zone in ['a']", "'db' in tags",
		"'db' not in tags", "tags == ['web', 'db']", "zone == '" + rawjson.Unknown + "'",
		"zone and true", "zone or false", "zone or 'a'", "true and zone", "zone and nope.a > 1",
		"'a' if zone else 'b'", "'a' if zone", "zone | ternary(1, 2)", "zone | type_debug",
		"zone | default('a')", "zone | default('a', true)", "zone.a | default('a')", "nope | default(zone)",
		"zone.a is defined", "zone.a is undefined", "zone is string", "zone is none", "zone is match('k')",
		"zone.split('-')[0]", "name.startswith(zone)", "'{a}'.format(a=zone)", "name | replace('a', new=zone)",
		"tags | join", "tags | length", "tags | sort", "labels | to_json", "[[zone]] | flatten", "tags | select",
		"nics | selectattr('ip', 'match', '10')", "range(*zone)", "dict(**zone)", "dict(**labels)",
	} {
		checkPlanned(t, Compile, source, "?")
	}
	for _, source := range []string{"a-{{ zone }}", "a{{ tags }}", "{% if zone %}a{% else %}b{% endif %}"} {
		checkPlanned(t, CompileTemplate, source, "?")
	}
	checkPlanned(t, CompileCondition, "name == 'web-{{ zone }}'", "?")
}

func TestWhatDoesNotDependOnAnUnknownValueIsKnown(t *testing.T) {
	for source, want := range map[string]string{
		"false and zone":                  `false`,
		"zone and false":                  `false`,
		"true or zone":                    `true`,
		"zone == 'a' or name is string":   `true`,
		"zone is defined":                 `true`,
		"labels.id is undefined":          `false`,
		"labels.role is defined":          `false`,
		"name if tags else zone":          `"web-1"`,
		"name | default(zone)":            `"web-1"`,
		"'web' in tags":                   `true`,
		"'web' not in tags":               `false`,
		"'role' in labels":                `false`,
		"labels.get('env')":               `"prod"`,
		"labels.keys()":                   `["env","id"]`,
		"labels | default({})":            `{"env":"prod","id":?}`,
		"tags + [zone | upper]":           `["web",?,?]`,
		"tags | map('upper') | list":      `["WEB",?]`,
		"{'a': [zone ~ 1], 'b': 2}":       `{"a":[?],"b":2}`,
		"(nics | first).subnet":           `"a"`,
		"(nics | selectattr('nat')).0.ip": `?`,
		"nics | map(attribute='subnet')":  `["a"]`,
	} {
		checkPlanned(t, Compile, source, want)
	}
}

func TestConditionsSayWhyTheyHaveNoAnswer(t *testing.T) {
	for source, isOfClass := range map[string]func(error) bool{
		"zone":                    IsUnknown,
		"zone == 'a'":             IsUnknown,
		"zone ~ nope":             IsUndefined,
		"nope == zone":            IsUndefined,
		"zone | replace(nope, 1)": IsUndefined,
		"zone and 'a' * 10 ** 9":  IsLimit,
	} {
		program, err := CompileCondition(source)
		if err != nil {
			t.Fatal(err)
		}
		if holds, err := program.Bool(planned); holds || !isOfClass(err) {
			t.Errorf("%s = %v (%v)", source, holds, err)
		}
	}
}

func TestNoCallReadsTheMarkersText(t *testing.T) {
	for _, source := range everyCall("zone", "tags", "labels", "name") {
		program, err := Compile(source)
		if err != nil {
			continue
		}
		got, _ := program.JSON(planned)
		if rest := strings.ReplaceAll(got, withUnknown("?"), ""); strings.Contains(strings.ToLower(rest), "known") {
			t.Errorf("%s = %s", source, got)
		}
	}
}
