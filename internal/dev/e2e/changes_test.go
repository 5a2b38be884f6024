package e2e

import (
	"testing"

	"tf-inventory/internal/dev/testenv"
)

const threeNodes = `variable "nodes" {}
resource "terraform_data" "node" {
  count            = 3
  triggers_replace = { address = var.nodes[count.index].Address, port = var.nodes[count.index].Port }
}
`

const threeNodesConfig = `project_path: terraform
resource_types: {terraform_data: {private_ip: triggers_replace.address}}
compose: {ansible_port: triggers_replace.port}
host_keys: pin
expect: {change_leaving: {max: 1}}
`

const drainAndJoin = `- hosts: change_leaving
  gather_facts: false
  tasks: [{raw: 'echo drained >> $HOME/log'}]
- hosts: change_new
  gather_facts: false
  tasks: [{raw: 'echo joined for {{ tf_gone[0].inventory_hostname }} at {{ tf_gone[0].private_ip }} >> $HOME/log'}]
`

func TestDrainReachesOnlyTheOldMachineAndJoinOnlyTheNew(t *testing.T) {
	for name, setting := range map[string]string{"script": "script", "plugin": "auto"} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.installAnsible()
			s.installTerraform()
			s.run("tf-inventory", "--install-plugin")
			s.setenv("ANSIBLE_INVENTORY_ENABLED=" + setting)
			replaceOneOfThree(s)
		})
	}
}

func replaceOneOfThree(s *sandbox) {
	key := s.installSSH()
	var servers []*testenv.SSHD
	for range 4 {
		servers = append(servers, testenv.NewSSHD(s, key))
		s.write(servers[len(servers)-1].Home+"/log", "")
	}
	old, replacement := servers[1], servers[3]
	for _, server := range servers[:3] {
		server.Start(s)
	}
	logs := func() (all []string) {
		for _, server := range servers {
			all = append(all, s.read(server.Home+"/log"))
		}
		return all
	}
	s.write("terraform/main.tf", threeNodes)
	s.write("terraform/terraform.tfvars.json", s.json(object{"nodes": servers[:3]}))
	s.writeConfig(threeNodesConfig)
	s.write("site.yml", drainAndJoin)
	s.terraform("apply", "-auto-approve")

	next := []*testenv.SSHD{servers[0], replacement, servers[2]}
	s.write("terraform/terraform.tfvars.json", s.json(object{"nodes": next}))
	s.terraform("plan", "-out=plan.out")
	s.write("plan.json", s.terraform("show", "-json", "plan.out"))
	s.setenv("TF_INVENTORY_CHANGES=plan.json")
	s.contains(s.run("tf-inventory", "--wait", "--limit", "change_new"), "nothing to wait for")
	s.run("ansible-playbook", "-i", configName, "site.yml")
	equal(s, "the logs before the apply", logs(), []string{"", "drained\n", "", ""})

	s.terraform("apply", "plan.out")
	wait := s.start("tf-inventory", "--wait", "--limit", "change_new")
	wait.await("waiting for 1 of 1")
	replacement.Start(s)
	s.contains(wait.exits(0), "ready node-1")
	s.run("ansible-playbook", "-i", configName, "site.yml")
	joined := "joined for node-1 at " + old.Address + "\n"
	equal(s, "the logs after the apply", logs(), []string{"", "drained\n", "", joined})
}
