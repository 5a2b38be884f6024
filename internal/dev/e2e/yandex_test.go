package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

const yandexState = "terraform/terraform.tfstate"

func (s *sandbox) showsYandexExample(args ...string) {
	s.Helper()
	s.contains(s.run("ansible-inventory", append(args, "--graph")...), "@role_web:\n  |  |--frontend-proxy\n",
		"@role_database:\n  |  |--backend-db\n", "@env_production:\n  |  |--frontend-proxy\n  |  |--backend-db\n")
}

func TestThreeWaysIn(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		s.in("ansible").showsYandexExample()
		// Only --list makes Ansible warn of reserved variable names.
		list := s.run("ansible-inventory", "-i", "ansible/"+configName, "--list")
		s.contains(list, `"internal_ip": "192.0.2.140"`, `"ansible_host": "203.0.113.10"`)

		s.must(os.Symlink(binary, s.path("terraform/tf-inventory")))
		s.in("terraform").showsYandexExample("-i", "tf-inventory")
		s.showsYandexExample("-i", "terraform/tf-inventory")

		s.write("wrapper", "#!/bin/sh\nexec tf-inventory "+yandexState+" \"$@\"\n")
		s.showsYandexExample("-i", "wrapper")
	})
}

func TestMoreMachinesNeedNoChangeToAnsible(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		var state struct{ Resources []object }
		s.must(json.Unmarshal([]byte(s.read(yandexState)), &state))
		nginx := state.Resources[1]
		instances := nginx["instances"].([]any)
		for i := 1; i < 3; i++ {
			attributes := maps.Clone(instances[0].(object)["attributes"].(object))
			attributes["id"], attributes["name"] = fmt.Sprint("id", i), fmt.Sprint("frontend-proxy-", i+1)
			attributes["network_interface"] = []object{{
				"ip_address": fmt.Sprint("192.0.2.1", i), "nat_ip_address": fmt.Sprint("203.0.113.1", i),
			}}
			instances = append(instances, object{"index_key": i, "attributes": attributes})
		}
		nginx["instances"] = instances
		s.in("terraform").writeState(nil, state.Resources...)
		equal(s, "role_web", s.in("ansible").hostsOf("role_web"),
			[]string{"frontend-proxy", "frontend-proxy-2", "frontend-proxy-3"})
	})
}

func TestStateInObjectStorageNeedsNoTerraform(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		s.installTerraform()
		s.write("made-up.tfstate", s.read(yandexState))
		s.write("terraform/backend.tf", s.read("terraform/backend.tf.example"))
		s.remove(yandexState, "terraform/main.tf", "terraform/versions.tf") // so that init fetches no provider
		s.useObjectStorage("terraform/backend.tf")
		s.terraform("init")
		s.terraform("state", "push", "../made-up.tfstate")
		s.remove(s.bin+"/terraform", "made-up.tfstate")

		s.in("ansible").showsYandexExample()
		wrongKey := s.in("ansible").with("AWS_SECRET_ACCESS_KEY=wrong")
		s.contains(wrongKey.exits(1, "ansible-playbook", "site.yml", "--list-hosts"), "SignatureDoesNotMatch")
	})
}

func TestYandexPlaybook(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		key := s.installSSH()
		web, db := testenv.NewSSHD(s, key).Start(s), testenv.NewSSHD(s, key).Start(s)
		s.replace(yandexState, "203.0.113.10", web.Address, "192.0.2.140", db.Address)
		ansible := s.in("ansible")
		ansible.write("host_vars/frontend-proxy.yml", fmt.Sprint("ansible_port: ", web.Port))
		ansible.write("host_vars/backend-db.yml", fmt.Sprint("ansible_port: ", db.Port))
		s.write(db.Home+"/pg_hba.conf", "")
		s.must(os.Mkdir(db.Home+"/conf.d", 0o755))
		// The servers are the machine that runs the test, so nothing is installed or restarted.
		ansible.replace("site.yml", "      notify: Restart PostgreSQL\n", "", "  become: true\n", "")
		ansible.run("ansible-playbook", "site.yml", "--skip-tags", "packages", "-u", s.login(), "-e", "web_root=$HOME",
			"-e", "postgresql_dir="+db.Home)

		equal(s, "the page", s.read(web.Home+"/index.html"), "frontend-proxy in ru-central1-a\n")
		equal(s, "listen.conf", s.read(db.Home+"/conf.d/listen.conf"),
			"listen_addresses = 'localhost,"+db.Address+"'\nport = 5432\n")
		s.contains(s.read(db.Home+"/pg_hba.conf"), "host all all 192.0.2.10/32 ")
	})
}

func TestFailingInventoryStopsAnsible(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		fails := func(message string) {
			s.Helper()
			output := s.in("ansible").exits(1, "ansible-playbook", "site.yml", "--list-hosts")
			s.contains(oneLine(output), "tf-inventory: error:", message)
			s.lacks(output, "play #1")
		}
		config := s.read("ansible/" + configName)
		s.write("ansible/"+configName, config+"expect: {role_web: 2}\n")
		fails("group role_web should have at least 2")
		s.write("ansible/"+configName, config+"keyed_group: []\n")
		fails("keyed_groups")
		s.write("ansible/"+configName, config)
		s.write(yandexState, s.read(yandexState)[:500])
		fails("cut off")
	})
}

func TestConfigFromInitWorksAtOnce(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		s.contains(s.run("tf-inventory", "terraform", "--init"), "ansible-inventory -i "+configName+" --graph")
		s.showsYandexExample("-i", configName)
		s.contains(s.run("ansible-inventory", "-i", configName, "--host", "backend-db"), `"ansible_user": "ubuntu"`)

		s.replace(configName, "# bastion:", "bastion:")
		s.contains(s.run("ansible-inventory", "-i", configName, "--host", "backend-db"), "ProxyCommand")
		s.contains(s.run("tf-inventory", "--explain=backend-db"), "ubuntu@203.0.113.10")
	})
}

func TestStaleHostsFile(t *testing.T) {
	s := newSandbox(t)
	s.copyExample("yandex")
	s.contains(s.in("ansible").exits(2, "tf-inventory", "--diff", "../hosts.ini"),
		"+ frontend-old added", "203.0.113.10 -> 203.0.113.7", "1 added, 1 changed\n")
}
