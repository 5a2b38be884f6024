package connect

import (
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
)

// varsFor writes a route as variables for Ansible. Its arguments go before the user's own, since ssh takes the first
// value of an option.
func (all *Connections) varsFor(r *route, c Connection) ([]ansible.Variable, error) {
	if r.jump == nil && r.hostKey == nil {
		return nil, nil
	}
	own, kind := c.CommonArgs, ansible.SSHCommonArgs
	isOutranked := r.hostKey != nil && c.outranksCommonArgs()
	if c.SSHArgs.canBeExtended() && (isOutranked || !own.canBeExtended()) {
		own, kind = c.SSHArgs, ansible.SSHArgs
	} else if isOutranked {
		all.warnOfLostRoute(c.SSHArgs.Origin, "its ansible_ssh_args keep host_keys from working in Ansible",
			"move them to group_vars/, and do not encrypt them")
	}
	if !own.canBeExtended() {
		all.warnOfLostRoute(c.SSHArgs.Origin, "it leaves no place for the bastion and the host key",
			"move ansible_ssh_args or ansible_ssh_common_args to group_vars/, and do not encrypt it")
		r.jump, r.hostKey = nil, nil
		return nil, nil
	}
	args, err := r.argsBefore(own)
	vars := []ansible.Variable{
		{Name: kind.Variables[0], JSON: rawjson.Quote(args.Text), Trusted: args.HasTemplate, Origin: "bastion"},
	}
	if r.hostKey == nil {
		return vars, err
	}

	// With host_key_checking off, Ansible puts StrictHostKeyChecking=no before the common arguments.
	checking := ansible.Variable{Name: ansible.HostKeyChecking.Variables[0], JSON: "true", Origin: "host_keys"}
	vars = append(vars, checking)
	if c.shortPlugin() == "paramiko" || c.shortPlugin() == "paramiko_ssh" {
		all.warnOfLostRoute(c.Plugin.Origin, "host_keys does not work with paramiko", "use the connection ssh")
	}
	return vars, err
}

// outranksCommonArgs reports whether an option about host keys reaches ssh before the common arguments do.
func (c Connection) outranksCommonArgs() bool {
	staysOff := c.KeyChecking.isInHostVars() && c.KeyChecking.Written.Name == ansible.HostKeyChecking.Variables[0] &&
		!c.checksKeys()
	return staysOff || c.SSHArgs.Sets("StrictHostKeyChecking", "UserKnownHostsFile", "HostKeyAlias")
}

func (all *Connections) warnOfLostRoute(origin, fault, remedy string) {
	all.Findings.AddOnce(finding.New(finding.RouteOverridden, origin, fault, remedy).At(origin))
}

// canBeExtended reports whether a host variable of the inventory can replace the setting and keep its content.
func (s Setting) canBeExtended() bool {
	return !s.isInHostVars() && !s.Written.IsVault()
}

func (r *route) argsBefore(own Setting) (argsText, error) {
	var args argsText
	separator := ""
	if r.jump != nil {
		args, separator = r.jump.proxyCommand, " "
	}
	if r.hostKey != nil {
		args.addLiteral(separator + shellwords.Join(r.hostKey.options))
	}
	if own.Written.IsTemplate() {
		args.addTemplate(" " + own.Written.Text())
	} else if own.Text != "" {
		args.addLiteral(" " + own.Text)
	}
	return args, args.check()
}
