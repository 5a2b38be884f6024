package wait

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

var (
	fleetSize = flag.Int("hosts", 200, "how many hosts BenchmarkFleet has behind the bastion")
	release   = flag.String("release", "", "the binary of release c66f7d7, whose --wait BenchmarkFleet measures too")
)

const fleetConfig = `#!%[1]s
plugin: tf-inventory
bastion: gate
host_keys: pin
compose:
  ansible_port: labels.port | int
vars:
  ansible_private_key_file: %[2]s/key
  ansible_ssh_common_args: -F /dev/null -o UserKnownHostsFile=%[2]s/known_hosts
`

// startFleet starts an sshd for each host, and returns a state. The first host is the bastion.
func startFleet(b *testing.B, publicKey string) string {
	var instances []string
	for i := range *fleetSize + 1 {
		server := testenv.NewSSHD(b, publicKey).Start(b)
		name, kind := fmt.Sprint("app", i), "ip_address"
		if i == 0 {
			name, kind = "gate", "nat_ip_address"
		}
		instances = append(instances, fmt.Sprintf(`{"index_key": %[1]d, "attributes": {"id": "id%[1]d", "name": %[2]q,
			"labels": {"port": "%[3]d"}, "network_interface": [{%[4]q: %[5]q}]}}`,
			i, name, server.Port, kind, server.Address))
	}
	return `{"version": 4, "resources": [{"mode": "managed", "type": "yandex_compute_instance", "name": "vm",
		"instances": [` + strings.Join(instances, ",") + `]}]}`
}

// BenchmarkFleet times whole processes that wait for ready hosts behind one bastion, each at first contact.
func BenchmarkFleet(b *testing.B) {
	dir := b.TempDir()
	binary, err := testenv.Build(dir)
	if err != nil {
		b.Fatal(err)
	}
	testenv.Isolate()
	testenv.NewKey(b, filepath.Join(dir, "key"))
	publicKey, _ := os.ReadFile(filepath.Join(dir, "key.pub"))
	testenv.WriteFiles(b, dir, map[string]string{
		"terraform.tfstate":       startFleet(b, string(publicKey)),
		"inventory.terraform.yml": fmt.Sprintf(fleetConfig, binary, dir),
	})
	ansible := testenv.Tool(b, "ansible")
	env := []string{
		"HOME=" + dir, "ANSIBLE_REMOTE_TMP=" + dir, "ANSIBLE_PIPELINING=true",
		// By default, Ansible's connections would outlast the benchmark by a minute.
		"ANSIBLE_SSH_ARGS=-C -o ControlMaster=auto -o ControlPersist=10s",
		"ANSIBLE_PYTHON_INTERPRETER=" + testenv.Ansible{Dir: filepath.Dir(ansible)}.Python(b),
	}
	measure := func(name, program string, args ...string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = os.Remove(filepath.Join(dir, "known_hosts"))
				testenv.Run(b, dir, env, program, args...)
			}
		})
	}
	if *release != "" {
		measure("release", *release, "--wait")
	}
	measure("port", binary, "--wait", "--until=port")
	measure("ready", binary, "--wait")
	measure("wait_for_connection", ansible, "-i", "inventory.terraform.yml", "-f50", "-m", "wait_for_connection", "all")
}
