package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// view is an inventory as a playbook sees it, after Ansible has filled in whatever it takes for a template.
type view struct {
	Groups map[string][]string
	Hosts  map[string]object
}

const dumpPlaybook = `- hosts: all
  gather_facts: false
  tasks:
    - debug:
        msg: "dump={{ hostvars[inventory_hostname] | to_json(ensure_ascii=False) | b64encode }}"
    - debug:
        msg: "key={{ item.key | b64encode }}"
      loop: "{{ tf_outputs.keyed | default({}) | dict2items }}"
      loop_control: {label: ""}
`

// see also returns the keys of the output "keyed" as a loop gets them, which is where Ansible 2.14 evaluates keys.
func (s *sandbox) see(inventory string) (v view, loopKeys []string) {
	s.Helper()
	s.write("dump.yml", dumpPlaybook)
	v.Hosts = map[string]object{}
	output := s.run("ansible-playbook", "-i", inventory, "dump.yml")
	for _, match := range regexp.MustCompile(`"msg": "(dump|key)=(.*)"`).FindAllStringSubmatch(output, -1) {
		data, err := base64.StdEncoding.DecodeString(match[2])
		s.must(err)
		if match[1] == "key" {
			loopKeys = append(loopKeys, string(data))
			continue
		}
		vars := s.decode(string(data))
		s.must(json.Unmarshal(data, &v))
		delete(vars, "groups")
		delete(vars, "inventory_file")
		delete(vars, "ansible_inventory_sources")
		delete(vars, "omit")
		v.Hosts[vars["inventory_hostname"].(string)] = vars
	}
	slices.Sort(loopKeys)
	return v, slices.Compact(loopKeys)
}

func (s *sandbox) decode(text string) (value object) {
	s.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	s.must(decoder.Decode(&value))
	return value
}

func (s *sandbox) sameView(format string, got, want view) {
	s.Helper()
	equal(s, format+": groups and their order", got.Groups, want.Groups)
	for name, vars := range want.Hosts {
		equal(s, format+": the variables of "+name, slices.Sorted(maps.Keys(got.Hosts[name])),
			slices.Sorted(maps.Keys(vars)))
		for key, value := range vars {
			equal(s, format+": "+name+": "+key, got.Hosts[name][key], value)
		}
	}
}

// Each of these gives 42 if Ansible evaluates it, or vanishes, or fails the task.
var templates = []any{
	"{{ 6 * 7 }}", "{% if true %}{{ 6 * 7 }}{% endif %}", "a{# gone #}b", "${#list[@]}", "{{ v1.local_hostname }}",
	"{{",
	"#jinja2:variable_start_string:'[%', variable_end_string:'%]'\n[% 6 * 7 %]",
}

