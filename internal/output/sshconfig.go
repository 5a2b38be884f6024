package output

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/sshargs"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
)

// SSHConfig writes a file for `ssh -F` and returns the settings that it had to leave out.
func SSHConfig(w *bufio.Writer, inv *inventory.Inventory) (leftOut []string) {
	fmt.Fprint(w, exportHeader)
	write := func(e sshEntry) {
		fmt.Fprintf(w, "\nHost %s\n", e.name)
		for _, line := range e.lines {
			fmt.Fprintln(w, "  "+line)
		}
		leftOut = append(leftOut, e.leftOut...)
	}
	aliases := map[*inventory.Jump]string{}
	for _, h := range inv.Hosts {
		if !inv.SSH(h).Used {
			continue
		}
		entry := hostEntry(inv, h)
		if h.Jump != nil {
			if aliases[h.Jump] == "" {
				jump, isNew := jumpEntry(inv, h.Jump, len(aliases))
				aliases[h.Jump] = jump.name
				if isNew {
					write(jump)
				}
			}
			// The bastion outranks a route in the user's arguments.
			entry.lines = slices.DeleteFunc(entry.lines, isRoute)
			entry.lines = append(entry.lines, "ProxyJump "+aliases[h.Jump])
		}
		write(entry)
	}
	return leftOut
}

func isRoute(line string) bool {
	option := sshargs.Option{Flag: 'o', Value: line}
	return option.Sets("ProxyCommand") || option.Sets("ProxyJump")
}

type sshEntry struct {
	name           string
	lines, leftOut []string
}

func hostEntry(inv *inventory.Inventory, h *inventory.Host) sshEntry {
	ssh := inv.SSH(h)
	e := newEntry(h.Name, inv.Connection(h).Address.Text, ssh)
	for _, name := range ssh.Templates {
		e.leftOut = append(e.leftOut, h.Name+": "+name)
	}
	return e
}

// jumpEntry returns the bastion's own entry if that connects as the jump must, and a new one otherwise.
func jumpEntry(inv *inventory.Inventory, j *inventory.Jump, number int) (e sshEntry, isNew bool) {
	e = newEntry(j.Host, j.Address, inventory.SSH{User: j.User, Port: j.Port, KeyFile: j.KeyFile, Args: j.Args})
	own := inv.Host(j.Host)
	hasEntry := own != nil && hostaddr.IsName(j.Host) && inv.SSH(own).Used
	if hasEntry && slices.Equal(e.lines, hostEntry(inv, own).lines) {
		return e, false
	}
	e.name = fmt.Sprintf("tf-inventory-jump-%d", number+1)
	for inv.Host(e.name) != nil {
		e.name += "_"
	}
	return e, true
}

func newEntry(name, address string, ssh inventory.SSH) sshEntry {
	e := sshEntry{name: name}
	add := func(keyword, line string, isSafe bool) {
		if isSafe && terminal.Safe(line) == line {
			e.lines = append(e.lines, line)
		} else {
			e.leftOut = append(e.leftOut, cmp.Or(name, address)+": "+keyword)
		}
	}
	if address != "" {
		add("HostName", "HostName "+address, hostaddr.Valid(address))
	}
	if user := ssh.User; user != "" {
		// ssh can put the user into a shell command, and newer versions expand tokens in it.
		add("User", "User "+sshWord(user), user[0] != '-' && !strings.ContainsAny(user, "%$`'\";&<>|(){}"))
	}
	if ssh.Port != "" {
		add("Port", "Port "+ssh.Port, strings.Trim(ssh.Port, "0123456789") == "")
	}
	if key := ssh.KeyFile; key != "" {
		add("IdentityFile", "IdentityFile "+sshWord(strings.ReplaceAll(key, "%", "%%")), !strings.Contains(key, "${"))
	}
	options, _ := sshargs.Parse(ssh.Args)
	for _, option := range options {
		keyword, value := option.Setting()
		startsBlock := option.Sets("Host") || option.Sets("Match") || option.Sets("Include")
		switch {
		case option.Flag == 'F' && option.Value == os.DevNull:
		case option.Flag == 'o':
			// What follows -o is in the format of a config line already.
			add(keyword, option.Value, yamldoc.IsBareWord(keyword) && !startsBlock)
		default:
			add("the ssh argument -"+string(option.Flag), keyword+" "+sshWord(value), keyword != "")
		}
	}
	return e
}

func sshWord(text string) string {
	if !strings.ContainsAny(text, " \"'\\#=") {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
