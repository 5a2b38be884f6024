package ansible

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// forms has the files of each host. Each also stands in group_vars/, for a group.
var forms = map[string]string{
	"bare": "v: bare", "bare.yml": "v: yml\nw: 1",
	"yml.yml": "v: yml", "yml.yaml": "v: yaml\nw: 1",
	"yaml.yaml": "v: yaml", "yaml.json": `{"v": "json", "w": 1}`,
	"json.json": `{"v": 1e3}`,
	"typed.yml": "a: yes\nb: 0644\nc: '1'\nd: [~, 1.50]\ne: &e {x: 1}\nf: {<<: *e, z: 2}\ng: 1\ng: 2\nh: 1e3",
	"odd.yml": "%YAML 1.2\n---\n" + `a: ["x\/y", "x\\/y", 'x\/y', x\/y, http://h/?q=1, a ?b??, {? k : why?}]` +
		"\n? b\n: |\n  ? x\\/y?\n",
	"empty.yml": "# nothing\n", "other.txt": "v: txt", "a.example.com": "v: dots", "a.example.com.yml": "v: yml",
	"dir.yml/main": "v: inside", "slash/name.yml": "v: slash",

	"tree.yml": "ignored: 1", "tree/10.yml": "a: 10\nb: 10", "tree/9": "a: 9", "tree/Z.json": `{"c": "Z", "d": "Z"}`,
	"tree/m/deep/x.yaml": "c: deep\ne: deep", "tree/n.yml": "e: n1", "tree/.hidden.yml": "hidden: 1",
	"tree/old.yml~": "backup: 1", "tree/old~": "backup: 1", "tree/notes.md": "notes: 1",
	"tree/conf.d/x.yml":  "dotted: 1",
	"tree/sub.yml/x.yml": "dotted: 1", "tree/.git/x": "hidden: 1",
}

var formNames = strings.Fields("bare yml yaml json typed odd empty other a.example.com dir slash/name tree missing")

func TestAnsibleReadsTheSameVarsFiles(t *testing.T) {
	files := map[string]string{"ansible.cfg": "", "hosts.ini": strings.Join(formNames, "\n") + "\n"}
	for name, text := range forms {
		files["host_vars/"+name] = text
		files["group_vars/g"+name] = text
	}
	for _, name := range formNames {
		files["hosts.ini"] += fmt.Sprintf("[g%s]\nin-%[1]s\n", name)
	}
	dir := enterProject(t, files)
	vars := OpenVarsDir(dir)

	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		output := testenv.Run(t, dir, nil, filepath.Join(installed.Dir, "ansible-inventory"), "-i", "hosts.ini",
			"--list")
		var list struct {
			Meta struct{ HostVars map[string]map[string]any } `json:"_meta"`
		}
		if err := json.Unmarshal([]byte(output.Stdout), &list); err != nil {
			t.Fatal(err)
		}
		for _, name := range formNames {
			for host, got := range map[string]Vars{name: vars.Host(name), "in-" + name: vars.Group("g" + name)} {
				want := list.Meta.HostVars[host]
				if got.Unread != nil || !maps.EqualFunc(decode(t, got.Variables), want, reflect.DeepEqual) {
					t.Errorf("%s: got %+v, but Ansible has %v", host, got, want)
				}
			}
		}
	})
}

func decode(t *testing.T, variables []Variable) map[string]any {
	t.Helper()
	values := map[string]any{}
	for _, variable := range variables {
		var value any
		if err := json.Unmarshal([]byte(variable.JSON), &value); err != nil {
			t.Fatalf("%+v: %v", variable, err)
		}
		values[variable.Name] = value
	}
	return values
}

