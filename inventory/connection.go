package inventory

import (
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/shellwords"
)

// The names that Ansible's ssh connection reads, strongest first.
var (
	userVars = []string{"ansible_ssh_user", "ansible_user"}
	portVars = []string{"ansible_ssh_port", "ansible_port"}
	keyVars  = []string{"ansible_ssh_private_key_file", "ansible_private_key_file"}
)

const commonArgsVar = "ansible_ssh_common_args"

// AnsibleFiles gives the settings that Ansible reads besides the inventory.
type AnsibleFiles interface{}

// Connection is how Ansible connects to a host. Each setting is the variable that decides it, or the zero Var.
type Connection struct {
	// Plugin is the kind of connection, such as ssh, winrm or local.
	Plugin                       Var
	Address, User, Port, KeyFile Var
	// CommonArgs are the user's own ssh arguments, without the route through a bastion.
	CommonArgs Var
	// Jump is the bastion that the host is reached through, or nil.
	Jump *Jump
}

// Connection is the one answer to how Ansible connects to a host. The bastion's route, the checks,
// waiting and the exports all ask it.
func (inv *Inventory) Connection(h *Host) Connection {
	layers := inv.layersOf(h, h.usersVars())
	setting := func(names ...string) Var {
		v, _ := layers.lookup(names...)
		return v
	}
	return Connection{
		Plugin:     setting("ansible_connection"),
		Address:    setting(hostVar),
		User:       setting(userVars...),
		Port:       setting(portVars...),
		KeyFile:    setting(keyVars...),
		CommonArgs: setting(commonArgsVar),
		Jump:       h.Jump,
	}
}

// UsesSSH is false for another kind of connection, such as winrm or local.
func (c Connection) UsesSSH() bool { return ansible.IsSSH(literalText(c.Plugin)) }

// SSH is a [Connection] as plain text. A setting that is unset, or is a template that only Ansible can fill, is empty.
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
	c := inv.Connection(h)
	ssh := SSH{Used: c.UsesSSH(), User: literalText(c.User), Port: literalText(c.Port), KeyFile: literalText(c.KeyFile)}
	ssh.Args, _ = shellwords.Split(literalText(c.CommonArgs), false)
	for _, v := range []Var{c.Plugin, c.User, c.Port, c.KeyFile, c.CommonArgs} {
		if v.isTemplate() {
			ssh.Templates = append(ssh.Templates, v.Name)
		}
	}
	return ssh
}

// literalText returns a variable's text, or "" if it is a template.
func literalText(v Var) string {
	if v.isTemplate() {
		return ""
	}
	return v.Text()
}

// templateText returns a variable's text if it is a template, and otherwise "".
func templateText(v Var) string {
	if !v.isTemplate() {
		return ""
	}
	return v.Text()
}
