package wait

import (
	"cmp"
	"net"
	"os"
	"slices"
	"strconv"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshagent"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// Target is a host to wait for.
type Target struct {
	Name, Address, Port string
	// Problem is why the host is not ready. It is nil once it is.
	Problem error

	warnings []warning
	// isSSH is false for WinRM, whose open port is answer enough.
	isSSH bool
	// program and options are those with which Ansible runs ssh for the host.
	program string
	options []string
	// hop has the arguments of the ssh command that logs in to the host's bastion, or is nil.
	hop []string
	// ownHop is set for a bastion. It is the hop of the hosts behind it, whose login serves for the bastion too.
	ownHop []string
	// configured is the address with the port that the user's ssh config leads to, or "".
	configured string
	secrets    secrets
	// needsProgram is set if only ssh itself can connect, as with the user's own ProxyCommand.
	needsProgram        bool
	hostKey             *connect.HostKey
	account, hopAccount account
}

// account is where and as whom ssh logs in.
type account struct{ host, address, port, user, keyFile string }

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

// Targets sorts an inventory's hosts into those to wait for and the rest. The agent gets their private keys.
func Targets(inv *inventory.Inventory, all *connect.Connections, agent *sshagent.Agent) ([]*Target, []Skipped, error) {
	var targets []*Target
	var skipped []Skipped
	for _, h := range inv.Hosts {
		c, login := all.Of(h), all.LoginOf(h)
		t := newTarget(h, c)
		if err := t.addLogin(c, login, agent); err != nil {
			return nil, nil, err
		}
		if all.LacksRoute(h) {
			t.Problem = errNoRoute
		}
		_, badPort := strconv.ParseUint(t.Port, 10, 16)
		switch {
		case !c.UsesPort():
			skipped = append(skipped, Skipped{h.Name, "its connection is neither ssh nor WinRM", true})
		case h.IsStopped():
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "it is stopped"})
		case c.Address.IsUnknown:
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "only Ansible can tell its address"})
		case c.HasUnknownRoute():
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "only Ansible can tell its route"})
		case c.Port.IsUnknown || badPort != nil:
			skipped = append(skipped, Skipped{Name: h.Name, Reason: "its port is a template or not a number"})
		default:
			targets = append(targets, t)
		}
	}
	shareLogins(targets)
	return targets, skipped, nil
}

// shareLogins finds the bastions at which the hop logs in just as Ansible does, so that one login serves both.
func shareLogins(targets []*Target) {
	hops := map[account][]string{}
	for _, t := range targets {
		if t.hop != nil {
			hops[t.hopAccount] = t.hop
		}
	}
	for _, t := range targets {
		if t.hop == nil && t.program == "ssh" {
			t.ownHop = hops[t.account]
		}
	}
}

// addLogin puts the options for the private keys before the others.
func (t *Target) addLogin(c connect.Connection, login connect.Login, agent *sshagent.Agent) error {
	if !t.isSSH {
		return nil
	}
	own, err := agent.Options(login)
	t.options, t.secrets = slices.Concat(own, t.options), secretsOf(c, login)
	t.account = account{t.Name, c.Address.Text, c.Port.Text, c.User.Text, c.KeyFile.Text}
	if j := c.Jump; j != nil && err == nil {
		own, err = agent.Options(j.Login)
		t.hop, t.hopAccount = slices.Concat(own, t.hop), account{j.Host, j.Address, j.Port, j.User, j.KeyFile}
	}
	return err
}

func newTarget(h *inventory.Host, c connect.Connection) *Target {
	t := &Target{Name: h.Name, Address: c.Address.Text, Port: c.Port.Text, isSSH: c.UsesSSH(), hostKey: c.HostKey}
	if t.Address == "" && h.GoesByName() {
		t.Address = h.Name
	}
	if !hostaddr.Valid(t.Address) {
		t.Address, t.Problem = "", ErrNoAddress
	}
	if !t.isSSH {
		return t
	}
	t.program, t.options = cmp.Or(c.Executable.Text, "ssh"), c.Options()
	options, _ := sshargs.Parse(t.options)
	t.Port = cmp.Or(sshargs.First(options, "Port"), "22")
	if c.Jump != nil {
		t.hop = append(c.Jump.Options(), "--", c.Jump.Destination())
	} else if hop, rest := sshargs.CutHop(shellwords.Join(t.options)); hop != nil && !hasConfigFile(options) {
		t.hop, t.options = hop.Words(), sshargs.Words(rest)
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
