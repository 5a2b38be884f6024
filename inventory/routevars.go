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
	isOutranked := next.hostKey != nil && c.SSHArgs.sets("StrictHostKeyChecking", "UserKnownHostsFile", "HostKeyAlias")
	if isOutranked || !own.canBeExtended() {
		own, kind = c.SSHArgs, ansible.SSHArgs
	}
	if !own.canBeExtended() {
		r.warnOfLostRoute(own.Origin, "its "+own.written.Name+" leaves no place for the bastion and the host key",
			"move it to group_vars/, and do not encrypt it")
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
	if c.KeyChecking.isInHostVars() && c.KeyChecking.written.Name == checking.Name && !c.checksKeys() {
		r.warnOfLostRoute(c.KeyChecking.Origin, "it turns off the check that host_keys asks for", "remove it there")
	}
	if c.shortPlugin() == "paramiko" || c.shortPlugin() == "paramiko_ssh" {
		r.warnOfLostRoute(c.Plugin.Origin, "host_keys does not work with paramiko", "use the connection ssh")
	}
	return err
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
