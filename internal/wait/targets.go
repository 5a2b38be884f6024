package wait

import (
	"cmp"
	"net"
	"os"
	"strconv"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// Target is a host to wait for.
type Target struct {
	Name, Address, Port string
	// Problem is why the host has not answered. It is nil once it has.
	Problem error

	// isSSH is false for WinRM, whose open port is answer enough.
	isSSH bool
	// program and options are those with which Ansible runs ssh for the host.
	program string
	options []string
	// hop has the arguments of the ssh command that logs in to the host's bastion, or is nil.
	hop []string
	// needsProgram is set if only ssh itself can connect, as with the user's own ProxyCommand.
	needsProgram bool
	hostKey      *connect.HostKey
}

// Endpoint returns the address with the port, or "" if there is no address.
func (t *Target) Endpoint() string {
	if t.Address == "" {
		return ""
	}
	return net.JoinHostPort(t.Address, t.Port)
}

// Skipped is a host that is not waited for.
type Skipped struct {
	Name, Reason string
	// NeedsNoWait is set for a connection that has no port, such as local.
	NeedsNoWait bool
}

// Targets sorts an inventory's hosts into those to wait for and the rest.
func Targets(inv *inventory.Inventory, connections *connect.Connections) (targets []*Target, skipped []Skipped) {
	for _, h := range inv.Hosts {
		c := connections.Of(h)
		t := newTarget(h, c)
		_, badPort := strconv.ParseUint(t.Port, 10, 16)
		switch {
		case !c.UsesPort():
			skipped = append(skipped, Skipped{h.Name, "its connection is neither ssh nor WinRM", true})
		case h.Facts().Status == "stopped":
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "it is stopped"})
		case c.Address.IsUnknown:
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "only Ansible can tell its address"})
		case c.Port.IsUnknown || badPort != nil:
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "its port is a template or not a number"})
		default:
			targets = append(targets, t)
		}
	}
	return targets, skipped
}

func newTarget(h *inventory.Host, c connect.Connection) *Target {
	t := &Target{Name: h.Name, Address: c.Address.Text, Port: c.Port.Text, isSSH: c.UsesSSH(), hostKey: c.HostKey}
	if t.Address == "" && h.GoesByName() {
		t.Address = h.Name
	}
	if !hostaddr.Valid(t.Address) {
		t.Address = ""
	}
	if !t.isSSH {
		return t
	}
	t.program, t.options = cmp.Or(c.Executable.Text, "ssh"), c.Options()
	options, _ := sshargs.Parse(t.options)
	t.Port = cmp.Or(sshargs.First(options, "Port"), "22")
	if c.Jump != nil {
		t.hop = append(c.Jump.Options(), "--", c.Jump.Destination())
	} else if hop, _ := sshargs.CutHop(shellwords.Join(t.options)); hop != nil && !hasConfigFile(options) {
		t.hop = hop.Words()
	} else {
		proxy := cmp.Or(sshargs.First(options, "ProxyCommand"), sshargs.First(options, "ProxyJump"), "none")
		t.needsProgram = proxy != "none" || hasConfigFile(options)
	}
	return t
}

// hasConfigFile reports whether ssh gets a config of the project's own, which may have any address, port or route.
func hasConfigFile(options []sshargs.Option) bool {
	for _, option := range options {
		if option.Flag == 'F' && option.Value != os.DevNull && option.Value != "none" {
			return true
		}
	}
	return false
}
