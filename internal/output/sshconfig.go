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
	"tf-inventory/inventory/connect"
)

// writeSSHConfig writes a file for `ssh -F` and returns the settings that it had to leave out.
func writeSSHConfig(w *bufio.Writer, inv *inventory.Inventory, connections *connect.Connections) (leftOut []string) {
	fmt.Fprint(w, exportHeader)
	write := func(e sshEntry) {
		fmt.Fprintf(w, "\nHost %s\n", e.name)
		for _, line := range e.lines {
			fmt.Fprintln(w, "  "+line)
		}
		leftOut = append(leftOut, e.leftOut...)
	}
	aliases := map[*connect.Jump]string{}
	for _, h := range inv.Hosts {
		c := connections.Of(h)
		if !c.UsesSSH() {
			continue
		}
		entry := hostEntry(h.Name, c)
		if c.Jump != nil {
			if aliases[c.Jump] == "" {
				jump, isNew := jumpEntry(inv, connections, c.Jump, len(aliases))
				aliases[c.Jump] = jump.name
				if isNew {
					write(jump)
				}
			}
			entry.lines = append(entry.lines, "ProxyJump "+aliases[c.Jump])
		}
		if name := c.SocketName(); name != "" {
			// The user's own ControlPath goes by the address, which another network may have too.
			entry.lines = slices.DeleteFunc(entry.lines, func(line string) bool { return sets(line, "ControlPath") })
			entry.lines = append(entry.lines, "ControlPath ~/.ssh/tf-"+name)
		}
		write(entry)
	}
	return leftOut
}

func sets(line, keyword string) bool { return sshargs.Option{Flag: 'o', Value: line}.Sets(keyword) }

type sshEntry struct {
	name           string
	lines, leftOut []string
}

func hostEntry(name string, c connect.Connection) sshEntry {
	e := newEntry(name, c.Address.Text, login{c.User.Text, c.Port.Text, c.KeyFile.Text, c.Args()})
	for _, setting := range c.UnknownSettings() {
		e.leftOut = append(e.leftOut, name+": "+setting.Written.Name)
	}
	return e
}

// jumpEntry returns the bastion's own entry if that connects as the jump must, and a new one otherwise.
func jumpEntry(
	inv *inventory.Inventory, connections *connect.Connections, j *connect.Jump, number int,
) (e sshEntry, isNew bool) {
	e = newEntry(j.Host, j.Address, login{j.User, j.Port, j.KeyFile, j.Args})
	own := inv.Host(j.Host)
	hasEntry := own != nil && hostaddr.IsName(j.Host) && connections.Of(own).UsesSSH()
	if hasEntry && slices.Equal(e.lines, hostEntry(own.Name, connections.Of(own)).lines) {
		return e, false
	}
	e.name = fmt.Sprintf("tf-inventory-jump-%d", number+1)
	for inv.Host(e.name) != nil {
		e.name += "_"
	}
	return e, true
}

// login is how ssh logs in. A setting that is unset, or that only Ansible can tell, is empty.
type login struct {
	user, port, keyFile string
	args                []string
}

func newEntry(name, address string, ssh login) sshEntry {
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
	if user := ssh.user; user != "" {
		// ssh can put the user into a shell command, and newer versions expand tokens in it.
		add("User", "User "+sshWord(user), user[0] != '-' && !strings.ContainsAny(user, "%$`'\";&<>|(){}"))
	}
	if ssh.port != "" {
		add("Port", "Port "+ssh.port, strings.Trim(ssh.port, "0123456789") == "")
	}
	if key := ssh.keyFile; key != "" {
		add("IdentityFile", "IdentityFile "+sshWord(strings.ReplaceAll(key, "%", "%%")), !strings.Contains(key, "${"))
	}
	options, _ := sshargs.Parse(ssh.args)
	for _, option := range options {
		keyword, value := option.Setting()
		startsBlock := option.Sets("Host") || option.Sets("Match") || option.Sets("Include")
		switch {
		case option.Flag == 'F' && option.Value == os.DevNull:
		case option.Value == connect.IgnoreUnknown: // In a file, it would hide faults in the rest of the user's config.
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
