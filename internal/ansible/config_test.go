package ansible

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

// enterProject writes files to a new directory, and makes it the working directory and the home.
func enterProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, files)
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	return dir
}

func TestSearchPath(t *testing.T) {
	dir := enterProject(t, map[string]string{"ansible.cfg": "", ".ansible.cfg": "", "other/ansible.cfg": ""})
	for named, want := range map[string]string{
		"":                    "ansible.cfg",
		"missing.cfg":         "ansible.cfg",
		"other":               dir + "/other/ansible.cfg",
		"~/other/ansible.cfg": dir + "/other/ansible.cfg",
	} {
		t.Setenv("ANSIBLE_CONFIG", named)
		if got := LoadConfig().File; got != want {
			t.Errorf("ANSIBLE_CONFIG=%s: got %s, want %s", named, got, want)
		}
	}

	t.Setenv("ANSIBLE_CONFIG", "")
	if err := os.Chmod(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if got := LoadConfig(); got.File != dir+"/.ansible.cfg" {
		t.Errorf("in a folder that anyone may write to: got %+v", got)
	}
}

func TestValuesHaveOrigins(t *testing.T) {
	dir := enterProject(t, map[string]string{"ansible.cfg": `[defaults]
remote_user = "ops" ; a note
remote_port = 22
private_key_file = keys/id
[ssh_connection]
ssh_common_args = -o A=1
  # a note
  -o B=2
`})
	t.Setenv("ANSIBLE_REMOTE_PORT", "2222")
	config := LoadConfig()
	for want, setting := range map[string]Setting{
		"ops from ansible.cfg:2":            User,
		"2222 from ANSIBLE_REMOTE_PORT":     Port,
		dir + "/keys/id from ansible.cfg:4": PrivateKeyFile,
		"-o A=1\n-o B=2 from ansible.cfg:6": SSHCommonArgs,
		"10 from Ansible's default":         Timeout,
	} {
		value := config.Get(setting)
		got := value.Text + " from " + value.Origin.String()
		if got != want || value.IsSet() == strings.HasSuffix(want, "default") {
			t.Errorf("%s: got %+v, want %q", setting.Name, value, want)
		}
	}
}

func TestABrokenFileIsReported(t *testing.T) {
	for text, want := range map[string]string{
		"secret = 1\n":                      "ansible.cfg: line 1: expected a section",
		"[defaults]\nsecret\n":              "ansible.cfg: line 2: expected KEY = VALUE",
		"[defaults]\nsecret=1\nSecret: 2\n": "ansible.cfg: line 3: this key is there twice",
		"[secret]\n[secret]\n":              "ansible.cfg: line 2: this section is there twice",
	} {
		enterProject(t, map[string]string{"ansible.cfg": text})
		got := fmt.Sprint(LoadConfig().Err)
		if !strings.HasPrefix(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// settingsByAnsiblesName are those that Ansible's configuration has without a connection.
var settingsByAnsiblesName = map[string]Setting{
	"DEFAULT_HOST_LIST": Inventory, "INVENTORY_ENABLED": EnablePlugins, "ANSIBLE_HOME": Home,
	"DEFAULT_INVENTORY_PLUGIN_PATH": InventoryPlugins,
	"COLLECTIONS_PATHS":             CollectionsPath, "PLAYBOOK_DIR": PlaybookDir, "DEFAULT_REMOTE_USER": User,
	"DEFAULT_PRIVATE_KEY_FILE": PrivateKeyFile, "DEFAULT_TRANSPORT": Connection,
}

func randomConfig(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	keys := strings.Fields(`inventory enable_plugins home inventory_plugins collections_path
		playbook_dir Remote_User private_key_file transport`)
	values := []string{
		"a", "yes", "True", `"yes"`, "'a b'", "a, b", `"a", "b"`, "a:../b", "~/a", "/a//b/", "$HOME/a", "${HOME}x",
		"$UNSET/a", "{{CWD}}/a", "a ; note", "a;b", "a # b", "50%", `"a\"`, "a=b",
	}
	linesAfter := []string{
		"", "", "", "", "", "\n", "# note\n", "    more\n", "\n    more ; note\n", "   ; x\n   more\n",
	}
	var text strings.Builder
	for _, section := range []string{"defaults", "inventory", "DEFAULT"} {
		if random.IntN(5) == 0 {
			continue
		}
		indent := pick("", "", "  ")
		text.WriteString("[" + section + "]" + pick("", "", " # note", " ; note") + "\n")
		for _, i := range random.Perm(len(keys))[:4] {
			text.WriteString(indent + keys[i] + pick("=", " = ", ": ") + pick(values...) + pick("\n", "\n", "\r\n"))
			text.WriteString(pick(linesAfter...))
		}
	}
	return text.String() + pick("", "", "", "", "", "", "", "[defaults]\n", "word\n", "home = again\n")
}

func TestAnsibleReadsTheSameConfig(t *testing.T) {
	script, err := filepath.Abs("testdata/read_configs.py")
	if err != nil {
		t.Fatal(err)
	}
	var question struct {
		Names []string
		Cases []struct{ Env map[string]string }
	}
	question.Names = slices.Sorted(maps.Keys(settingsByAnsiblesName))
	random := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{}
	for i := range 60 {
		name := fmt.Sprintf("configs/%d.cfg", i)
		files[name] = randomConfig(random)
		env := map[string]string{"ANSIBLE_CONFIG": name}
		if i%3 == 0 {
			env[settingsByAnsiblesName[question.Names[i/3%len(question.Names)]].Env[0]] = "yes"
		}
		question.Cases = append(question.Cases, struct{ Env map[string]string }{env})
	}
	dir := enterProject(t, files)

	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		var answers []map[string]string
		installed.Ask(t, dir, script, question, &answers)
		for i, c := range question.Cases {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				for name, value := range c.Env {
					t.Setenv(name, value)
				}
				compareConfig(t, LoadConfig(), answers[i])
				if t.Failed() {
					t.Logf("%v\n%s", c.Env, files[c.Env["ANSIBLE_CONFIG"]])
				}
			})
		}
	})
}

func compareConfig(t *testing.T, config Config, answer map[string]string) {
	t.Helper()
	if (config.Err != nil) != (answer == nil) {
		t.Errorf("got %v, but Ansible has %v", config.Err, answer)
	}
	for name, want := range answer {
		setting := settingsByAnsiblesName[name]
		value := config.Get(setting)
		got := value.Text
		if setting.separator != "" {
			got = strings.Join(value.Items, "|")
		}
		if setting.Name == Connection.Name && want == "smart" {
			want = "ssh"
		}
		if got != want {
			t.Errorf("%s: got %q, but Ansible has %q", setting.Name, got, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		f.Add(randomConfig(random))
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := parseSections(text)
		config := Config{File: "/etc/ansible.cfg", sections: parsed}
		for _, setting := range settingsByAnsiblesName {
			value := config.Get(setting)
			if value.Origin.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%s is set past the end: %+v", setting.Name, value)
			}
			if setting.kind == pathKind && value.Text != "" && !filepath.IsAbs(value.Text) {
				t.Fatalf("%s is not absolute: %+v", setting.Name, value)
			}
		}
	})
}
