package diff

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// argumentVars hold the ssh arguments in which a static inventory may have its route.
var argumentVars = []string{"ansible_ssh_common_args", "ansible_ssh_extra_args"}

// connectsAlike reports whether the ssh arguments of both sides come to the same, although `bastion` and `host_keys`
// spell theirs in a way of their own.
func (c *WithFile) connectsAlike(h *inventory.Host, ours, theirs []ansible.Variable) bool {
	var ownArgs, fullArgs, theirArgs []string
	for _, name := range argumentVars {
		if v, isSet := ansible.Find(ours, name); isSet {
			ownArgs = append(ownArgs, v.Text())
		}
		if v, isSet := ansible.Find(slices.Concat(h.ConnectionVars, ours), name); isSet {
			fullArgs = append(fullArgs, v.Text())
		}
		if v, isSet := ansible.Find(theirs, name); isSet {
			theirArgs = append(theirArgs, v.Text())
		}
	}
	if slices.Equal(fullArgs, theirArgs) && !slices.Equal(fullArgs, ownArgs) {
		return true // The file is an export.
	}
	hop, rest := sshargs.CutHop(strings.Join(theirArgs, " "))
	if hop == nil {
		return false
	}
	words, _ := shellwords.Split(strings.Join(ownArgs, " "), false)
	own, _ := sshargs.Parse(words)
	if !slices.Equal(own, rest) {
		return false
	}
	jump := c.connections.JumpOf(h)
	if jump == nil {
		return isAt(h, hop.Host) // A bastion needs no route through itself.
	}
	return c.isSameHop(jump, hop)
}

// isSameHop compares what the file says. What it leaves to ssh's defaults, `bastion` takes from Ansible's settings.
func (c *WithFile) isSameHop(jump *connect.Jump, hop *sshargs.Hop) bool {
	options, _ := sshargs.Parse(jump.Args)
	lacks := func(o sshargs.Option) bool { return !slices.Contains(options, o) }
	absoluteKey, _ := filepath.Abs(hop.KeyFile)
	return (hostaddr.Fold(jump.Address) == hostaddr.Fold(hop.Host) || isAt(c.byName[jump.Host], hop.Host)) &&
		(hop.User == "" || hop.User == jump.User) &&
		(hop.Port == "" || hop.Port == cmp.Or(jump.Port, "22")) &&
		(hop.KeyFile == "" || hop.KeyFile == jump.KeyFile || absoluteKey == jump.KeyFile) &&
		!slices.ContainsFunc(hop.Options, lacks)
}

// isAt reports whether an address or a DNS name leads to a host from outside its network.
func isAt(h *inventory.Host, address string) bool {
	if h == nil {
		return false
	}
	facts, address := h.Facts(), hostaddr.Fold(address)
	isInner := address == facts.PrivateIP && address != facts.PublicIP
	return address == hostaddr.Fold(h.Address()) || slices.Contains(facts.Addresses, address) && !isInner
}
