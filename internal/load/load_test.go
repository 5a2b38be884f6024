package load

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/finding"
)

type files = map[string]string

const (
	configName   = "inventory.terraform.yml"
	neverApplied = `{"version": 4, "serial": 1, "lineage": "x", "outputs": {}, "resources": []}`
	destroyed    = `{"version": 4, "serial": 4, "lineage": "x", "outputs": {}, "resources": []}`
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

// stateWith returns a state with one machine. The machine's name is also the state's lineage.
func stateWith(name string, serial int) string {
	return fmt.Sprintf(`{"version": 4, "serial": %d, "lineage": %q, "resources": [{"mode": "managed",
		"type": "yandex_compute_instance", "name": "vm", "instances": [{"attributes": {"id": %[2]q, "name": %[2]q,
		"network_interface": [{"ip_address": "10.0.0.%d"}]}}]}]}`, serial, name, len(name))
}

// enter makes a directory with the files the working directory.
func enter(t *testing.T, content files) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", content)
}

// outcome is the text of the error, or else the hosts and then each warning and error with its code.
func outcome(t *testing.T, request Request) string {
	result, err := Inventory(t.Context(), request)
	if err != nil {
		return "failed: " + err.Error()
	}
	var names []string
	for _, host := range result.Inventory.Hosts {
		names = append(names, host.Name)
	}
	text := "hosts: " + strings.Join(names, " ")
	for _, f := range result.Findings.OfLevel(finding.Warning, finding.Error) {
		text += "\n" + f.Code.Name + ": " + f.Message
	}
	return text
}

// wantHosts also checks that there is nothing to warn of.
func wantHosts(t *testing.T, request Request, want string) {
	t.Helper()
	if got := outcome(t, request); got != "hosts: "+want {
		t.Errorf("got %s\nwant the hosts %q", got, want)
	}
}

func wantOutcome(t *testing.T, request Request, wanted ...string) {
	t.Helper()
	got := outcome(t, request)
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in: %s", want, got)
		}
	}
}
