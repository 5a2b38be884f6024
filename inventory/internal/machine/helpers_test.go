package machine

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

// facts is a machine as the files in testdata spell it.
type facts struct {
	Address    string            `json:"address,omitempty"`
	Member     string            `json:"member,omitempty"`
	SkipReason string            `json:"skip_reason,omitempty"`
	ID         string            `json:"id,omitempty"`
	Name       string            `json:"name,omitempty"`
	Zone       string            `json:"zone,omitempty"`
	PublicIP   string            `json:"public_ip,omitempty"`
	PrivateIP  string            `json:"private_ip,omitempty"`
	IPv6       string            `json:"ipv6,omitempty"`
	Labels     map[string]string `json:"labels,omitempty"`
	Tags       []string          `json:"tags,omitempty"`
	Status     string            `json:"status,omitempty"`
	User       string            `json:"user,omitempty"`
	FQDN       string            `json:"fqdn,omitempty"`
	// OtherNames are the DNS names beside the FQDN.
	OtherNames []string `json:"other_names,omitempty"`
	OS         string   `json:"os,omitempty"`
	// Advice is the first line of it.
	Advice string `json:"advice,omitempty"`
}

func (f facts) String() string {
	text, _ := json.Marshal(f)
	return string(text)
}

func factsOf(machines []Machine) []facts {
	var all []facts
	for _, m := range machines {
		f := facts{
			Address: m.Resource.Address(m.Instance.Index), Member: m.Member, SkipReason: m.SkipReason,
			ID: m.ID, Name: m.Name, Zone: m.Zone, PublicIP: m.PublicIP, PrivateIP: m.PrivateIP, IPv6: m.IPv6,
			Tags: append([]string(nil), m.Tags...), Status: m.Status, User: m.User, FQDN: m.FQDN, OS: m.OS,
		}
		f.Advice, _, _ = strings.Cut(m.Advice, "\n")
		for _, name := range m.DNSNames() {
			if name != m.FQDN {
				f.OtherNames = append(f.OtherNames, name)
			}
		}
		for _, label := range m.Labels {
			if f.Labels == nil {
				f.Labels = map[string]string{}
			}
			f.Labels[label.Key] = label.Value
		}
		all = append(all, f)
	}
	return all
}

// checkFacts compares every fact, and the address if want has one.
func checkFacts(t *testing.T, machines []Machine, want ...facts) {
	t.Helper()
	got := factsOf(machines)
	if len(got) != len(want) {
		t.Fatalf("got %d machines, want %d: %v", len(got), len(want), got)
	}
	for i := range got {
		if want[i].Address == "" {
			got[i].Address = ""
		}
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("machine %d:\n got %v\nwant %v", i, got[i], want[i])
		}
	}
}

func parse(t testing.TB, text string) *state.State {
	t.Helper()
	s, err := state.Parse([]byte(text), state.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// resource writes one resource. A sensitive path has dots between its steps.
func resource(address, attributes string, sensitive ...string) string {
	mode := "managed"
	address, data := strings.CutPrefix(address, "data.")
	if data {
		mode = "data"
	}
	var marks []string
	for _, path := range sensitive {
		var steps []string
		for step := range strings.SplitSeq(path, ".") {
			steps = append(steps, fmt.Sprintf(`{"type":"get_attr","value":%q}`, step))
		}
		marks = append(marks, "["+strings.Join(steps, ",")+"]")
	}
	resourceType, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{"mode":%q,"type":%q,"name":%q,"instances":[{"attributes":%s,"sensitive_attributes":[%s]}]}`,
		mode, resourceType, name, attributes, strings.Join(marks, ","))
}

func stateOf(t testing.TB, resources ...string) *state.State {
	t.Helper()
	return parse(t, `{"version":4,"resources":[`+strings.Join(resources, ",")+`]}`)
}

func catalog(t testing.TB, overrides ...Override) *Catalog {
	t.Helper()
	c, err := NewCatalog(overrides)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func find(t *testing.T, resources ...string) []Machine {
	t.Helper()
	return catalog(t).Find(stateOf(t, resources...), secret.Selection{})
}

// osOfType returns the system of the types that have just one.
func osOfType(resourceType string) string {
	switch resourceType {
	case "azurerm_linux_virtual_machine", "proxmox_lxc", "proxmox_lxc_guest", "proxmox_virtual_environment_container":
		return "linux"
	case "azurerm_windows_virtual_machine":
		return "windows"
	}
	return ""
}

// wholeCatalog has every row switched on, for resources and for data sources.
func wholeCatalog(t testing.TB) *Catalog {
	var overrides []Override
	for _, r := range table.Rows {
		for _, name := range r.Types {
			overrides = append(overrides, Override{Type: name}, Override{Type: "data." + name})
		}
	}
	return catalog(t, overrides...)
}

// testCase is a pair of files in testdata: NAME.tfstate and the facts in NAME.json.
type testCase struct {
	name  string
	state *state.State
	want  []facts
}

func readCases(t testing.TB) []testCase {
	t.Helper()
	files, err := filepath.Glob("testdata/*.tfstate")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	var cases []testCase
	for _, file := range files {
		stem := strings.TrimSuffix(file, ".tfstate")
		c := testCase{name: filepath.Base(stem), state: parse(t, readFile(t, file))}
		decoder := json.NewDecoder(strings.NewReader(readFile(t, stem+".json")))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&c.want); err != nil {
			t.Fatalf("%s.json: %v", stem, err)
		}
		cases = append(cases, c)
	}
	return cases
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// findOnce is Find as a build uses it, with no machine twice.
func findOnce(c *Catalog, s *state.State, includeSensitive bool) []Machine {
	machines := c.Find(s, secret.Selection{All: includeSensitive})
	pointers := make([]*Machine, len(machines))
	for i := range machines {
		pointers[i] = &machines[i]
	}
	SkipRepeats(pointers)
	return machines
}
