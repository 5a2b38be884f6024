package static

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
)

// values are tried in a :vars section and on a host's line.
var values = strings.Split(`|word|true|True|False|None|Nonesuch|yes|22|-22|+22|- 2|--2`+
	`|007|00|0_0|1_000|1__0|1_|0x1F|0o17`+
	`|0b11|0644|-0|1.10|1.|.5|-.5|01.5|1e3|1E-7|1e22|1_0.0_1|1e|10.0.0.1|1.2.3|10.0.0.0/8|2020-01-01|1+2|12:30`+
	`|123456789012345678901234567890|5 # note|word # note|'a#b' # note|#|'a'|"a"|'a' "b"|'a'b|'a|''|'''a'b'''|"""`+
	`|'a\nb'|'C:\dir'|'C:\Users'|r'C:\Users'|u'é'|f'a'|'\x41\101\0\u00e9\U0001F600'|'\x4'|'it\'s'|r'\''|'\\'|a b`+
	`|[]|[1, 'a', [None]]|[1,]|[,]|[1 2]|[a, b]|["a","b"]|[true]|()|(1)|(1,)|1,2|1,|'a','b'|a,b|{}|{'a': 1, 'a': 2,}`+
	`|{"a": {"b": [1.0]}}|{2: 'x', None: 1}|{'a'; 1}|{'a': }|{'a': 1, 'b'}|{a: 1}|{{ name }}|"{{ name }}"|a=b`+
	`|-o ProxyCommand="ssh -W %h:%p gate"|'-o A="b c"'|~/.ssh/id|узел`, "|")

func valuesFile() string {
	var hostLines, varLines strings.Builder
	for i, value := range values {
		fmt.Fprintf(&hostLines, "h%d v=%s\n", i, shellwords.Quote(value))
		fmt.Fprintf(&varLines, "[g%d]\n[g%[1]d:vars]\nv = %s\n", i, value)
	}
	return hostLines.String() + varLines.String()
}

var (
	someGroups = strings.Fields("a b c d e f-1")
	someHosts  = strings.Fields(`h1 h2 h3 h1:2222 h[1:3] h[01:03:2]:22 n[a:c]-[8:10] x[3:1] [2001:db8::1]:22 2001:db8::2
		2001:db8::[1:2] 10.0.0.[1:2]:22 a_:22 a/b:22 h4:0 h5:022`)
)

// generator makes up small inventories whose groups share hosts and variables.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) variable(separator string) string {
	return g.pick("x", "y", "ansible_port") + separator + fmt.Sprint(g.IntN(100))
}

func (g generator) groupVariable(separator string) string {
	return g.pick(g.variable(separator), g.variable(separator),
		"ansible_group_priority"+separator+g.pick("0", "1", "9"))
}

func (g generator) ini() string {
	sections := []string{"[all]\nh9\n", "[ungrouped]\nh2\nh8\n", "[all:vars]\nx=0\n", "[ungrouped:vars]\ny=0\n"}
	for i, group := range someGroups {
		hosts := "[" + group + "]\n"
		for range g.IntN(3) {
			// The host a has the name of a group.
			hosts += g.pick(append(someHosts, "a")...) + " " + g.pick("", g.variable("=")) + "\n"
		}
		sections = append(sections, hosts,
			fmt.Sprintf("[%s:vars]\n%s\n%s\n", group, g.variable("="), g.groupVariable("=")))
		// Most children come later in the list, so that cycles are rare.
		later := append([]string{g.pick(someGroups...)}, slices.Repeat(someGroups[i+1:], 8)...)
		if len(later) > 1 && g.IntN(2) == 0 {
			sections = append(sections,
				fmt.Sprintf("[%s:children]\n%s\n%s\n", group, g.pick(later...), g.pick(later...)))
		}
	}
	g.Shuffle(len(sections), func(i, j int) { sections[i], sections[j] = sections[j], sections[i] })
	return "h3\n" + strings.Join(sections, "")
}

