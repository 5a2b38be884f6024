package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"syscall"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/load"
	"tf-inventory/internal/sshagent"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// sshFailed is the exit status of an ssh that could not connect or log in.
const sshFailed = 255

// ssh runs ssh with the options that Ansible would give it.
func (c *command) ssh(ctx context.Context) error {
	loaded, err := c.loadToConnect(ctx)
	if err != nil {
		return err
	}
	host := loaded.Inventory.Host(c.operand)
	// A bastion that is down does not keep anyone from the hosts that are not behind it, or from mending it.
	if host != nil && !loaded.Connections.LacksRoute(host) {
		loaded.Findings = loaded.Findings.Without(finding.BastionUnreachable, finding.BastionAmbiguous)
	}
	if err := c.judge(ctx, loaded); err != nil {
		return err
	}
	if host == nil {
		return fmt.Errorf("there is no host %q%s\ntf-inventory with no flag lists them",
			c.operand, suggest.Hint(c.operand, inventory.HostNames(loaded.Inventory.Hosts)))
	}
	connection := loaded.Connections.Of(host)
	address, err := addressForSSH(loaded.Connections, host, connection)
	if err != nil {
		return err
	}
	if err := c.checkSettings(loaded, host); err != nil {
		return err
	}

	var agent sshagent.Agent
	defer agent.Close()
	options, err := optionsWithKeys(connection, loaded.Connections.LoginOf(host), &agent)
	if err != nil {
		return err
	}
	args := slices.Concat(options, []string{"--", address}, c.remoteCommand)
	cmd := exec.CommandContext(ctx, cmp.Or(connection.Executable.Text, "ssh"), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // This lets ssh restore the terminal.
	err = cmd.Run()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun && exit.ExitCode() > 0 {
		if exit.ExitCode() == sshFailed {
			c.warnOfVaults(connection.Vaults)
		}
		return exitStatus(exit.ExitCode())
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w\ninstall OpenSSH's client", err)
	}
	return err
}

// loadToConnect is for the modes that connect without Ansible, and so must read its vaults themselves.
func (c *command) loadToConnect(ctx context.Context) (*load.Result, error) {
	request := c.request()
	request.OpensVaults = true
	return load.Inventory(ctx, request)
}

// optionsWithKeys gives the agent the private keys of the host and of its bastion.
func optionsWithKeys(c connect.Connection, login connect.Login, agent *sshagent.Agent) ([]string, error) {
	if c.Jump != nil {
		forHop, err := agent.Options(c.Jump.Login)
		if err != nil {
			return nil, err
		}
		jump := *c.Jump
		jump.Args = slices.Concat(forHop, jump.Args)
		c.Jump = &jump
	}
	own, err := agent.Options(login)
	return slices.Concat(own, c.Options()), err
}

func addressForSSH(all *connect.Connections, h *inventory.Host, c connect.Connection) (string, error) {
	const seeExplain = "\n--explain=%[1]s shows why"
	address := c.Address.Text
	if h.GoesByName() {
		address = cmp.Or(address, h.Name)
	}
	switch {
	case !c.UsesSSH():
		return "", fmt.Errorf("the connection of %s is %s, not ssh"+seeExplain, h.Name, c.Plugin.Text)
	case c.Address.IsUnknown:
		return "", fmt.Errorf("only Ansible can tell the address of %s"+seeExplain, h.Name)
	case c.Port.IsUnknown || c.HasUnknownRoute():
		return "", fmt.Errorf("only Ansible can tell the port or the route of %s"+seeExplain, h.Name)
	case !hostaddr.Valid(address):
		return "", fmt.Errorf("%s has no address"+seeExplain, h.Name)
	case all.IsAddressTaken(h):
		return "", fmt.Errorf("%s is stopped, and another machine has its address\nrefresh the state", h.Name)
	case all.LacksRoute(h):
		return "", fmt.Errorf("the bastion cannot be used, so the way to %s is not known\nmend it first", h.Name)
	}
	return address, nil
}

// warnOfVaults is called only after a failure to connect, since most encrypted files hold nothing about ssh.
func (c *command) warnOfVaults(files []string) {
	if len(files) > 0 {
		c.warn("only Ansible can read connection settings in " + finding.FirstFew(lo.Uniq(files), 5) +
			"\nto open a vault here too, set ANSIBLE_VAULT_PASSWORD_FILE")
	}
}

// checkSettings is for a mode that connects without Ansible. It fails on a file that is past a limit, and warns of what
// only Ansible can read.
func (c *command) checkSettings(loaded *load.Result, hosts ...*inventory.Host) error {
	if err := loaded.Connections.CheckFiles(hosts...); err != nil {
		return err
	}
	var unknowns []string
	for _, h := range hosts {
		for _, f := range loaded.Connections.Of(h).Unknowns {
			unknowns = append(unknowns, f.Subject)
		}
	}
	if len(unknowns) > 0 {
		c.warn(finding.FirstFew(slices.Compact(slices.Sorted(slices.Values(unknowns))), 5))
	}
	return nil
}
