package adopt_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"tf-inventory/internal/adopt"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/config"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

type object = map[string]any

// world is a made-up project at one time. Every address and id depends on its generation.
type world struct {
	generation, size int
	resources        object
	outputs          []state.Output
	count            int
}

type machine struct{ name, public, private, fqdn, id string }

// vm adds a machine at an address such as `web[0]`, with further attributes as pairs.
func (w *world) vm(address, name string, more ...any) machine {
	w.count++
	m := machine{
		name: name, id: fmt.Sprintf("fhm%dx%d", w.generation, w.count),
		private: fmt.Sprintf("10.%d.%d.%d", w.generation, w.count/250, w.count%250+1),
		public:  fmt.Sprintf("198.%d.%d.%d", 18+w.generation, w.count/250, w.count%250+1),
	}
	m.fqdn = m.id + ".auto.internal"
	attributes := object{"id": m.id, "name": name, "fqdn": m.fqdn, "zone": "ru-central1-a", "status": "running"}
	for i := 0; i < len(more); i += 2 {
		attributes[more[i].(string)] = more[i+1]
	}
	if attributes["nat"] == false {
		m.public = ""
	}
	attributes["network_interface"] = []object{{"ip_address": m.private, "nat_ip_address": m.public}}
	module, resource := "", address
	if dot := strings.LastIndexByte(address, '.'); dot >= 0 {
		module, resource = address[:dot+1], address[dot+1:]
	}
	w.resources[module+"yandex_compute_instance."+resource] = attributes
	return m
}

// counted adds a resource with a count, whose machines are called NAME-0 and so on.
func (w *world) counted(resource string, count int, more ...any) (machines []machine) {
	for i := range count {
		machines = append(machines, w.vm(fmt.Sprintf("%s[%d]", resource, i), fmt.Sprint(resource, "-", i), more...))
	}
	return machines
}

// lines fills in a line for each machine. $n counts from 1.
func lines(line string, machines ...machine) string {
	var text strings.Builder
	for i, m := range machines {
		text.WriteString(strings.NewReplacer("$name", m.name, "$public", m.public, "$private", m.private,
			"$fqdn", m.fqdn, "$id", m.id, "$n", fmt.Sprint(i+1)).Replace(line) + "\n")
	}
	return text.String()
}

func hosts(machines ...machine) string { return lines("$name ansible_host=$public", machines...) }

// project makes a world's resources, and returns the inventory that its template renders.
type project func(w *world) string

func (p project) at(t testing.TB, generation, size int) (adopt.Project, *adopt.Old) {
	t.Helper()
	w := &world{generation: generation, size: size, resources: object{}}
	file, err := static.Parse("hosts", []byte(p(w)))
	must(t, err)
	resources, _ := json.Marshal(w.resources)
	s, err := (&state.State{Outputs: w.outputs}).Overlay(string(resources))
	must(t, err)
	return adopt.Project{
		Dir: ".", SourceKey: "project_path", Location: ".", Sources: []inventory.Source{{Name: "default", State: s}},
	}, &adopt.Old{Inventory: file, Name: "hosts"}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func build(t testing.TB, result *adopt.Result, p adopt.Project) *load.Result {
	t.Helper()
	cfg, err := config.Parse("inventory.terraform.yml", []byte(result.Text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, result.Text)
	}
	inv, err := load.Build(cfg, p.Sources, false)
	must(t, err)
	return inv
}

// checkLayout allows a long line only where yamllint does: for one word that stands alone.
func checkLayout(t *testing.T, config string) {
	t.Helper()
	for line := range strings.SplitSeq(config, "\n") {
		if len(line) > 80 && strings.Contains(strings.TrimPrefix(strings.TrimSpace(line), "- "), " ") {
			t.Errorf("this line is too long: %s", line)
		}
	}
}

// differences compares what a config gives with an old inventory, and counts a warning as a difference.
func differences(t testing.TB, result *adopt.Result, p adopt.Project, old *adopt.Old) string {
	t.Helper()
	inv := build(t, result, p)
	found := ""
	paired := diff.PairWithFile(inv.Inventory, inv.Connections, old.Inventory)
	for _, change := range paired.ExactChanges(result.Secrets) {
		found += fmt.Sprintf("%+v\n", change)
	}
	for _, warning := range inv.Findings.OfLevel(finding.Warning, finding.Error) {
		found += warning.Message + "\n"
	}
	return found
}

// contains takes any run of spaces and line breaks for one space.
func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ") + " "
	for _, part := range parts {
		if unwanted, isUnwanted := strings.CutPrefix(part, "not "); isUnwanted == strings.Contains(flat, unwanted) {
			t.Errorf("expected %q in:\n%s", part, text)
		}
	}
}
