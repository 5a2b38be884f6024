package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yamldoc"
)

const propertyRules = `
allow: [sensitive_rule, withheld_label, variable_lost]
attributes: [labels, metadata, network_interface]
compose:
  copy: labels
  joined: name ~ labels.role
  nics: network_interface
  token: labels.token
  group_id: network_interface.0.security_group_ids.1
  dump: network_interface | to_json
  ansible_user: tf.user
groups:
  public: network_interface.0.nat and network_interface.0.index == 0
keyed_groups:
  - {key: labels, prefix: l, parent_group: labelled}
  - {key: network_interface.0.security_group_ids, prefix: sg}
`

// program runs the command line on a state, and returns what it printed on both streams.
type program func(t *rapid.T, state string, args ...string) (stdout, stderr string)

// forAllFleets checks a property with a fixed seed, unless -rapid.seed names another.
func forAllFleets(t *testing.T, property func(*rapid.T, program, string)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"rules.yml": propertyRules})
	run := func(t *rapid.T, state string, args ...string) (string, string) {
		var stdout, stderr bytes.Buffer
		args = append([]string{"tf-inventory", filepath.Join(dir, "rules.yml"), "--state", "-"}, args...)
		if Run(
			t.Context(),
			Process{Args: args, Stdin: strings.NewReader(state), Stdout: &stdout, Stderr: &stderr},
		) == exitError {
			t.Fatalf("%v: %s", args, &stderr)
		}
		return stdout.String(), stderr.String()
	}
	rapid.Check(t, func(t *rapid.T) { property(t, run, dir) })
}

func hostVars(list string) string { return rawjson.Get(rawjson.Get(list, "_meta"), "hostvars") }

func TestEachMachineIsExactlyOneHost(t *testing.T) {
	forAllFleets(t, func(t *rapid.T, run program, _ string) {
		fleet := drawFleet(t, true)
		stdout, _ := run(t, asV4(fleet, false), "--list")
		var list struct {
			Meta struct {
				HostVars map[string]struct {
					Address string `json:"ansible_host"`
					TF      struct{ ID string }
				}
			} `json:"_meta"`
			All struct{ Hosts []string }
		}
		if err := json.Unmarshal([]byte(stdout), &list); err != nil {
			t.Fatal(err)
		}
		addresses := map[string]string{}
		for _, name := range list.All.Hosts {
			addresses[list.Meta.HostVars[name].TF.ID] = list.Meta.HostVars[name].Address
		}
		for _, m := range fleet {
			if got := addresses[m.id]; len(list.All.Hosts) != len(fleet) || got != m.public && got != m.private ||
				got == "" {
				t.Fatalf("%d hosts for %d machines, and %s is at %q", len(list.All.Hosts), len(fleet), m.id, got)
			}
		}
	})
}

