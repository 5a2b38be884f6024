// Package connect works out how each host of an inventory is reached: what Ansible's own files say, which bastion
// leads to the host, and which key it must show. Begin with [Plan].
package connect

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// Config says how hosts are reached. The zero Config adds nothing to how Ansible connects.
type Config struct {
	Bastion *Bastion
	// HostKeys ties a host's key to its machine: "pin" learns a key at first contact, and "strict" never does.
	// "" leaves host keys to the user's ssh.
	HostKeys string
	// Dir and PlaybookDir may have group_vars/ and host_vars/. Dir is the inventory's directory.
	Dir, PlaybookDir string
	// User and KeyFile are Ansible's -u and --private-key. They outrank ansible.cfg, and a host's variables outrank them.
	User, KeyFile string
}

// Bastion names the host or group through which the other hosts are reached.
// The other fields default to the bastion's own Ansible variables.
type Bastion struct {
	Host, User, KeyFile, Origin string
	Port                        int
	// SSHArgs are further arguments for the ssh that connects to the bastion.
	SSHArgs string
	// For selects the hosts that go through the bastion. If it is nil, all other machines do.
	For *pattern.Pattern
}

// Connections knows how Ansible connects to each host of one inventory.
type Connections struct {
	// Findings are about the bastion and the host keys. A host behind a bastion that cannot be used has no route.
	Findings finding.List

	inv    *inventory.Inventory
	config Config
	// files reads ansible.cfg on its first call, so that a run which needs no connection setting reads nothing.
	files func() *ansibleFiles
	// routes has each host that is behind a bastion or whose key is checked, by name.
	routes map[string]route
}

// route is the way to one host. Either field may be nil.
type route struct {
	jump    *Jump
	hostKey *HostKey
	// lacksJump is set for a host whose bastion cannot be used.
	lacksJump bool
}

// Plan leads each SSH host through its bastion, and ties its key to its machine. It writes the variables that make
// Ansible do so into the hosts, and gives a host behind a bastion its private address.
func Plan(inv *inventory.Inventory, config Config) (*Connections, error) {
	all := &Connections{inv: inv, config: config, routes: map[string]route{}}
	all.files = sync.OnceValue(func() *ansibleFiles { return readAnsibleFiles(config) })
	if config.Bastion != nil || config.HostKeys != "" {
		if err := all.CheckFiles(inv.Hosts...); err != nil {
			return nil, err
		}
	}
	var bastions *bastions
	if config.Bastion != nil && slices.ContainsFunc(inv.Machines, (*inventory.Machine).IsHost) {
		var err error
		if bastions, err = findBastions(all); err != nil {
			return nil, config.Bastion.failure(err)
		}
	}
	for _, h := range inv.Hosts {
		if err := all.planRoute(h, bastions); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (b *Bastion) failure(err error) error {
	return finding.ErrorAt(b.Origin, fmt.Errorf("bastion: %w", err))
}

// planRoute takes the bastions, which are nil if there are none.
func (all *Connections) planRoute(h *inventory.Host, bastions *bastions) error {
	isBehind := bastions != nil && bastions.isBehind(h)
	if !isBehind && all.config.HostKeys == "" {
		return nil
	}
	c := all.withoutRoute(h)
	if !c.UsesSSH() {
		return nil
	}
	r := route{hostKey: newHostKey(all.config.HostKeys, h, c)}
	if isBehind {
		all.usePrivateAddress(h)
		jump, err := bastions.jumpFor(h)
		if err != nil {
			return all.config.Bastion.failure(err)
		}
		r.lacksJump = jump == nil
		if jump != nil && !all.hasOwnRoute(c) {
			r.jump = jump
		}
	}
	var err error
	if h.ConnectionVars, err = all.varsFor(&r, c); err != nil {
		return fmt.Errorf("host %s: %w", h.Name, err)
	}
	all.routes[h.Name] = r
	return nil
}

// hasOwnRoute reports whether the user has a route that Ansible takes instead of the bastion.
func (all *Connections) hasOwnRoute(c Connection) bool {
	for _, own := range []Setting{c.SSHArgs, c.CommonArgs} {
		// ssh_args come before the route, and host_vars/ outranks the inventory.
		comesFirst := own.isInHostVars() || own.Written == c.SSHArgs.Written
		if comesFirst && own.Sets("ProxyCommand", "ProxyJump") {
			all.Findings.AddOnce(finding.New(finding.OwnRoute, own.Origin,
				own.Origin+" has a route of its own, which Ansible takes instead of the bastion", "remove it there"))
			return true
		}
	}
	return false
}

// usePrivateAddress gives a host behind a bastion its private address, unless the user has chosen which one it gets.
func (all *Connections) usePrivateAddress(h *inventory.Host) {
	isAuto := cmp.Or(all.inv.Config.Connect, "auto") == "auto"
	address, _ := ansible.Find(h.Vars, inventory.HostVar)
	if h.Machine == nil || h.Machine.PrivateIP == "" || !isAuto || address.Origin != inventory.ConnectOrigin {
		return
	}
	address.JSON, address.Origin = rawjson.Quote(h.Machine.PrivateIP), "tf.private_ip, behind the bastion"
	h.Vars = ansible.Set(h.Vars, address)
}

// LacksRoute reports whether a host is behind a bastion that cannot be used. Dialled directly, its private address
// would lead to some machine of the local network.
func (all *Connections) LacksRoute(h *inventory.Host) bool { return all.routes[h.Name].lacksJump }

// JumpOf returns the bastion that a host is reached through, or nil.
func (all *Connections) JumpOf(h *inventory.Host) *Jump { return all.routes[h.Name].jump }
