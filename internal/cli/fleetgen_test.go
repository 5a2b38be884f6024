package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"pgregory.net/rapid"
)

// object is JSON to be.
type object = map[string]any

const plantedSecret = "TopSecret42"

// nasty pieces mean something to Jinja, a shell, INI, YAML, ssh or a terminal.
var nasty = []string{
	"a",
	"web",
	"0",
	"007",
	"true",
	" ",
	"-",
	".",
	"/",
	"..",
	":",
	",",
	"!",
	"&",
	"*",
	"[0]",
	"#",
	";",
	"=",
	"'",
	`"`,
	`\`,
	"$(id)",
	"%h",
	"{{ 6*7 }}",
	"{% x %}",
	"{#",
	"{",
	"}",
	"#jinja2:",
	"__ansible_unsafe",
	"\n",
	"\t",
	"\x1b[2J",
	"\u009b",
	"\u2028",
	"веб",
	"🙂",
}

var anyText = rapid.Custom(func(t *rapid.T) string {
	text := ""
	for _, piece := range rapid.SliceOfN(rapid.SampledFrom(nasty), 0, 3).Draw(t, "pieces") {
		text += piece
	}
	return text
})

// machine is one made-up Yandex instance. Its label `token`, its metadata and its second security group are sensitive.
type machine struct {
	module, resource string
	index            any
	id, name         string
	public, private  string
	labels           map[string]string
	tainted          bool
}

// drawFleet makes machines with distinct addresses. Version 3 has no for_each, so keyed is optional.
func drawFleet(t *rapid.T, keyed bool) []machine {
	var fleet []machine
	for _, module := range []string{"", "a", "a-b"} {
		for _, resource := range []string{"b", "web"} {
			var indexes []any
			switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
			case kind == 1:
				indexes = []any{nil}
			case kind == 2:
				indexes = []any{0, 2, 10}
			case kind == 3 && keyed:
				for _, key := range rapid.SliceOfNDistinct(anyText, 1, 3, rapid.ID).Draw(t, "keys") {
					indexes = append(indexes, key)
				}
			}
			for _, index := range indexes {
				n := len(fleet) + 1
				m := machine{
					module:   module,
					resource: resource,
					index:    index,
					id:       fmt.Sprint("id-", n),
					private:  fmt.Sprint("10.0.0.", n),
					name:     anyText.Draw(t, "name"),
					tainted:  rapid.Bool().Draw(t, "tainted"),
					labels: map[string]string{
						"role":                             anyText.Draw(t, "role"),
						"k" + anyText.Draw(t, "key") + "k": "v",
					},
				}
				if rapid.Bool().Draw(t, "public") {
					m.public = fmt.Sprint("203.0.113.", n)
				}
				fleet = append(fleet, m)
			}
		}
	}
	return fleet
}

func (m machine) attributes(withSecrets bool) object {
	labels := maps.Clone(m.labels)
	nic := object{"ip_address": m.private, "nat_ip_address": m.public, "nat": m.public != "", "index": 0}
	attributes := object{
		"id":                m.id,
		"name":              m.name,
		"status":            "running",
		"labels":            labels,
		"network_interface": []object{nic},
	}
	if withSecrets {
		labels["token"], nic["security_group_ids"] = plantedSecret, []string{"sg", plantedSecret}
		attributes["metadata"] = object{"ssh-keys": plantedSecret + ":ssh-rsa AAAA"}
	}
	return attributes
}

func (m machine) moduleAddress() string {
	if m.module == "" {
		return ""
	}
	return "module." + m.module
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func steps(path ...any) (list []object) {
	for _, step := range path {
		if position, ok := step.(int); ok {
			list = append(list, object{"type": "index", "value": object{"type": "number", "value": position}})
		} else {
			list = append(list, object{"type": "get_attr", "value": step})
		}
	}
	return list
}

func asV4(fleet []machine, withSecrets bool) string {
	resources := []object{}
	for _, m := range fleet {
		instance := object{"index_key": m.index, "attributes": m.attributes(withSecrets)}
		if m.tainted {
			instance["status"] = "tainted"
		}
		if withSecrets {
			instance["sensitive_attributes"] = [][]object{
				steps("labels", "token"),
				steps("metadata"),
				steps("network_interface", 0, "security_group_ids", 1),
			}
		}
		resources = append(resources, object{
			"module":    m.moduleAddress(),
			"mode":      "managed",
			"type":      "yandex_compute_instance",
			"name":      m.resource,
			"instances": []object{instance},
		})
	}
	outputs := object{"password": object{"value": plantedSecret, "sensitive": true}}
	return encode(object{"version": 4, "resources": resources, "outputs": outputs})
}

func asShown(fleet []machine, withSecrets bool) string {
	var modules []object
	for _, m := range fleet {
		resource := object{
			"mode":    "managed",
			"type":    "yandex_compute_instance",
			"name":    m.resource,
			"index":   m.index,
			"tainted": m.tainted,
			"values":  m.attributes(withSecrets),
		}
		if withSecrets {
			resource["sensitive_values"] = object{
				"labels": object{
					"token": true,
				},
				"metadata":          true,
				"network_interface": []object{{"security_group_ids": []bool{false, true}}},
			}
		}
		modules = append(modules, object{"address": m.moduleAddress(), "resources": []object{resource}})
	}
	outputs := object{"password": object{"value": plantedSecret, "sensitive": true}}
	return encode(
		object{
			"format_version": "1.0",
			"values":         object{"outputs": outputs, "root_module": object{"child_modules": modules}},
		},
	)
}

func asV3(fleet []machine) string {
	modules := []object{
		{"path": []string{"root"}, "outputs": object{"password": object{"value": plantedSecret, "sensitive": true}}},
	}
	for _, m := range fleet {
		flat := map[string]string{
			"id":                                 m.id,
			"name":                               m.name,
			"status":                             "running",
			"labels.%":                           strconv.Itoa(len(m.labels)),
			"network_interface.#":                "1",
			"network_interface.0.ip_address":     m.private,
			"network_interface.0.nat_ip_address": m.public,
			"network_interface.0.nat":            strconv.FormatBool(m.public != ""),
			"network_interface.0.index":          "0",
		}
		for key, value := range m.labels {
			flat["labels."+key] = value
		}
		key := "yandex_compute_instance." + m.resource
		if m.index != nil {
			key += fmt.Sprint(".", m.index)
		}
		modules = append(modules, object{
			"path":      slices.DeleteFunc([]string{"root", m.module}, func(name string) bool { return name == "" }),
			"resources": object{key: object{"primary": object{"attributes": flat, "tainted": m.tainted}}},
		})
	}
	return encode(object{"version": 3, "terraform_version": "0.11.14", "modules": modules})
}
