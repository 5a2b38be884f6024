package inventory

import (
	"slices"
	"strings"

	"tf-inventory/internal/shellwords"
)

// The names that Ansible's ssh connection reads, strongest first.
var (
	userVars = []string{"ansible_ssh_user", "ansible_user"}
	portVars = []string{"ansible_ssh_port", "ansible_port"}
	keyVars  = []string{"ansible_ssh_private_key_file", "ansible_private_key_file"}
)

const commonArgsVar = "ansible_ssh_common_args"

// SSH is how Ansible will connect to a host, as far as the inventory says. Fields are empty as in [Jump].
type SSH struct {
	// Used is false for a host with another kind of connection, such as winrm or local.
	Used                bool
	User, Port, KeyFile string
	// Args are the host's own ssh arguments, without the route through a bastion.
	Args []string
	// Templates names the variables among these whose values only Ansible can tell.
	Templates []string
}

// SSH returns a host's connection settings.
func (inv *Inventory) SSH(h *Host) SSH {
	var ssh SSH
	literal := func(names ...string) string {
		v, _ := inv.Lookup(h, names...)
		if v.isTemplate() {
			ssh.Templates = append(ssh.Templates, v.Name)
		}
		return literalText(v)
	}
	connection := literal("ansible_connection")
	ssh.Used = slices.Contains([]string{"", "ssh", "smart", "paramiko", "paramiko_ssh"}, connection[strings.LastIndexByte(connection, '.')+1:])
	ssh.User, ssh.Port, ssh.KeyFile = literal(userVars...), literal(portVars...), literal(keyVars...)
	words, _ := shellwords.Split(literal(commonArgsVar), false)
	if ssh.Args = words; h.Jump != nil && len(words) >= 2 {
		ssh.Args = words[2:] // after the bastion's -o ProxyCommand
	}
	return ssh
}

func literalText(v Var) string {
	if v.isTemplate() {
		return ""
	}
	return v.Text()
}
