package output

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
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
				if aliases[h.Jump] = jump.name; isNew {
					write(jump)
				}
			}
			entry.lines = append(entry.lines, "ProxyJump "+aliases[h.Jump])
		}
		write(entry)
	}
	return leftOut
}

type sshEntry struct {
	name           string
	lines, leftOut []string
}

func hostEntry(inv *inventory.Inventory, h *inventory.Host) sshEntry {
	ssh := inv.SSH(h)
	e := newEntry(h.Name, h.Address(), ssh.User, ssh.Port, ssh.KeyFile, ssh.Args)
	for _, name := range ssh.Templates {
		e.leftOut = append(e.leftOut, h.Name+": "+name)
	}
	return e
}

// jumpEntry returns the bastion's own entry if that connects as the jump must, and a new one otherwise.
func jumpEntry(inv *inventory.Inventory, j *inventory.Jump, number int) (e sshEntry, isNew bool) {
	e = newEntry(j.Host, j.Address, j.User, j.Port, j.KeyFile, j.Args)
	if own := inv.Host(
		j.Host,
	); own != nil && hostaddr.IsName(j.Host) && inv.SSH(own).Used &&
		slices.Equal(e.lines, hostEntry(inv, own).lines) {
		return e, false
	}
	for e.name = fmt.Sprintf("tf-inventory-jump-%d", number+1); inv.Host(e.name) != nil; {
		e.name += "_"
	}
	return e, true
}

func newEntry(name, address, user, port, keyFile string, args []string) sshEntry {
	e := sshEntry{name: name}
	add := func(keyword, line string, ok bool) {
		if ok && terminal.Safe(line) == line {
			e.lines = append(e.lines, line)
		} else {
			e.leftOut = append(e.leftOut, cmp.Or(name, address)+": "+keyword)
		}
	}
	if address != "" {
		add("HostName", "HostName "+address, true)
	}
	if user != "" { // ssh can put the user into a shell command, and newer versions expand tokens in it
		add("User", "User "+sshWord(user), user[0] != '-' && !strings.ContainsAny(user, "%$`'\";&<>|(){}"))
	}
	if port != "" {
		add("Port", "Port "+port, strings.Trim(port, "0123456789") == "")
	}
	if keyFile != "" {
		add(
			"IdentityFile",
			"IdentityFile "+sshWord(strings.ReplaceAll(keyFile, "%", "%%")),
			!strings.Contains(keyFile, "${"),
		)
	}
	// What follows -o is in the format of a config line already.
	for i := 0; i < len(args); i++ {
		option, isOption := strings.CutPrefix(args[i], "-o")
		if isOption && option == "" && i+1 < len(args) {
			i++
			option = args[i]
		}
		keyword, _, _ := strings.Cut(strings.Replace(option, "=", " ", 1), " ")
		if !isOption {
			keyword = "an ssh argument other than -o"
		}
		add(
			keyword,
			option,
			isOption && yamldoc.IsBareWord(keyword) &&
				!slices.Contains([]string{"host", "match", "include"}, strings.ToLower(keyword)),
		)
	}
	return e
}

func sshWord(text string) string {
	if !strings.ContainsAny(text, " \"'\\#=") {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
