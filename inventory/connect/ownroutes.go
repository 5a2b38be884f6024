package connect

import (
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// A user's own route is a ProxyCommand or a ProxyJump in their ssh arguments. With `bastion`, one in host_vars/ is
// still meant. Any other is a leftover: it leads neither to the hosts behind the bastion, nor to the bastion.

func isRoute(o sshargs.Option) bool { return o.Sets("ProxyCommand") || o.Sets("ProxyJump") }

func (s Setting) hasRoute() bool { return slices.ContainsFunc(s.options(), isRoute) }

// withoutRoute returns the arguments as plain text, less their route.
func (s Setting) withoutRoute() Setting {
	options, _ := sshargs.Parse(s.words())
	s.Text = shellwords.Join(sshargs.Words(slices.DeleteFunc(options, isRoute)))
	s.Written.JSON, s.Written.Trusted, s.hasLostRoute = rawjson.Quote(s.Text), false, true
	return s
}

// keepsOwnRoute reports whether a host that would be behind the bastion has a route in host_vars/.
func (all *Connections) keepsOwnRoute(c Connection) bool {
	for _, own := range c.argSettings() {
		if own.isInHostVars() && own.hasRoute() {
			all.Findings.AddOnce(finding.New(finding.OwnRoute, own.Origin,
				own.Origin+" has a route of its own, which Ansible takes instead of the bastion", "remove it there"))
			return true
		}
	}
	return false
}

// noteLeftovers notes the routes of a host that goes through the bastion all the same.
func (all *Connections) noteLeftovers(c Connection) {
	for _, own := range c.argSettings() {
		if own.hasRoute() {
			all.leftovers[own.Origin+own.Written.JSON] = true
		}
	}
}

// markLeftovers marks the leftover routes of a bastion or a host behind it, and reports whether there are any.
func (all *Connections) markLeftovers(c *Connection) bool {
	found := false
	for _, own := range []*Setting{&c.SSHArgs, &c.CommonArgs, &c.ExtraArgs} {
		if !all.leftovers[own.Origin+own.Written.JSON] {
			continue
		}
		own.isLeftover, found = true, true
		code, fault := finding.OwnRoute, " has a route of its own, which `bastion` has replaced"
		if own != &c.SSHArgs && own.hasJumpFlag() {
			code, fault = finding.RouteOverridden, " has a route with -J, which ssh refuses beside that of `bastion`"
		}
		all.Findings.AddOnce(finding.New(code, own.Origin, own.Origin+fault,
			"remove it there; if the bastion itself needs it, move it to ssh_args under `bastion`"))
	}
	return found
}

// withoutLeftovers returns the connection less the routes that markLeftovers has marked.
func (c Connection) withoutLeftovers() Connection {
	for _, own := range []*Setting{&c.SSHArgs, &c.CommonArgs, &c.ExtraArgs} {
		if own.isLeftover {
			*own = own.withoutRoute()
		}
	}
	return c
}

// mayHaveOwnRoute reports whether the user's arguments may lead an address to another machine than they do elsewhere.
func (c Connection) mayHaveOwnRoute() bool {
	choosesWay := func(o sshargs.Option) bool { return isRoute(o) || o.Flag == 'F' && o.Value != "/dev/null" }
	return slices.ContainsFunc(c.argSettings(), func(s Setting) bool {
		return s.IsUnknown || slices.ContainsFunc(s.options(), choosesWay)
	})
}

// mayHideRoute reports whether a vault, a role or a play may have the route to a machine's private address, which a
// machine of another network may have too.
func (all *Connections) mayHideRoute(h *inventory.Host, c Connection) bool {
	isPrivate := h.Machine != nil && h.Machine.PrivateIP != "" && c.Address.Text == h.Machine.PrivateIP
	return isPrivate && (len(c.Vaults) > 0 || all.files().roles().setArgs)
}

var argKinds = []ansible.Setting{ansible.SSHArgs, ansible.SSHCommonArgs, ansible.SSHExtraArgs}

func hasArgs(variables []ansible.Variable) bool {
	return slices.ContainsFunc(variables, func(v ansible.Variable) bool {
		isNamed := func(kind ansible.Setting) bool { return kind.Variables[0] == v.Name }
		return strings.HasSuffix(v.Name, "_args") && slices.ContainsFunc(argKinds, isNamed)
	})
}

func mayHaveArgs(files ansible.Vars) bool { return len(files.Unread) > 0 || hasArgs(files.Variables) }

// sharesArgs reports whether ansible.cfg, a role, a play or any group may have ssh arguments. Like hasOwnArgs, it is a
// quick test that spares most inventories the work of finding each host's settings.
func (all *Connections) sharesArgs() bool {
	files := all.files()
	isSet := func(kind ansible.Setting) bool { return files.settings[kind.Name].IsSet() }
	groupHas := func(g *inventory.Group) bool {
		inFile := func(dir *ansible.VarsDir) bool { return mayHaveArgs(dir.Group(g.Name)) }
		return hasArgs(g.Vars) || slices.ContainsFunc(files.dirs, inFile)
	}
	implicit := []*inventory.Group{{Name: "all", Vars: all.inv.Vars}, {Name: "ungrouped"}}
	return files.neighbours != nil || slices.ContainsFunc(argKinds, isSet) || slices.ContainsFunc(implicit, groupHas) ||
		slices.ContainsFunc(all.inv.Groups, groupHas) || files.roles().setArgs
}

func (all *Connections) hasOwnArgs(h *inventory.Host) bool {
	inFile := func(dir *ansible.VarsDir) bool { return mayHaveArgs(dir.Host(h.Name)) }
	return hasArgs(h.Vars) || slices.ContainsFunc(all.files().dirs, inFile)
}
