package live_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1"

	"tf-inventory/internal/cli"
	"tf-inventory/internal/dev/fakeyandex"
	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

type object = map[string]any

// plantedSecret is marked sensitive wherever a state has it. No output may show it.
const plantedSecret = "TopSecret42"

// cloudProject is a project in the working directory, and the cloud that its machines are in.
type cloudProject struct {
	testing.TB
	*fakeyandex.Server
}

func newCloudProject(t testing.TB, instances ...*compute.Instance) cloudProject {
	p := cloudProject{t, fakeyandex.Start(t, instances...)}
	t.Chdir(t.TempDir())
	t.Setenv("YC_ENDPOINT", p.URL)
	t.Setenv("YC_TOKEN", fakeyandex.Token)
	return p
}

func resource(kind, name string, attributes object, sensitive ...[]object) object {
	instance := object{"attributes": attributes, "sensitive_attributes": sensitive}
	return object{"mode": "managed", "type": kind, "name": name, "instances": []object{instance}}
}

func vmInState(name, folder, public string, sensitive ...[]object) object {
	return resource("yandex_compute_instance", name, object{
		"id": "id-" + name, "name": name, "folder_id": folder, "status": "running", "zone": "ru-central1-a",
		"labels": object{"role": "web", "token": plantedSecret}, "scheduling_policy": []object{{"preemptible": true}},
		"network_interface": []object{{"ip_address": "10.0.0.1", "nat": public != "", "nat_ip_address": public}},
	}, append(sensitive, steps("labels", "token"))...)
}

func vmInCloud(name, folder, public string) *compute.Instance {
	instance := fakeyandex.Instance("id-"+name, folder, name, "10.0.0.2", public)
	instance.Labels = map[string]string{"role": "changed"}
	return instance
}

func (p cloudProject) write(config string, resources ...object) {
	state := encode(object{"version": 4, "resources": resources})
	testenv.WriteFiles(p, ".", map[string]string{"terraform.tfstate": state, "inventory.terraform.yml": config})
}

// expect runs the program. Each part must be in its output, or absent if it starts with "not ".
func (p cloudProject) expect(command string, exit int, parts ...string) {
	p.Helper()
	var stdout, stderr bytes.Buffer
	args := append([]string{"tf-inventory"}, strings.Fields(command)...)
	code := cli.Run(p.Context(), cli.Process{Args: args, Stdout: &stdout, Stderr: &stderr})
	output := stdout.String() + stderr.String()
	if code != exit || code == 1 && stdout.Len() > 0 {
		p.Fatalf("%s: exit %d, want %d\n%s", command, code, exit, output)
	}
	for _, part := range append(parts, "not "+plantedSecret, "not Hunter2") {
		if text, isUnwanted := strings.CutPrefix(part, "not "); isUnwanted == strings.Contains(output, text) {
			p.Errorf("%s: expected %q in:\n%s", command, part, output)
		}
	}
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// steps spells the path of a sensitive attribute as a state does.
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
