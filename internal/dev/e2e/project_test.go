package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// useObjectStorage points a documented Yandex backend block at a MinIO, with locking on.
func (s *sandbox) useObjectStorage(backendFile string) *testenv.MinIO {
	minio := testenv.StartMinIO(s)
	s.replace(backendFile, "https://storage.yandexcloud.net", minio.Endpoint,
		`bucket = "my-tfstate"`, fmt.Sprintf("bucket = %q\n\n    use_lockfile = true\n", minio.Bucket))
	s.setenv("AWS_ACCESS_KEY_ID="+minio.AccessKey, "AWS_SECRET_ACCESS_KEY="+minio.SecretKey)
	return minio
}

// installTerraform lets OpenTofu play Terraform.
func (s *sandbox) installTerraform() {
	s.link("terraform", testenv.Tool(s, "tofu"))
	s.setenv("TF_CLI_ARGS=-no-color")
}

func (s *sandbox) terraform(args ...string) string {
	s.Helper()
	return s.in("terraform").run("terraform", args...)
}

func (s *sandbox) remove(names ...string) {
	s.Helper()
	for _, name := range names {
		_, err := os.Lstat(s.path(name))
		s.must(err)
		s.must(os.RemoveAll(s.path(name)))
	}
}

// project is examples/bastion with its state in MinIO and terraform_data resources for its machines.
type project struct {
	*sandbox
	minio     *testenv.MinIO
	publicKey string
}

// site is the servers that play the machines of one environment.
type site struct{ bastion, app *testenv.SSHD }

const standInMachines = `variable "servers" {}

resource "terraform_data" "bastion" {
  input = {
    name              = "${local.env}-bastion"
    labels            = { role = "bastion", env = local.env }
    port              = var.servers.bastion.Port
    network_interface = [{ ip_address = "", nat_ip_address = var.servers.bastion.Address }]
  }
}

resource "terraform_data" "app" {
  count = var.app_count
  input = {
    name              = "${local.env}-app-${count.index + 1}"
    labels            = { role = "app", env = local.env }
    port              = var.servers.app.Port
    network_interface = [{ ip_address = var.servers.app.Address, nat_ip_address = "" }]
  }
}
`

const standInType = `resource_types:
  terraform_data:
    name: input.name
    labels: input.labels
    public_ip: input.network_interface.0.nat_ip_address
    private_ip: input.network_interface.0.ip_address
include: ["tf.resource in ['bastion', 'app']"]
compose:
  ansible_port: input.port
`

// newProject lays further examples over the bastion's.
func newProject(t *testing.T, examples ...string) *project {
	s := newSandbox(t)
	s.installAnsible()
	s.installTerraform()
	for _, name := range append([]string{"bastion"}, examples...) {
		s.copyExample(name)
	}
	s.remove("terraform/provider.tf", "terraform/network.tf")
	s.write("terraform/machines.tf", standInMachines)
	configs, err := filepath.Glob(s.path("ansible/*.terraform.yml"))
	s.must(err)
	for _, config := range configs {
		s.replace(config, "ansible_user: ubuntu", "ansible_user: "+s.login())
		s.write(config, s.read(config)+standInType)
	}
	p := &project{sandbox: s, minio: s.useObjectStorage("terraform/backend.tf"), publicKey: s.installSSH()}
	s.setenv("TF_VAR_ssh_public_key=" + strings.TrimSpace(p.publicKey))
	return p
}

// newSite prepares the servers that the next apply records. Only the bastion is started.
func (p *project) newSite() site {
	servers := site{testenv.NewSSHD(p, p.publicKey).Start(p), testenv.NewSSHD(p, p.publicKey, onlyThroughBastion)}
	p.record(servers)
	return servers
}

func (p *project) record(servers site) {
	variables := object{"servers": object{"bastion": servers.bastion, "app": servers.app}}
	p.write("terraform/servers.auto.tfvars.json", p.json(variables))
}

// wasConfigured checks that the playbook left each machine its own note.
func (p *project) wasConfigured(servers site, env string) {
	p.Helper()
	equal(p.sandbox, "the bastion's note", p.read(servers.bastion.Home+"/machine.txt"),
		env+"-bastion is bastion in "+env+"\n")
	equal(p.sandbox, "the private machine's note", p.read(servers.app.Home+"/machine.txt"),
		env+"-app-1 is app in "+env+"\n")
}

// wasDrained checks that the drain reached one machine, and not another.
func (p *project) wasDrained(drained, spared *testenv.SSHD) {
	p.Helper()
	p.contains(p.read(drained.Home+"/drained.txt"), "is out of service")
	if _, err := os.Stat(spared.Home + "/drained.txt"); err == nil {
		p.Error("the drain reached a machine that stays")
	}
}

// recap returns each host's line from the end of a playbook's output, as far as its count of changes.
func recap(output string) []string {
	var lines []string
	for line := range strings.Lines(output) {
		if start, _, ok := strings.Cut(line, "unreachable="); ok {
			lines = append(lines, oneLine(strings.TrimPrefix(start, "terraform_data.ansible (local-exec):")))
		}
	}
	return lines
}
