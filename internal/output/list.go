package output

import (
	"bufio"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// List writes the answer to Ansible's --list, with one line for each host and each group.
func List(w *bufio.Writer, inv *inventory.Inventory) {
	line := []byte("{\n  \"_meta\": {\"hostvars\": {")
	flush := func() {
		_, _ = w.Write(line)
		line = line[:0]
	}
	for i, h := range inv.Hosts {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendVars(append(rawjson.AppendString(append(line, "\n    "...), h.Name), ": "...), h.Vars)
		flush()
	}
	line = append(line, "\n  }}"...)
	// all.hosts fixes the order in which Ansible visits the hosts.
	all := inv.Group("all")
	all.Children = append([]*inventory.Group{inv.Group("ungrouped")}, topGroups(inv)...)
	for _, g := range append([]*inventory.Group{all, all.Children[0]}, inv.Groups...) {
		line = appendGroup(append(line, ",\n  "...), g)
		flush()
	}
	_, _ = w.WriteString("\n}\n")
}

// appendGroup always writes `hosts`: Ansible takes a group with no keys for a host.
func appendGroup(out []byte, g *inventory.Group) []byte {
	out = append(rawjson.AppendString(out, g.Name), `: {"hosts":[`...)
	for _, h := range g.Hosts {
		out = rawjson.AppendString(rawjson.AppendComma(out), h.Name)
	}
	out = append(out, ']')
	if len(g.Children) > 0 {
		out = rawjson.AppendStrings(rawjson.AppendKey(out, "children"), groupNames(g.Children))
	}
	if len(g.Vars) > 0 {
		out = appendVars(rawjson.AppendKey(out, "vars"), g.Vars)
	}
	return append(out, '}')
}

// Host writes the answer to Ansible's --host. A host that is nil has no variables.
func Host(w *bufio.Writer, h *inventory.Host) {
	var vars []inventory.Var
	if h != nil {
		vars = h.Vars
	}
	_, _ = w.Write(append(appendVars(nil, vars), '\n'))
}

func appendVars(out []byte, vars []inventory.Var) []byte {
	out = append(out, '{')
	for _, v := range vars {
		out = rawjson.AppendKey(out, keyOf(v.Name, v.Trusted))
		if v.Trusted || cannotHoldTemplate(v.JSON) {
			out = append(out, v.JSON...)
		} else {
			out = appendAsText(out, v.JSON)
		}
	}
	return append(out, '}')
}

// needsALook has the bytes at which cannotHoldTemplate stops. An escape may stand for any character, and the bytes
// beyond ASCII need a check that they are UTF-8.
var needsALook = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '{' || c == '#' || c == '\\' || c > '~'
	}
	return table
}()

// cannotHoldTemplate is the quick test that lets nearly every value through unchanged.
func cannotHoldTemplate(raw string) bool {
	quotes, counted := 0, 0
	for i, c := range []byte(raw) {
		if !needsALook[c] {
			continue
		}
		// No escape has been met so far, so an odd number of quotes means the inside of a string.
		quotes, counted = quotes+strings.Count(raw[counted:i], `"`), i
		if c != '{' || quotes%2 == 1 {
			return false
		}
	}
	return !strings.Contains(raw, "__ansible_")
}

// appendAsText marks each string that Ansible might evaluate. Only single strings may be marked.
func appendAsText(out []byte, raw string) []byte {
	switch {
	case rawjson.IsObject(raw):
		out = append(out, '{')
		for key, value := range rawjson.Members(raw) {
			out = appendAsText(rawjson.AppendKey(out, safeKey(key)), value)
		}
		return append(out, '}')
	case rawjson.IsArray(raw):
		out = append(out, '[')
		for element := range rawjson.Elements(raw) {
			out = appendAsText(rawjson.AppendComma(out), element)
		}
		return append(out, ']')
	case mayBeTemplate(rawjson.Unquote(raw)):
		return append(rawjson.AppendCompact(append(out, `{"__ansible_unsafe":`...), raw), '}')
	}
	return rawjson.AppendCompact(out, raw)
}