func (g generator) yamlGroup(below []string) string {
	sections := []string{
		fmt.Sprintf("hosts: {%q: {%s}, %q: }", g.pick(someHosts...), g.variable(": "), g.pick(someHosts...)),
		fmt.Sprintf("vars: {%s, %s}", g.variable(": "), g.groupVariable(": ")),
	}
	if len(below) > 0 {
		i, j := g.IntN(len(below)), g.IntN(len(below))
		children := fmt.Sprintf("children: {%s: %s, %s: }", below[i], g.yamlGroup(below[i+1:]), below[j])
		sections = append(sections, children)
	}
	g.Shuffle(len(sections), func(i, j int) { sections[i], sections[j] = sections[j], sections[i] })
	return "{" + strings.Join(sections[:1+g.IntN(len(sections))], ", ") + "}"
}

func (g generator) yaml() string {
	return fmt.Sprintf("b: %s\nall: %s\nc: %s\n",
		g.yamlGroup(someGroups[2:]), g.yamlGroup(someGroups), g.yamlGroup(someGroups[3:]))
}

// An entity is a host or a group, as testdata/read_inventories.py prints it.
type entity struct {
	Name                             string
	Vars, Effective                  map[string]json.RawMessage
	Groups, Hosts, Children, Members []string
}

func (e entity) String() string {
	text := fmt.Sprint(e.Name, e.Groups, e.Hosts, e.Children, e.Members)
	for _, vars := range []map[string]json.RawMessage{e.Vars, e.Effective} {
		text += " |"
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			text += " " + name + "=" + rawjson.Compact(string(vars[name]))
		}
	}
	return text
}

func byName(vars []ansible.Variable) map[string]json.RawMessage {
	named := map[string]json.RawMessage{}
	for _, variable := range vars {
		named[variable.Name] = json.RawMessage(variable.JSON)
	}
	return named
}

func entities(inv *Inventory) []entity {
	var all []entity
	for _, host := range inv.Hosts() {
		effective := byName(inv.EffectiveVars(host))
		all = append(all, entity{Name: host.Name, Vars: byName(host.Vars), Effective: effective, Groups: host.Groups})
	}
	for _, group := range inv.Groups() {
		e := entity{Name: group.Name, Vars: byName(group.Vars), Hosts: group.Hosts, Children: group.Children}
		delete(e.Vars, ansible.PriorityVariable)
		e.Members, _ = inv.GroupHosts(group.Name)
		if slices.ContainsFunc(group.Children, func(child string) bool { return len(inv.Group(child).Children) > 0 }) {
			slices.Sort(e.Members)
		}
		all = append(all, e)
	}
	return all
}

func TestAnsibleReadsTheSame(t *testing.T) {
	texts := map[string]string{"values.ini": valuesFile()}
	for name, file := range files {
		texts[name] = file.text
	}
	random := generator{rand.New(rand.NewPCG(1, 2))}
	for i := range 150 {
		texts[fmt.Sprintf("%d.ini", i)] = random.ini()
		texts[fmt.Sprintf("%d.yml", i)] = random.yaml()
	}
	names := slices.Sorted(maps.Keys(texts))
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, texts)

	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		var answers []*struct{ Hosts, Groups []entity }
		installed.Ask(t, dir, "testdata/read_inventories.py", names, &answers)
		for i, name := range names {
			inv, err := Parse(name, []byte(texts[name]))
			if (err == nil) != (answers[i] != nil) {
				t.Errorf("%s: got %v, but Ansible has %v\n%s", name, err, answers[i], texts[name])
			} else if err == nil {
				compareEntities(t, name, entities(inv), append(answers[i].Hosts, answers[i].Groups...))
			}
		}
	})
}

func compareEntities(t *testing.T, file string, got, want []entity) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s:\ngot         %v\nAnsible has %v", file, got, want)
		return
	}
	for i := range want {
		if got[i].String() != want[i].String() {
			t.Errorf("%s:\ngot         %v\nAnsible has %v", file, got[i], want[i])
		}
	}
}
