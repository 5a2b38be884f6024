// Package connect works out how each host of an inventory is reached: what Ansible's own files say, which bastion
// leads to the host, and which key it must show. Begin with [Plan].
package connect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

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
	// Path is the config's, or "". Ansible may read other inventories together with it.
	Path string
	// Link is the path of a link to this program that Ansible may be given in the place of a config, or "".
	Link string
	// User and KeyFile are Ansible's -u and --private-key. They outrank ansible.cfg, but no variable.
	User, KeyFile string
	// OpensVaults is set for a mode that connects without Ansible. The hosts' variables must then not be printed.
	OpensVaults bool
	// AnsibleArgs are the arguments of the Ansible that asks for the inventory, if one does.
	AnsibleArgs []string
	// IsForExport is set if the hosts' variables are for later runs, perhaps by another user.
	IsForExport bool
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
	// files reads ansible.cfg on its first call.
	files func() *ansibleFiles
	// hostsByName is made on its first call. Each bastion looks hosts up in it.
	hostsByName func() map[string]*inventory.Host
	// routes has each host for which something is added to how Ansible connects, by name.
	routes map[string]route
	// atOneAddress has each set of hosts to which the inventory gives one address.
	atOneAddress [][]*inventory.Host
	// leftovers has the user's own routes that `bastion` replaces, by their origin and text.
	leftovers map[string]bool
}

// route is what is added to the connection of one host. Any field may be empty.
type route struct {
	jump    *Jump
	hostKey *HostKey
	// proxy is the ProxyCommand of a host that has no jump: noProxy, noRoute or takenRoute.
	proxy string
	id    string
}

const (
	// noProxy keeps a leftover route from leading to the bastion itself.
	noProxy = "none"
	// noRoute is for a host whose bastion cannot be used. Dialled directly, its private address would lead to some
	// machine of the local network.
	noRoute = "/bin/sh -c 'echo tf-inventory: the bastion of this host cannot be used >&2'"
)

// Plan leads each SSH host through its bastion, and ties its key and its shared connection to its machine. It writes
// the variables that make Ansible do so into the hosts, and gives a host behind a bastion its private address.
func Plan(inv *inventory.Inventory, config Config) (*Connections, error) {
	all := &Connections{inv: inv, config: config, routes: map[string]route{}, leftovers: map[string]bool{}}
	all.files = sync.OnceValue(func() *ansibleFiles { return readAnsibleFiles(inv, config) })
	all.hostsByName = sync.OnceValue(func() map[string]*inventory.Host {
		return lo.KeyBy(inv.Hosts, func(h *inventory.Host) string { return h.Name })
	})
	if config.Bastion != nil || config.HostKeys != "" {
		if err := all.CheckFiles(inv.Hosts...); err != nil {
			return nil, err
		}
	}
	bastions, err := findBastions(all)
	if err != nil {
		return nil, config.Bastion.failure(err)
	}
	// The way to a bastion depends on the routes that the hosts behind it have.
	behind := map[*inventory.Host]bool{}
	for _, h := range inv.Hosts {
		if bastions.isBehind(h) && all.moveBehindBastion(h) {
			behind[h] = true
		}
	}
	all.atOneAddress = groupByAddress(inv.Hosts)
	mayShareArgs, atOneEndpoint := all.sharesArgs(), all.machinesAtOneEndpoint()
	for _, h := range inv.Hosts {
		isPlain := config.HostKeys == "" && !behind[h] && !atOneEndpoint[h] && !mayShareArgs && !all.hasOwnArgs(h)
		if isPlain {
			continue
		}
		c := all.withoutRoute(h)
		if !c.UsesSSH() {
			continue
		}
		c.HostKey = newHostKey(config.HostKeys, h, c)
		if err := all.addWay(&c, h, bastions, behind[h]); err != nil {
			return nil, config.Bastion.failure(err)
		}
		if c.HostKey != nil || behind[h] || atOneEndpoint[h] || c.mayHaveOwnRoute() {
			all.setRoute(h, c)
		} else if all.mayHideRoute(h, c) {
			all.nameSocket(h, c)
		}
	}
	all.closeTakenRoutes(atOneEndpoint)
	return all, nil
}

// setRoute records what is added to a host's connection, and gives the host the variables that carry it.
func (all *Connections) setRoute(h *inventory.Host, c Connection) {
	c.routeID = routeID(h, c)
	all.routes[h.Name] = route{jump: c.Jump, hostKey: c.HostKey, proxy: c.proxy, id: c.routeID}
	h.ConnectionVars, h.Route = all.varsFor(h, c), all.summary(c)
}

func (b *Bastion) failure(err error) error {
	return finding.ErrorAt(b.Origin, fmt.Errorf("bastion: %w", err))
}

// moveBehindBastion takes a host that the config puts behind the bastion, and reports whether it goes that way.
func (all *Connections) moveBehindBastion(h *inventory.Host) bool {
	c := all.withoutRoute(h)
	if !c.UsesSSH() {
		return false
	}
	all.usePrivateAddress(h)
	if all.keepsOwnRoute(c) {
		return false
	}
	all.noteLeftovers(c)
	return true
}

// addWay gives the connection of a host behind a bastion its jump, and keeps leftover routes from a bastion's.
func (all *Connections) addWay(c *Connection, h *inventory.Host, bastions *bastions, isBehind bool) error {
	if !isBehind {
		if bastions.has(h) && all.markLeftovers(c) {
			c.proxy = all.proxyOfBastion(*c)
		}
		return nil
	}
	all.markLeftovers(c)
	var err error
	if c.Jump, err = bastions.jumpFor(h); c.Jump == nil {
		c.proxy = noRoute
	}
	return err
}

// proxyOfBastion is for a bastion that has a leftover route. It is "" if the user has named a way to the bastion too.
func (all *Connections) proxyOfBastion(c Connection) string {
	if slices.ContainsFunc(c.withoutLeftovers().argSettings(), Setting.hasRoute) {
		return ""
	}
	return noProxy
}

// summary says what `bastion` and `host_keys` add to a connection.
func (all *Connections) summary(c Connection) string {
	var parts []string
	if c.Jump != nil {
		parts = append(parts, strings.TrimSpace("through "+c.Jump.String()+" "+all.config.Bastion.SSHArgs))
	} else if c.proxy == noRoute {
		parts = append(parts, "no usable bastion")
	}
	if c.HostKey != nil {
		parts = append(parts, "host_keys: "+all.config.HostKeys)
	}
	return strings.Join(parts, ", ")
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

// LacksRoute reports whether a host is behind a bastion that cannot be used.
func (all *Connections) LacksRoute(h *inventory.Host) bool {
	return all.routes[h.Name].proxy == noRoute
}

// JumpOf returns the bastion that a host is reached through, or nil.
func (all *Connections) JumpOf(h *inventory.Host) *Jump { return all.routes[h.Name].jump }