// This test holds the list in the package comment. The variable vN is set in layer N and in every weaker layer.
func TestAnsiblesLayers(t *testing.T) {
	layer := func(n int, extra ...string) string {
		members := extra
		for stronger := n; stronger <= 9; stronger++ {
			members = append(members, fmt.Sprintf(`"v%d": %d`, stronger, n))
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	list := fmt.Sprintf(`{"all": {"vars": %s}, "outer": {"children": ["inner"]}, "inner": {"hosts": ["h"], "vars": %s},
		"_meta": {"hostvars": {"h": %s}}}`, layer(1, `"ansible_ssh_user": "weak"`), layer(2), layer(7))
	echoingPlay := strings.Replace(play, "true", "true {{ [v1,v2,v3,v4,v5,v6,v7,v8,v9] | join }}", 1)
	files := map[string]string{
		"ansible.cfg": "", "bin/ssh": recordingSSH, "inventory/script": "#!/bin/sh\necho '" + list + "'\n",
		"inventory/group_vars/all":   layer(3),
		"plays/group_vars/all":       layer(4),
		"inventory/group_vars/outer": `{"v5": 0}`,
		"inventory/group_vars/inner": layer(5),
		"plays/group_vars/outer":     layer(6),
		"inventory/host_vars/h":      layer(8),
		"plays/host_vars/h":          layer(9, `"ansible_user": "strong"`, `"ansible_host": "127.0.0.1"`),
		"plays/play.yml":             echoingPlay,
	}
	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		command := runPlaybook(t, installed, enterProject(t, files), "-i", "inventory/script", "plays/play.yml")["h"]
		if !strings.Contains(command, " 123456789 ") || !strings.Contains(command, `User="weak"`) {
			t.Errorf("Ansible ran %s", command)
		}
	})
}

func TestAnsibleCfgChoosesTheFilesAndTheirOrder(t *testing.T) {
	dir := enterProject(t, map[string]string{
		"ansible.cfg": "[defaults]\nyaml_valid_extensions = .vars, conf\n" +
			"precedence = groups_plugins_inventory, all_plugins_inventory, groups_inventory\n",
		"hosts.ini":           "[g]\nh\n[g:vars]\na=group\n[all:vars]\nd=unused\n",
		"group_vars/all.yml":  "b: ignored",
		"group_vars/all.conf": "a: all\nb: all",
		"group_vars/g/x.vars": "a: file\nb: file\nc: file",
		"group_vars/g/y.yml":  "c: ignored",
	})
	plain := func(name, value string) []Variable { return []Variable{{Name: name, JSON: `"` + value + `"`}} }
	groups := []Group{{Name: "g", Vars: plain("a", "group")}}
	layers := LayersOf("h", nil, Vars{Variables: plain("d", "unused")}, groups, []*VarsDir{OpenVarsDir(dir)})
	got := decode(t, layers.Merged())
	if fmt.Sprint(got) != "map[a:group b:all c:file]" {
		t.Errorf("got %v", got)
	}
	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		output := testenv.Run(t, dir, nil, filepath.Join(installed.Dir, "ansible-inventory"), "-i", "hosts.ini",
			"--host", "h")
		var want map[string]any
		if err := json.Unmarshal([]byte(output.Stdout), &want); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, but Ansible has %s", got, output.Stdout)
		}
	})
}

func TestNumbersThatJSONLacksDoNotHideAFile(t *testing.T) {
	variables, err := parseVars("f", []byte("a: [.inf, -.inf, .nan]"))
	if err != nil || variables[0].JSON != `[1e999,-1e999,"nan"]` {
		t.Errorf("got %v, %v", variables, err)
	}
}