func TestOrderChangesNothing(t *testing.T) {
	forAllFleets(t, func(t *rapid.T, run program, _ string) {
		fleet := drawFleet(t, true)
		want, _ := run(t, asV4(fleet, true), "--list")
		if got, _ := run(t, asV4(rapid.Permutation(fleet).Draw(t, "order"), true), "--list"); got != want {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestEveryFormatGivesOneInventory(t *testing.T) {
	forAllFleets(t, func(t *rapid.T, run program, _ string) {
		fleet := drawFleet(t, false)
		pairs := [][2]string{{asV4(fleet, false), asV3(fleet)}, {asV4(fleet, true), asShown(fleet, true)}}
		for _, states := range pairs {
			want, _ := run(t, states[0], "--list")
			if got, _ := run(t, states[1], "--list"); got != want {
				t.Fatalf("got %s\nwant %s", got, want)
			}
		}
	})
}

func TestExportsReadBack(t *testing.T) {
	forAllFleets(t, func(t *rapid.T, run program, dir string) {
		fleet := drawFleet(t, true)
		if len(fleet) == 0 {
			t.Skip()
		}
		state := asV4(fleet, true)
		for _, format := range []string{"ini", "yaml"} {
			path := filepath.Join(dir, "hosts."+format)
			run(t, state, "--export", format, "--output", path)
			stdout, _ := run(t, state, "--diff", path)
			if !strings.HasSuffix(stdout, "\nno differences\n") || strings.Contains(stdout, "does not have") {
				t.Fatalf("%s: %s", format, stdout)
			}
		}
		exported, _ := os.ReadFile(filepath.Join(dir, "hosts.yaml"))
		root, err := yamldoc.Parse(exported)
		if err != nil {
			t.Fatal(err)
		}
		asJSON, _ := yamldoc.JSON(root)
		list, _ := run(t, state, "--list")
		var got, want any
		if yaml.Unmarshal([]byte(rawjson.Get(rawjson.Get(asJSON, "all"), "hosts")), &got) != nil ||
			yaml.Unmarshal([]byte(hostVars(list)), &want) != nil ||
			!reflect.DeepEqual(got, want) {
			t.Fatalf("got %s\nwant %s", asJSON, list)
		}
	})
}

// everyMode returns what each mode prints for a state.
func everyMode(t *rapid.T, run program, dir, state string) (outputs []string) {
	other := filepath.Join(dir, "other.tfstate")
	if err := os.WriteFile(other, []byte(`{"version":4,"resources":[]}`), 0o644); err != nil {
		t.Fatal(err)
	}
	modes := [][]string{
		nil,
		{"--list"},
		{"--graph"},
		{"--explain"},
		{"--check"},
		{"--check", "--json"},
		{"--diff", other},
		{"--diff", other, "--json"},
		{"--export=ini"},
		{"--export=yaml"},
		{"--export=ssh-config"},
	}
	list, _ := run(t, state, "--list")
	for name := range rawjson.Members(hostVars(list)) {
		modes = append(modes, []string{"--host=" + name}, []string{"--explain=" + name})
		break
	}
	for _, mode := range modes {
		stdout, stderr := run(t, state, mode...)
		outputs = append(outputs, stdout+stderr)
	}
	return outputs
}

func TestNoModeShowsASensitiveValue(t *testing.T) {
	forAllFleets(t, func(t *rapid.T, run program, dir string) {
		format := rapid.SampledFrom([]func([]machine, bool) string{asV4, asShown}).Draw(t, "format")
		for _, output := range everyMode(t, run, dir, format(drawFleet(t, true), true)) {
			if strings.Contains(output, plantedSecret) || strings.Contains(output, "__tf_inventory") {
				t.Fatal(output)
			}
		}
	})
}

// assertInert fails if Ansible could take anything in a value for a template or for one of its markers.
func assertInert(t *rapid.T, raw string) {
	if text := rawjson.Unquote(raw); strings.Contains(text, "{") || strings.HasPrefix(text, "#jinja2:") {
		t.Fatalf("%s is not marked as text", raw)
	}
	if marked := rawjson.Get(
		raw,
		"__ansible_unsafe",
	); rawjson.IsString(marked) &&
		raw == `{"__ansible_unsafe":`+marked+`}` {
		return
	}
	for key, value := range rawjson.Members(raw) {
		if strings.HasPrefix(key, "__ansible_") || strings.Contains(key, "{{") || strings.Contains(key, "{%") ||
			strings.Contains(key, "{#") {
			t.Fatalf("the key %q is live", key)
		}
		assertInert(t, value)
	}
	for element := range rawjson.Elements(raw) {
		assertInert(t, element)
	}
}

func TestAnyTextStaysText(t *testing.T) {
	forAllFleets(t, func(t *rapid.T, run program, dir string) {
		fleet := drawFleet(t, true)
		state := asV4(fleet, false)
		list, _ := run(t, state, "--list")
		assertInert(t, list)
		roles := map[string]string{}
		for name, vars := range rawjson.Members(hostVars(list)) {
			if name[0] == '-' || strings.ContainsAny(name, " ,:!&*[]'\"\\$%#;={}") {
				t.Fatalf("a host is named %q", name)
			}
			tf := rawjson.Get(vars, "tf")
			role := rawjson.Get(rawjson.Get(tf, "labels"), "role")
			roles[rawjson.Text(rawjson.Get(tf, "id"))] = rawjson.Unquote(
				role,
			) + rawjson.Unquote(
				rawjson.Get(role, "__ansible_unsafe"),
			)
		}
		for _, m := range fleet {
			if roles[m.id] != m.labels["role"] {
				t.Fatalf("the label %q became %q", m.labels["role"], roles[m.id])
			}
		}
		for _, output := range everyMode(t, run, dir, state) {
			if strings.ContainsFunc(
				output,
				func(r rune) bool { return r != '\n' && r != '\t' && (unicode.IsControl(r) || r == '\u2028') },
			) {
				t.Fatalf("a control character got out: %q", output)
			}
		}
		ini, _ := run(t, state, "--export=ini")
		for line := range strings.Lines(ini) {
			if line[0] != '#' &&
				(strings.Contains(line, "{{") || strings.Contains(line, "{%") || strings.Contains(line, "{#")) {
				t.Fatalf("a template in INI: %s", line)
			}
		}
	})
}
