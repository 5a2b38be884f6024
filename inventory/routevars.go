package inventory

import (
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/inventory/internal/route"
)

// addVars writes a route as variables for Ansible. Its arguments go before the user's own, since ssh takes the first
// value of an option.
func (r *routing) addVars(next *hostRoute, c Connection) error {
	if next.jump == nil && next.hostKey == nil {
		return nil
	}
	own, kind := c.CommonArgs, ansible.SSHCommonArgs
	isOutranked := next.hostKey != nil && c.outranksCommonArgs()
	if c.SSHArgs.canBeExtended() && (isOutranked || !own.canBeExtended()) {
		own, kind = c.SSHArgs, ansible.SSHArgs
	} else if isOutranked {
		r.warnOfLostRoute(c.SSHArgs.Origin, "its ansible_ssh_args keep host_keys from working in Ansible",
			"move them to group_vars/, and do not encrypt them")
	}
	if !own.canBeExtended() {
		r.warnOfLostRoute(c.SSHArgs.Origin, "it leaves no place for the bastion and the host key",
			"move ansible_ssh_args or ansible_ssh_common_args to group_vars/, and do not encrypt it")
		next.jump, next.hostKey = nil, nil
		return nil
	}
	args, err := next.argsBefore(own)
	next.vars = []Var{
		{Name: kind.Variables[0], JSON: rawjson.Quote(args.Text), Trusted: args.HasTemplate, Origin: "bastion"},
	}
	if next.hostKey == nil {
		return err
	}

	// With host_key_checking off, Ansible puts StrictHostKeyChecking=no before the common arguments.
	checking := Var{Name: ansible.HostKeyChecking.Variables[0], JSON: "true", Origin: "host_keys"}
	next.vars = append(next.vars, checking)
	if c.shortPlugin() == "paramiko" || c.shortPlugin() == "paramiko_ssh" {
		r.warnOfLostRoute(c.Plugin.Origin, "host_keys does not work with paramiko", "use the connection ssh")
	}
	return err
}

// outranksCommonArgs reports whether an option about host keys reaches ssh before the common arguments do.
func (c Connection) outranksCommonArgs() bool {
	staysOff := c.KeyChecking.isInHostVars() && c.KeyChecking.written.Name == ansible.HostKeyChecking.Variables[0] &&
		!c.checksKeys()
	return staysOff || c.SSHArgs.sets("StrictHostKeyChecking", "UserKnownHostsFile", "HostKeyAlias")
}

func (r *routing) warnOfLostRoute(origin, fault, remedy string) {
	r.warnings = appendNew(r.warnings, problem("route_overridden", origin, fault, remedy).at(origin))
}

// canBeExtended reports whether a host variable of the inventory can replace the setting and keep its content.
func (s Setting) canBeExtended() bool {
	return !s.isInHostVars() && rawjson.Get(s.written.JSON, "__ansible_vault") == ""
}

func (h *hostRoute) argsBefore(own Setting) (route.Args, error) {
	var args route.Args
	separator := ""
	if h.jump != nil {
		args, separator = h.jump.proxyCommand, " "
	}
	if h.hostKey != nil {
		args.AddLiteral(separator + shellwords.Join(h.hostKey.options))
	}
	if own.written.isTemplate() {
		args.AddTemplate(" " + own.written.Text())
	} else if own.Text != "" {
		args.AddLiteral(" " + own.Text)
	}
	return args, args.Check()
}