func TestTextFromAStateStaysText(t *testing.T) {
	eachWayIn(t, func(s *sandbox) {
		texts := object{}
		for i, text := range templates {
			texts[fmt.Sprint("text", i)] = text
		}
		s.writeState(object{
			"texts": texts, "nested": []object{{"list": templates}},
			"keyed": object{"{{ 6 * 7 }}": 1, "{% print(6 * 7) %}": 2},
			"markers": []object{
				{"__ansible_unsafe": 1}, {"__ansible_vault": "x"}, {"__ansible_type": "x", "value": "{{ 6 * 7 }}"},
			},
		},
			machine{name: "web", public: "192.0.2.1", labels: texts}.resource(0),
			machine{
				name: "x{{6*7}}", public: "{{ 6 * 7 }}", private: "192.0.2.2",
				labels: object{"role": "{{6*7}}", "{{6*7}}": "y"},
			}.resource(1),
			resource("ansible_host", "web",
				object{"name": "web", "variables": texts, "groups": []string{"declared", "g{{6*7}}"}}),
			resource("ansible_group", "declared",
				object{"name": "declared", "variables": object{"of_group": "{{ 6 * 7 }}"}}))
		s.writeConfig(`allow: [declared_template]
compose:
  copied: labels.text0
  joined: "'<' ~ labels.text0 ~ '>'"
  listed: "[labels.text0, {'k': labels.text6}]"
keyed_groups: [{key: labels.role, prefix: keyed}]
vars:
  answer: "is {{ 6 * 7 }}"
  deep: {list: ["is {{ 6 * 7 }}"]}
  through: "{{ tf_outputs.texts.text0 }}!"
`)
		seen, loopKeys := s.see(configName)
		web := seen.Hosts["web"]
		outputs := web["tf_outputs"].(object)
		equal(s, "labels", web["tf"].(object)["labels"], any(texts))
		equal(s, "an output", outputs["texts"], any(texts))
		equal(s, "a nested output", outputs["nested"], any([]any{object{"list": templates}}))
		equal(s, "marker keys", s.json(outputs["markers"]),
			`[{"ansible_unsafe":1},{"ansible_vault":"x"},{"ansible_type":"x","value":"{{ 6 * 7 }}"}]`)
		equal(s, "keys in a loop", loopKeys, []string{"_% print(6 * 7) %_", "__ 6 * 7 __"})
		want := object{
			"of_group": "{{ 6 * 7 }}", "copied": "{{ 6 * 7 }}", "joined": "<{{ 6 * 7 }}>",
			"listed": []any{"{{ 6 * 7 }}", object{"k": templates[6]}},
			"answer": "is 42", "deep": object{"list": []any{"is 42"}}, "through": "{{ 6 * 7 }}!",
		}
		maps.Copy(want, texts)
		for name, value := range want {
			equal(s, name, web[name], value)
		}
		equal(s, "hosts", seen.Groups["all"], []string{"web", "x-6-7"})
		equal(s, "an address that is a template", seen.Hosts["x-6-7"]["ansible_host"], "192.0.2.2")
		s.lacks(s.json(seen.Groups), "42", "{{")

		s.run("tf-inventory", "--export", "yaml", "--output", "hosts.yml")
		exported, _ := s.see("hosts.yml")
		s.sameView("yaml", exported, seen)

		s.replace(configName, "  through:", "  # through:") // it needs a value that INI leaves out
		s.replace(configName, "[declared_template]", "[declared_template, variable_lost]")
		s.contains(s.exits(0, "tf-inventory", "--export", "ini", "--output", "hosts.ini"), "left out")
		exported, _ = s.see("hosts.ini")
		equal(s, "ini: groups", exported.Groups, seen.Groups)
		equal(s, "ini: a state's templates", exported.Hosts["web"]["tf"].(object)["labels"], any(object{}))
		equal(s, "ini: a composed template", exported.Hosts["web"]["copied"], nil)
		equal(s, "ini: the user's template", exported.Hosts["web"]["answer"], "is 42")
	})
}

// typedValues are spelled as Python prints them, except for the escapes and the exponents.
var typedValues = []string{
	`"007"`, `"7"`, `"1.10"`, `"1e3"`, `"0x1F"`, `"1_000"`, `"12:30"`, `"2024-01-02"`, `"true"`, `"True"`, `"no"`,
	`"None"`, `"null"`, `"~"`, `""`, `" a "`,
	`"[1, 2]"`, `"{\"a\": 1}"`, `"(1,)"`, `"1+2j"`, `"..."`, `"a.b"`, `"a-1"`, `"1.2.3.4"`, `"2001:db8::1"`, `"="`,
	`"<<"`, `"- a"`, `"a: b"`, `"*a"`, `"!a"`,
	`"Привет, мир"`, `"\ud83d\ude00"`, `"😀"`, `"it's \"so\""`, `"a # b"`, `"#a"`, `"a ;b"`, `"a=b c=d"`,
	`"one\ntwo\r\n"`, `"a\tb"`, `"C:\\new\\u0041"`, `"a\/b"`,
	`"\u0001\u007f\u0085\u00a0\u2028\ufeff"`, "\"\u0085\u2028\"", `"$HOME %s"`,
	`0`, `-7`, `1.5`, `1e21`, `1.5e-7`, `9007199254740993`, `123456789012345678901234567890`, `true`, `false`, `null`,
	`[]`, `{}`, `[[], [null, "007"], {"a": {}}]`, `{"007": 1, "true": 2, "": 3, "<<": 4, "ключ \"#": "\ud83d\ude00"}`,
}

