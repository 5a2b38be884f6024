package connect

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/internal/userfile"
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
	// Vaults are the encrypted files of the host and its bastion. Most hold nothing about ssh.
	Vaults []string

	// proxy and routeID are those of the host's route.
	proxy, routeID string
}

// Of is the one answer to how Ansible connects to a host. The checks, waiting, running ssh and the exports all ask it.
// It sees the inventory, Ansible's files and its flags, but no role and no play.
func (all *Connections) Of(h *inventory.Host) Connection {
	c := all.withoutRoute(h)
	r := all.routes[h.Name]
	c.Jump, c.HostKey, c.proxy, c.routeID = r.jump, r.hostKey, r.proxy, r.id
	if c.Jump != nil || c.proxy != "" {
		all.markLeftovers(&c)
		c = c.withoutLeftovers()
	}
	if c.Jump != nil {
		c.Unknowns.Add(c.Jump.unknowns...)
		c.Vaults = lo.Union(c.Vaults, c.Jump.vaults)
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
			if errors.Is(file.Err, ansible.ErrVault) {
				c.Vaults = append(c.Vaults, file.Path)
				continue
			}
			c.Unknowns.Add(onlyAnsibleKnows(file.Path + " may have connection settings, but is not read: " +
				file.Err.Error()))
		}
	}
	for _, setting := range c.UnknownSettings() {
		what := setting.Origin + ": only Ansible can tell the value of " + cmp.Or(setting.Written.Name, "its template")
		c.Unknowns.Add(onlyAnsibleKnows(what))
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

func (c Connection) isParamiko() bool { return strings.HasPrefix(c.shortPlugin(), "paramiko") }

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

// options also finds those that a template has in its plain text.
func (s Setting) options() []sshargs.Option {
	text := s.Text
	if s.IsUnknown {
		text = s.Written.Text()
	}
	words, _ := shellwords.Split(text, false)
	options, _ := sshargs.Parse(words)
	return options
}

// Sets reports whether a setting of ssh arguments has one of the keywords.
func (s Setting) Sets(keywords ...string) bool {
	setsOne := func(o sshargs.Option) bool { return slices.ContainsFunc(keywords, o.Sets) }
	return slices.ContainsFunc(s.options(), setsOne)
}

// argSettings returns the user's ssh arguments, in the order of ssh's command line.
func (c Connection) argSettings() []Setting { return []Setting{c.SSHArgs, c.CommonArgs, c.ExtraArgs} }

// checksKeys is true unless host_key_checking is known to be off.
func (c Connection) checksKeys() bool {
	return c.KeyChecking.IsUnknown || ansible.IsTrue(c.KeyChecking.Text)
}

// keyOptions are the options of `host_keys`.
func (c Connection) keyOptions() []string {
	if c.HostKey == nil {
		return nil
	}
	return c.HostKey.options
}

// laxOptions are those that Ansible makes of host_key_checking. They follow ssh_args.
func (c Connection) laxOptions() []string {
	if c.HostKey != nil || c.checksKeys() {
		return nil
	}
	return []string{"-o", "StrictHostKeyChecking=no"}
}

// routeOptions lead to the host with the settings that are known here.
func (c Connection) routeOptions() []string {
	switch {
	case c.Jump != nil:
		return c.Jump.plainProxyCommand()
	case c.proxy != "":
		return []string{"-o", "ProxyCommand=" + c.proxy}
	}
	return nil
}

// Options returns the options that Ansible hands to ssh, in an order that gives the same values.
// It leaves out those that only forbid a password prompt, and Ansible's shared connections.
func (c Connection) Options() []string {
	var options []string
	if c.routeID != "" {
		// A ControlPath of the user's could lead to another network's machine at this address.
		options = []string{"-o", "ControlPath=none"}
	}
	options = slices.Concat(options, c.keyOptions(), c.routeOptions(), c.SSHArgs.words(), c.laxOptions())
	add := func(keyword, value string) {
		if value != "" && value != `""` {
			options = append(options, "-o", keyword+"="+value)
		}
	}
	add("Port", c.Port.Text)
	// Ansible takes ~ from HOME, and ssh from the user database. They differ in many CI containers.
	add("IdentityFile", `"`+escapeTokens(userfile.ExpandHome(c.KeyFile.Text))+`"`)
	add("User", `"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(c.User.Text)+`"`)
	add("ConnectTimeout", c.Timeout.Text)
	return slices.Concat(options, c.CommonArgs.words(), c.ExtraArgs.words())
}

// Args returns the host's ssh arguments, without the route through a bastion and without Ansible's defaults.
func (c Connection) Args() []string {
	args := slices.Concat(c.keyOptions(), c.unsharedArgs(), c.laxOptions())
	if c.proxy == noRoute || c.proxy == takenRoute {
		args = slices.Concat(c.routeOptions(), args)
	}
	if c.Timeout.IsSet() && c.Timeout.Text != "" {
		args = append(args, "-o", "ConnectTimeout="+c.Timeout.Text)
	}
	return slices.Concat(args, c.CommonArgs.words(), c.ExtraArgs.words())
}

// unsharedArgs are the user's ssh_args, less those for Ansible's shared connections.
func (c Connection) unsharedArgs() []string {
	if !c.SSHArgs.IsSet() {
		return nil
	}
	options, _ := sshargs.Parse(c.SSHArgs.words())
	return sshargs.Words(slices.DeleteFunc(options, isAboutSharing))
}