func TestAFilePastALimitIsAnError(t *testing.T) {
	enterProject(t, map[string]string{
		"host_vars/large": strings.Repeat(" ", maxFileSize+1),
		"host_vars/dense": "a: [" + strings.Repeat("1,", maxEntries) + "]",
		"host_vars/deep":  "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300),
		"host_vars/vault": "$ANSIBLE_VAULT;1.1;AES256\n6162\n",
	})
	for host, isPast := range map[string]bool{"large": true, "dense": true, "deep": true, "vault": false} {
		if err := LayersOf(host, nil, Vars{}, nil, []*VarsDir{OpenVarsDir(".")}).PastLimit(); (err != nil) != isPast {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

// Both the hosts and the variables grow, so a search of the file for each host would show as a square.
func BenchmarkLargeGroupVars(b *testing.B) {
	for _, hosts := range []int{1000, 10_000} {
		var text strings.Builder
		for i := range 10 * hosts {
			fmt.Fprintf(&text, "variable_%d: value\n", i)
		}
		dir := b.TempDir()
		testenv.WriteFiles(b, dir, map[string]string{"group_vars/all.yml": text.String()})
		b.Run(fmt.Sprint(hosts), func(b *testing.B) {
			for b.Loop() {
				dirs := []*VarsDir{OpenVarsDir(dir)}
				for i := range hosts {
					layers := LayersOf(fmt.Sprint("host", i), nil, Vars{}, nil, dirs)
					for _, setting := range ConnectionSettings {
						layers.Lookup(setting.Variables...)
					}
				}
			}
		})
	}
}

func TestUnreadFilesAreReported(t *testing.T) {
	enterProject(t, map[string]string{
		"group_vars/all/a.yml": "\nuser: ops\npassword: !vault |\n  6162\n",
		"group_vars/all/b.yml": "$ANSIBLE_VAULT;1.1;AES256\n6162\n",
		"group_vars/all/c.yml": "a: 1\nb: secret: x\n",
		"group_vars/all/d.yml": "- secret\n",
	})
	if err := os.Symlink(".", "group_vars/all/loop"); err != nil {
		t.Fatal(err)
	}
	got := OpenVarsDir(".").Group("all")
	want := `[{user "ops" true group_vars/all/a.yml:2} ` +
		`{password {"__ansible_vault":"6162\n"} true group_vars/all/a.yml:3}]`
	if fmt.Sprint(got.Variables) != want {
		t.Errorf("got %v", got.Variables)
	}
	if len(got.Unread) != 4 || !errors.Is(got.Unread[0].Err, ErrVault) {
		t.Fatalf("got %v", got.Unread)
	}
	for i, want := range []string{"b.yml it is encrypted", "c.yml line 2: ", "d.yml line 1: ", "loop it is a link"} {
		report := fmt.Sprint(got.Unread[i])
		if !strings.Contains(report, want) || strings.Contains(report, "secret") {
			t.Errorf("got %s, want %s", report, want)
		}
	}
}

func TestANameCannotLeadOutOfTheFolder(t *testing.T) {
	enterProject(t, map[string]string{"host_vars/a/x.yml": "v: 1", "outside.yml": "v: 1"})
	for _, name := range []string{"../outside", "a/../../outside", "", ".", "/a"} {
		if got := OpenVarsDir(".").Host(name); got.Variables != nil {
			t.Errorf("%q: got %v", name, got)
		}
	}
}

func TestAFileIsReadWhenFirstAskedForAndOnlyThen(t *testing.T) {
	dir := enterProject(t, map[string]string{"host_vars/a": "v: 1", "host_vars/b": "v: 1"})
	vars := OpenVarsDir(dir)
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() { vars.Host("a") })
	}
	readers.Wait()

	testenv.WriteFiles(t, dir, map[string]string{"host_vars/a": "v: 2", "host_vars/b": "v: 2", "host_vars/c": "v: 2"})
	got := fmt.Sprint(decode(t, vars.Host("a").Variables), decode(t, vars.Host("b").Variables),
		vars.Host("c").Variables)
	if got != "map[v:1] map[v:2] []" {
		t.Errorf("got %s", got)
	}
}

func FuzzVarsFile(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		variables, _ := parseVars("f", []byte(text))
		for _, variable := range variables {
			if !json.Valid([]byte(variable.JSON)) || variable.Origin == "" {
				t.Fatalf("%+v", variable)
			}
		}
		if len(Merge(variables)) != len(variables) {
			t.Fatalf("a name is there twice: %+v", variables)
		}
	})
}
