package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"syscall"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/load"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// ssh runs ssh with the options that Ansible would give it.
func (c *command) ssh(ctx context.Context) error {
	loaded, err := c.loadToShow(ctx, c.request())
	if err != nil {
		return err
	}
	host := loaded.Inventory.Host(c.operand)
	if host == nil {
		return fmt.Errorf("there is no host %q%s\ntf-inventory with no flag lists them",
			c.operand, suggest.Hint(c.operand, inventory.HostNames(loaded.Inventory.Hosts)))
	}
	connection := loaded.Connections.Of(host)
	address, err := addressForSSH(loaded.Findings, host, connection)
	if err != nil {
		return err
	}
	c.warnOfUnknowns(loaded, host)

	args := slices.Concat(connection.Options(), []string{"--", address}, c.remoteCommand)
	cmd := exec.CommandContext(ctx, cmp.Or(connection.Executable.Text, "ssh"), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // This lets ssh restore the terminal.
	err = cmd.Run()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun && exit.ExitCode() > 0 {
		return exitStatus(exit.ExitCode())
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w\ninstall OpenSSH's client", err)
	}
	return err
}

func addressForSSH(findings finding.List, h *inventory.Host, c connect.Connection) (string, error) {
	const seeExplain = "\n--explain=%[1]s shows why"
	// Without its route, a private address would lead to some machine of the local network.
	lacksRoute := len(findings.WithCode(finding.BastionUnreachable, finding.BastionAmbiguous)) > 0
	address := c.Address.Text
	if h.GoesByName() {
		address = cmp.Or(address, h.Name)
	}
	switch {
	case !c.UsesSSH():
		return "", fmt.Errorf("the connection of %s is %s, not ssh"+seeExplain, h.Name, c.Plugin.Text)
	case c.Address.IsUnknown:
		return "", fmt.Errorf("only Ansible can tell the address of %s"+seeExplain, h.Name)
	case !hostaddr.Valid(address):
		return "", fmt.Errorf("%s has no address"+seeExplain, h.Name)
	case c.Jump == nil && lacksRoute:
		return "", fmt.Errorf("the bastion cannot be used, so the way to %s is not known\nmend it first", h.Name)
	}
	return address, nil
}

// warnOfUnknowns names what only Ansible can read, in a mode that connects without Ansible.
func (c *command) warnOfUnknowns(loaded *load.Result, hosts ...*inventory.Host) {
	var unknowns []string
	for _, h := range hosts {
		for _, f := range loaded.Connections.Of(h).Unknowns {
			unknowns = append(unknowns, f.Subject)
		}
	}
	if len(unknowns) > 0 {
		c.warn(finding.FirstFew(slices.Compact(slices.Sorted(slices.Values(unknowns))), 5))
	}
}
