package groups_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"tf-inventory/groups"
	"tf-inventory/internal/dev/testenv"
)

// constructed is a config of Ansible's constructed plugin. Its maps are read in the order of their keys.
type constructed struct {
	Plugin           string                     `json:"plugin,omitempty"`
	Strict           bool                       `json:"strict,omitempty"`
	LeadingSeparator *bool                      `json:"leading_separator,omitempty"`
	Compose          map[string]json.RawMessage `json:"compose,omitempty"`
	Groups           map[string]json.RawMessage `json:"groups,omitempty"`
	KeyedGroups      []keyedEntry               `json:"keyed_groups,omitempty"`
}

type keyedEntry struct {
	Key               string  `json:"key"`
	Prefix            string  `json:"prefix,omitempty"`
	ParentGroup       string  `json:"parent_group,omitempty"`
	Origin            string  `json:"-"`
	Separator         *string `json:"separator,omitempty"`
	DefaultValue      *string `json:"default_value,omitempty"`
	TrailingSeparator *bool   `json:"trailing_separator,omitempty"`
}

// result is what a config makes of the test host. Groups are sorted, and hold "parent/child" for each link.
type result struct {
	NewVars     map[string]json.RawMessage `json:"new_vars,omitempty"`
	Groups      []string                   `json:"groups,omitempty"`
	SourceFails bool                       `json:"source_fails,omitempty"`
}

// rulesOf reads entries as the config reader does: a number or boolean is its text, and null, a list or a map is "".
func rulesOf(entries map[string]json.RawMessage) []groups.Rule {
	var rules []groups.Rule
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		rule := groups.Rule{Name: name}
		if raw := entries[name]; json.Unmarshal(raw, &rule.Expr) != nil && raw[0] != '[' && raw[0] != '{' {
			rule.Expr = string(raw)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (c constructed) ours(host groups.Host) result {
	config := groups.Config{
		Compose: rulesOf(c.Compose), Groups: rulesOf(c.Groups), Strict: c.Strict,
		NoLeadingSeparator: c.LeadingSeparator != nil && !*c.LeadingSeparator,
	}
	for _, entry := range c.KeyedGroups {
		config.KeyedGroups = append(config.KeyedGroups, groups.KeyedRule(entry))
	}
	rules, err := groups.Compile(config)
	if err != nil {
		return result{SourceFails: true}
	}
	outcomes, err := rules.Apply(host)
	got := result{NewVars: map[string]json.RawMessage{}, SourceFails: err != nil}
	for i, outcome := range outcomes {
		if outcome.Value != "" {
			got.NewVars[rules.List()[i].Name] = json.RawMessage(outcome.Value)
		}
		for _, group := range outcome.Groups {
			got.Groups = append(got.Groups, group.Name)
			if group.Parent != "" {
				got.Groups = append(got.Groups, group.Parent+"/"+group.Name)
			}
		}
	}
	slices.Sort(got.Groups)
	got.Groups = slices.Compact(got.Groups)
	return got
}

// ansible runs the config through the real plugin.
func (c constructed) ansible(t *testing.T) result {
	t.Helper()
	c.Plugin = "ansible.builtin.constructed"
	dir, hostVars := t.TempDir(), testVars(t)
	testenv.WriteFiles(t, dir, map[string]string{
		"hosts.json": `{"all": {"hosts": {"h": ` + marshal(hostVars) + `}}}`,
		"rules.yml":  marshal(c),
	})
	run := testenv.Try(t, dir, []string{"TZ=UTC", "ANSIBLE_HOME=" + dir, "ANSIBLE_INVENTORY_ENABLED=yaml,auto"},
		testenv.Tool(t, "ansible-inventory"), "-i", "hosts.json", "-i", "rules.yml", "--list")
	if strings.Contains(run.Stderr, "Unable to parse") {
		return result{SourceFails: true}
	}
	var listing map[string]struct {
		Hosts, Children []string
		Hostvars        map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(run.Stdout), &listing); err != nil {
		t.Fatalf("ansible-inventory: %v\n%s", err, run.Stderr)
	}
	got := result{NewVars: listing["_meta"].Hostvars["h"]}
	maps.DeleteFunc(got.NewVars, func(name string, _ json.RawMessage) bool { return c.Compose[name] == nil })
	delete(listing, "all")
	delete(listing, "ungrouped")
	for name, group := range listing {
		if group.Hosts != nil {
			got.Groups = append(got.Groups, name)
		}
		for _, child := range group.Children {
			got.Groups = append(got.Groups, name+"/"+child)
		}
	}
	slices.Sort(got.Groups)
	return got
}

func checkResult(t *testing.T, label string, got, want result) {
	t.Helper()
	without := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(group string) bool { return slices.Contains(b, group) })
	}
	if !slices.Equal(got.Groups, want.Groups) {
		t.Errorf("%s: extra groups %q, missing groups %q",
			label, without(got.Groups, want.Groups), without(want.Groups, got.Groups))
	}
	got.Groups, want.Groups = nil, nil
	if got, want := canonical(t, marshal(got)), canonical(t, marshal(want)); got != want {
		t.Errorf("%s\n\tgot  %s\n\twant %s", label, got, want)
	}
}
