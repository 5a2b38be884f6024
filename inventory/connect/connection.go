package connect

import (
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// Connection is how Ansible connects to a host.
type Connection struct {
	// Plugin is the kind of connection, such as ssh, winrm or local.
	Plugin                       Setting
	Address, User, Port, KeyFile Setting
	KeyChecking, Timeout         Setting
	Executable                   Setting
	// SSHArgs, CommonArgs and ExtraArgs are the user's own, without the arguments for Jump and HostKey.
	SSHArgs, CommonArgs, ExtraArgs Setting
	// Jump is the bastion that the host is reached through, or nil.
	Jump *Jump
	// HostKey is nil unless Config.HostKeys is set.
	HostKey *HostKey
	// Unknowns names each file and each template that only Ansible can read, for the host and for its bastion.
	Unknowns finding.List
}

// Of is the one answer to how Ansible connects to a host. The checks, waiting, running ssh and the exports all ask it.
// It sees the inventory and Ansible's files, but no flag and no play.
func (all *Connections) Of(h *inventory.Host) Connection {
	c := all.withoutRoute(h)
	c.Jump, c.HostKey = all.routes[h.Name].jump, all.routes[h.Name].hostKey
	if c.Jump != nil {
		c.Unknowns.Add(c.Jump.unknowns...)
	}
	return c
}

// withoutRoute returns how Ansible would connect without `bastion` and `host_keys`.
func (all *Connections) withoutRoute(h *inventory.Host) Connection {
	s := all.settingsOf(h)
	c := Connection{
		Plugin: s.get(ansible.Connection), Address: s.get(ansible.Host), User: s.get(ansible.User),
		Port: s.get(ansible.Port), KeyFile: s.get(ansible.PrivateKeyFile), KeyChecking: s.get(ansible.HostKeyChecking),
		Timeout: s.get(ansible.Timeout), Executable: s.get(ansible.SSHExecutable), SSHArgs: s.get(ansible.SSHArgs),
		CommonArgs: s.get(ansible.SSHCommonArgs), ExtraArgs: s.get(ansible.SSHExtraArgs),
	}
	if c.isWindowsRemoting() {
		c.Address, c.Port = s.windowsEndpoint(c.shortPlugin())
	}
	for _, layer := range s.layers {
		for _, file := range layer.Unread {
			c.Unknowns.Add(onlyAnsibleKnows(file.Path + " may have connection settings, but is not read: " +
				file.Err.Error()))
		}
	}
	for _, setting := range c.UnknownSettings() {
		c.Unknowns.Add(onlyAnsibleKnows(setting.Origin + ": only Ansible can tell the value of " + setting.Written.Name))
	}
	return c
}

func onlyAnsibleKnows(what string) finding.Finding {
	return finding.New(finding.OnlyAnsibleKnows, what, what, "--wait, --ssh and the ssh config connect without it")
}

// UnknownSettings returns the settings whose values only Ansible can tell.
func (c Connection) UnknownSettings() []Setting {
	all := []Setting{c.Plugin, c.Address, c.User, c.Port, c.KeyFile, c.SSHArgs, c.CommonArgs, c.ExtraArgs}
	return slices.DeleteFunc(all, func(s Setting) bool { return !s.IsUnknown })
}

// UsesSSH is false for another kind of connection, such as winrm or local.
func (c Connection) UsesSSH() bool { return ansible.IsSSH(c.Plugin.Text) }

func (c Connection) shortPlugin() string {
	return c.Plugin.Text[strings.LastIndexByte(c.Plugin.Text, '.')+1:]
}

func (c Connection) isWindowsRemoting() bool {
	return c.shortPlugin() == "winrm" || c.shortPlugin() == "psrp"
}

// UsesPort reports whether the connection is made to Address and Port, as ssh and WinRM are.
func (c Connection) UsesPort() bool { return c.UsesSSH() || c.isWindowsRemoting() }

// windowsEndpoint reads the variables of winrm or psrp. Only psrp takes its default port from the protocol.
func (s settings) windowsEndpoint(plugin string) (address, port Setting) {
	variables := func(names ...string) ansible.Setting { return ansible.Setting{Variables: names} }
	address = s.get(variables("ansible_"+plugin+"_host", inventory.HostVar))
	port = s.get(variables("ansible_"+plugin+"_port", "ansible_port"))
	if !port.IsSet() {
		port.Text = "5986"
		if plugin == "psrp" && s.get(variables("ansible_psrp_protocol")).Text == "http" {
			port.Text = "5985"
		}
	}
	return address, port
}

func (s Setting) words() []string {
	words, _ := shellwords.Split(s.Text, false)
	return words
}

// Sets reports whether a setting of ssh arguments has one of the keywords.
func (s Setting) Sets(keywords ...string) bool {
	text := s.Text
	if s.IsUnknown {
		text = s.Written.Text()
	}
	words, _ := shellwords.Split(text, false)
	options, _ := sshargs.Parse(words)
	return slices.ContainsFunc(options, func(o sshargs.Option) bool { return slices.ContainsFunc(keywords, o.Sets) })
}

// checksKeys is true unless host_key_checking is known to be off.
func (c Connection) checksKeys() bool {
	return c.KeyChecking.IsUnknown || ansible.IsTrue(c.KeyChecking.Text)
}

// keyOptions are the options that decide which host key ssh accepts, ahead of the user's own arguments.
func (c Connection) keyOptions() []string {
	if c.HostKey != nil {
		return c.HostKey.options
	}
	if !c.checksKeys() {
		return []string{"-o", "StrictHostKeyChecking=no"}
	}
	return nil
}

// Options returns the options that Ansible hands to ssh, in an order that gives the same values.
// It leaves out those that only forbid a password prompt, and the path of Ansible's shared connections.
func (c Connection) Options() []string {
	options := slices.Concat(c.SSHArgs.words(), c.keyOptions())
	if c.HostKey != nil {
		options = slices.Concat(c.HostKey.options, c.SSHArgs.words())
	}
	add := func(keyword, value string) {
		if value != "" && value != `""` {
			options = append(options, "-o", keyword+"="+value)
		}
	}
	add("Port", c.Port.Text)
	add("IdentityFile", `"`+escapeTokens(c.KeyFile.Text)+`"`)
	add("User", `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(c.User.Text)+`"`)
	add("ConnectTimeout", c.Timeout.Text)
	if c.Jump != nil {
		options = append(options, filledProxyCommand(c.Jump.Options(), c.Jump.Destination())...)
	}
	return slices.Concat(options, c.CommonArgs.words(), c.ExtraArgs.words())
}

// Args returns the host's ssh arguments, without the route through a bastion and without Ansible's defaults.
func (c Connection) Args() []string {
	args := c.leadingArgs()
	if c.Timeout.IsSet() && c.Timeout.Text != "" {
		args = append(args, "-o", "ConnectTimeout="+c.Timeout.Text)
	}
	return slices.Concat(args, c.CommonArgs.words(), c.ExtraArgs.words())
}

// leadingArgs are the user's ssh_args with the options for the host key. Ansible's shared connections are left out,
// since they need a path that only Ansible gives.
func (c Connection) leadingArgs() []string {
	var own []string
	if c.SSHArgs.IsSet() {
		options, _ := sshargs.Parse(c.SSHArgs.words())
		own = sshargs.Words(slices.DeleteFunc(options, func(o sshargs.Option) bool {
			return o.Sets("ControlMaster") || o.Sets("ControlPersist") || o.Sets("ControlPath")
		}))
	}
	if c.HostKey != nil {
		return slices.Concat(c.keyOptions(), own)
	}
	return slices.Concat(own, c.keyOptions())
}
