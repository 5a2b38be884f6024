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

// isExportOf reports whether a file has a host's route as an export writes it.
func isExportOf(h *inventory.Host, theirs []ansible.Variable) bool {
	return len(h.ConnectionVars) > 0 && slices.ContainsFunc(theirs, connect.CarriesRoute)
}

// connectsAlike reports whether a file's own route comes to the same as `bastion`.
func (c *WithFile) connectsAlike(h *inventory.Host, ours, theirs []ansible.Variable) bool {
	var ownArgs, theirArgs []string
	for _, name := range argumentVars {
		if v, isSet := ansible.Find(ours, name); isSet {
			ownArgs = append(ownArgs, v.Text())
		}
		if v, isSet := ansible.Find(theirs, name); isSet {
			theirArgs = append(theirArgs, v.Text())
		}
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
