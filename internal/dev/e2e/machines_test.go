package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os/user"
	"path/filepath"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/shellwords"
)

// object is any JSON object.
type object = map[string]any

// machine is a Yandex instance in a made-up state. Its port is a label.
type machine struct {
	name, public, private, status string
	id, userData                  string
	port                          int
	labels                        object
}

func publicMachine(name string, server *testenv.SSHD) machine {
	return machine{name: name, public: server.Address, port: server.Port}
}

func privateMachine(name string, server *testenv.SSHD) machine {
	return machine{name: name, private: server.Address, port: server.Port}
}

// silentMachine accepts connections and never says a word.
func (s *sandbox) silentMachine(name string) machine {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.Cleanup(func() { listener.Close() })
	return machine{name: name, private: "127.0.0.1", port: listener.Addr().(*net.TCPAddr).Port}
}

func (m machine) resource(number int) object {
	labels := object{"port": fmt.Sprint(m.port)}
	if m.labels != nil {
		labels = m.labels
	}
	return resource("yandex_compute_instance", fmt.Sprint("vm", number), object{
		"id": cmp.Or(m.id, fmt.Sprint("id", number)), "name": m.name, "status": m.status, "labels": labels,
		"metadata":          object{"user-data": m.userData},
		"network_interface": []object{{"nat_ip_address": m.public, "ip_address": m.private}},
	})
}

func resource(kind, name string, attributes object) object {
	return object{"mode": "managed", "type": kind, "name": name, "instances": []object{{"attributes": attributes}}}
}

func (s *sandbox) json(value any) string {
	data, err := json.Marshal(value)
	s.must(err)
	return string(data)
}

func (s *sandbox) writeState(outputs object, resources ...object) {
	wrapped := object{}
	for name, value := range outputs {
		wrapped[name] = object{"value": value}
	}
	s.write("terraform.tfstate", s.json(object{"version": 4, "outputs": wrapped, "resources": resources}))
}

const configName = "inventory.terraform.yml"

func (s *sandbox) writeConfig(text string) {
	s.write(configName, "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\n"+text)
}

// writeMachines writes a state, and a config that finds each machine's port and goes on with the given text.
func (s *sandbox) writeMachines(config string, machines ...machine) {
	var resources []object
	for i, m := range machines {
		resources = append(resources, m.resource(i))
	}
	s.writeState(nil, resources...)
	s.writeConfig("compose:\n  ansible_port: labels.port | int\n" + config)
}

// clientAddress is where the sandbox's ssh connects from. A connection that a bastion forwards comes from 127.0.0.1.
const clientAddress = "127.0.0.9"

// onlyThroughBastion is the option of a server that turns the sandbox's own connections away.
const onlyThroughBastion = "AllowUsers=*@127.0.0.1"

const sshConfig = `IdentityFile %[1]s/id_ed25519
UserKnownHostsFile %[1]s/known_hosts
BindAddress %[2]s
BatchMode yes
LogLevel ERROR
`

const sshWrapper = `#!/bin/sh
echo $$ >>"$HOME/pids"
exec %s -F "$HOME/.ssh/config" "$@"
`

// installSSH adds OpenSSH's clients and returns the public half of the user's default key.
// They ignore HOME, so a config points them at the sandbox's. Each notes its process id in ~/pids.
func (s *sandbox) installSSH() (publicKey string) {
	dir := filepath.Join(s.home, ".ssh")
	s.write(dir+"/config", fmt.Sprintf(sshConfig, dir, clientAddress))
	for _, name := range []string{"ssh", "scp", "sftp"} {
		s.write(filepath.Join(s.bin, name), fmt.Sprintf(sshWrapper, shellwords.Quote(testenv.Tool(s, name))))
	}
	s.install("ssh-keygen", "mkdir", "rm", "sleep", "xargs", "printf")
	return s.newKey(dir + "/id_ed25519")
}

func (s *sandbox) newKey(name string) (publicKey string) {
	testenv.NewKey(s, s.path(name))
	return s.read(name + ".pub")
}

// login is the one user whom a test's sshd lets in.
func (s *sandbox) login() string {
	current, err := user.Current()
	s.must(err)
	return current.Username
}

const acceptNewKeys = "vars:\n  ansible_ssh_common_args: -o StrictHostKeyChecking=accept-new\n"