func TestExportsReadBackTheSame(t *testing.T) {
	eachWayIn(t, func(s *sandbox) {
		values := func(prefix string) object {
			named := object{}
			for i, raw := range typedValues {
				named[fmt.Sprint(prefix, i)] = json.RawMessage(raw)
			}
			return named
		}
		resources := []object{
			resource("ansible_host", "zeta",
				object{"name": "zeta", "variables": values("host"), "groups": []string{"leaf"}}),
			resource("ansible_group", "leaf", object{"name": "leaf", "variables": values("group")}),
			resource("ansible_group", "branch",
				object{"name": "branch", "children": []string{"leaf", "role_web", "empty"}}),
			resource("ansible_group", "root",
				object{"name": "root", "children": []string{"branch", "leaf"}, "variables": object{"level": "root"}}),
		}
		names := []string{"zeta", "007", "true", "веб", "web[1:3]", "db:22", "#a 'b\" c=d;", "1.5", "alpha.example.com"}
		for i, name := range names {
			labels := object{"role": []string{"web", "база", "007"}[i%3]}
			m := machine{name: name, public: fmt.Sprint("192.0.2.", i+1), labels: labels}
			resources = append(resources, m.resource(i))
		}
		s.writeState(values("output"), resources...)
		s.writeConfig("default_groups: [labels]\nvars: {own: '007', mode: 0644, switch: yes}\n")

		seen, _ := s.see(configName)
		equal(s, "the number of hosts", len(seen.Hosts), 9)
		equal(s, "a grandparent's hosts", seen.Groups["root"], []string{"zeta", "веб", seen.Groups["all"][6]})
		zeta, asPython := seen.Hosts["zeta"], strings.NewReplacer("1e21", "1e+21", "1.5e-7", "1.5e-07")
		for i, raw := range typedValues {
			want := s.decode(`{"v": ` + asPython.Replace(raw) + `}`)["v"]
			equal(s, "a host's "+raw, zeta[fmt.Sprint("host", i)], want)
			equal(s, "a group's "+raw, zeta[fmt.Sprint("group", i)], want)
			equal(s, "the output "+raw, zeta["tf_outputs"].(object)[fmt.Sprint("output", i)], want)
		}
		for format, file := range map[string]string{"ini": "hosts.ini", "yaml": "hosts.yml"} {
			s.run("tf-inventory", "--export", format, "--output", file)
			exported, _ := s.see(file)
			s.sameView(format, exported, seen)
			s.contains(s.run("tf-inventory", "--diff", file), "no differences")
		}
	})
}

func TestOneSetOfRulesForThreeClouds(t *testing.T) {
	eachWayIn(t, func(s *sandbox) {
		state := filepath.Join(testenv.Root(), "inventory", "testdata", "three-clouds.tfstate")
		s.writeConfig("state_file: " + s.json(state) + `
default_groups: []
compose: {internal_ip: tf.private_ip}
groups: {public: tf.public_ip is not none}
keyed_groups: [{key: tf.labels.role, prefix: tier}]
`)
		seen, _ := s.see(configName)
		equal(s, "tier_web", seen.Groups["tier_web"], []string{"aws-web", "google-web", "yandex-web"})
		equal(s, "tier_db", seen.Groups["tier_db"], []string{"aws-db", "google-db", "yandex-db"})
		equal(s, "public", seen.Groups["public"], seen.Groups["tier_web"])
		for i, cloud := range []string{"aws", "google", "yandex"} {
			equal(s, cloud+"'s public address", seen.Hosts[cloud+"-web"]["ansible_host"],
				any(fmt.Sprintf("203.0.113.%d0", i+1)))
			equal(s, cloud+"'s private address", seen.Hosts[cloud+"-db"]["internal_ip"],
				any(fmt.Sprintf("10.%d.0.20", i+1)))
		}
	})
}
