package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"syscall"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
)

// ssh runs ssh with the options that Ansible would give it.
func (c *command) ssh(ctx context.Context) error {
	request := c.request()
	request.ForConnecting = true
	loaded, err := c.loadToShow(ctx, request)
	if err != nil {
		return err
	}
	host := loaded.Host(c.operand)
	if host == nil {
		return fmt.Errorf("there is no host %q%s\ntf-inventory with no flag lists them",
			c.operand, suggest.Hint(c.operand, hostNames(loaded.Inventory)))
	}
	connection := loaded.Connection(host)
	address, err := addressForSSH(loaded.Inventory, host, connection)
	if err != nil {
		return err
	}
	c.warnOfDoubts(connection.AllDoubts())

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

func addressForSSH(inv *inventory.Inventory, h *inventory.Host, c inventory.Connection) (string, error) {
	const seeExplain = "\n--explain=%[1]s shows why"
	// Without its route, a private address would lead to some machine of the local network.
	lacksRoute := func(f inventory.Finding) bool { return f.Code != "expect" }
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
	case c.Jump == nil && slices.ContainsFunc(inv.Unmet, lacksRoute):
		return "", fmt.Errorf("the bastion cannot be used, so the way to %s is not known\nmend it first", h.Name)
	}
	return address, nil
}

// warnOfDoubts names what only Ansible can read, in a mode that connects without Ansible.
func (c *command) warnOfDoubts(doubts []string) {
	const most = 5
	doubts = slices.Compact(slices.Sorted(slices.Values(doubts)))
	for _, doubt := range doubts[:min(len(doubts), most)] {
		c.warn(doubt)
	}
	if len(doubts) > most {
		c.warn(fmt.Sprintf("--check lists %d more of these", len(doubts)-most))
	}
}

func doubtsOf(inv *inventory.Inventory) []string {
	var doubts []string
	for _, h := range inv.Hosts {
		doubts = append(doubts, inv.Connection(h).AllDoubts()...)
	}
	return doubts
}
