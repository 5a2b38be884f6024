package config

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"tf-inventory/groups"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

type schema struct {
	Properties, Definitions map[string]schema
	Description             string
	Enum                    []string
}

// keySets has the keys that the reader knows, by their definition in the schema.
func keySets() map[string][]field {
	r := &reader{config: &Config{}}
	return map[string][]field{
		"":                r.topLevel(),
		"source":          r.entryFields(&sourceEntry{}),
		"yandex":          r.yandexFields(&Yandex{}),
		"group":           r.groupFields(&inventory.GroupDefinition{}),
		"expectation":     r.expectationFields(&inventory.Expectation{}),
		"keyedGroup":      r.keyedFields(&groups.KeyedRule{}),
		"hostname":        r.hostnameFields(&inventory.Hostname{}),
		"bastion":         r.bastionFields(&connect.Bastion{}),
		"resourceType":    r.typeFields(&inventory.ResourceType{}),
		"outputHosts":     r.outputFields(&inventory.OutputHosts{}),
		"providerMapping": r.mappingFields(),
	}
}

func TestSchemaIsInStep(t *testing.T) {
	data, err := os.ReadFile("../../docs/config.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var root schema
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	root.Definitions[""] = root
	for name, fields := range keySets() {
		properties := root.Definitions[name].Properties
		got := slices.Sorted(maps.Keys(properties))
		want := slices.Sorted(slices.Values(keysOf(fields)))
		if !slices.Equal(got, want) {
			t.Errorf("%q: the schema has %v, the reader %v", name, got, want)
		}
		for key, property := range properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", name, key)
			}
		}
	}
	for key, property := range root.Properties {
		_, err := Parse("c.yml", []byte(key+": none-of-them"))
		wanted := "one of " + strings.Join(property.Enum, ", ")
		if property.Enum != nil && (err == nil || !strings.HasSuffix(err.Error(), wanted)) {
			t.Errorf("%s: the schema allows %v, the reader says %v", key, property.Enum, err)
		}
	}
}

func TestReferenceHasEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range keysOf(keySets()[""]) {
		if !strings.Contains(string(page), "`"+key+"`") {
			t.Errorf("docs/config.md lacks `%s`", key)
		}
	}
}
