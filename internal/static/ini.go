package static

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"tf-inventory/internal/shellwords"
)

// Errors give the line but not its text, which may hold a password.
func (inv *Inventory) readINI(data []byte) error {
	section, kind, number := "ungrouped", "hosts", 0
	for line := range strings.Lines(string(data)) {
		number++
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case isHeader(line):
			if section, kind, err = readHeader(line); err == nil {
				inv.group(section)
			}
		case kind == "hosts":
			err = inv.readHostLine(line, section)
		case kind == "children":
			name, _, _ := strings.Cut(line, "#")
			child := inv.group(strings.TrimSpace(name))
			child.parents = append(child.parents, section)
		default:
			name, value, ok := strings.Cut(line, "=")
			if !ok {
				err = errors.New("expected NAME=VALUE in a :vars section")
			} else if isAddressVar(strings.TrimSpace(name)) {
				inv.group(section).address = strings.Trim(value, ` "'`)
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

// isHeader tells `[web]` from a host that starts with a range or is a bracketed IPv6 address.
func isHeader(line string) bool {
	if _, err := netip.ParseAddrPort(strings.Fields(line)[0]); line[0] != '[' || err == nil {
		return false
	}
	inner, rest, _ := strings.Cut(line, "]")
	rest = strings.TrimSpace(rest)
	return rest == "" || rest[0] == '#' || !strings.Contains(inner, ":")
}

func readHeader(line string) (section, kind string, err error) {
	inner, rest, closed := strings.Cut(line[1:], "]")
	section, kind, hasKind := strings.Cut(inner, ":")
	if !hasKind {
		kind = "hosts"
	}
	rest = strings.TrimSpace(rest)
	if !closed || rest != "" && rest[0] != '#' || section == "" || strings.ContainsAny(section, " \t") || kind != "hosts" && kind != "children" && kind != "vars" {
		return "", "", errors.New("expected a section such as [web], [web:children] or [web:vars]")
	}
	return section, kind, nil
}

func (inv *Inventory) readHostLine(line, section string) error {
	words, err := shellwords.Split(line, true)
	if err != nil || len(words) == 0 {
		return err
	}
	address := ""
	for _, word := range words[1:] {
		name, value, ok := strings.Cut(word, "=")
		if !ok {
			return errors.New("expected NAME=VALUE after the host's name")
		}
		if isAddressVar(name) {
			address = strings.Trim(value, `"'`)
		}
	}
	return inv.addHosts(words[0], section, address)
}
