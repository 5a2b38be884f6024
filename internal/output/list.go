package output

import (
	"bufio"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// List writes the answer to Ansible's --list, with one line for each host and each group.
func List(w *bufio.Writer, inv *inventory.Inventory) {
	_, _ = w.WriteString("{\n  \"_meta\": {\"hostvars\": {")
	writeHostLines(w, inv.Hosts)
	_, _ = w.WriteString("\n  }}")

	// all.hosts fixes the order in which Ansible visits the hosts.
	all, ungrouped := inv.Group("all"), inv.Group("ungrouped")
	all.Children = append([]*inventory.Group{ungrouped}, topGroups(inv)...)
	for _, g := range append([]*inventory.Group{all, ungrouped}, inv.Groups...) {
		_, _ = w.WriteString(",\n  ")
		writeGroup(w, g)
	}
	_, _ = w.WriteString("\n}\n")
}

// linesAtOnce bounds the memory for the hosts' lines, which are made on several cores.
const linesAtOnce = 1024

func writeHostLines(w *bufio.Writer, hosts []*inventory.Host) {
	lines := make([][]byte, linesAtOnce)
	separator := "\n    "
	for batch := range slices.Chunk(hosts, linesAtOnce) {
		_ = parallel.Each(len(batch), func(i int) error {
			name := rawjson.AppendString(lines[i][:0], batch[i].Name)
			lines[i] = appendVars(append(name, ": "...), batch[i].VarsForAnsible())
			return nil
		})
		for _, line := range lines[:len(batch)] {
			_, _ = w.WriteString(separator)
			_, _ = w.Write(line)
			separator = ",\n    "
		}
	}
}

// writeGroup always writes `hosts`: Ansible takes a group with no keys for a host.
func writeGroup(w *bufio.Writer, g *inventory.Group) {
	_, _ = w.WriteString(rawjson.Quote(g.Name) + `: {"hosts":[`)
	for i, h := range g.Hosts {
		name := w.AvailableBuffer()
		if i > 0 {
			name = append(name, ',')
		}
		_, _ = w.Write(rawjson.AppendString(name, h.Name))
	}
	rest := append(w.AvailableBuffer(), ']')
	if len(g.Children) > 0 {
		rest = rawjson.AppendStrings(rawjson.AppendKey(rest, "children"), inventory.GroupNames(g.Children))
	}
	if len(g.Vars) > 0 {
		rest = appendVars(rawjson.AppendKey(rest, "vars"), g.Vars)
	}
	_, _ = w.Write(append(rest, '}'))
}

// Host writes the answer to Ansible's --host. A host that is nil has no variables.
func Host(w *bufio.Writer, h *inventory.Host) {
	var vars []ansible.Variable
	if h != nil {
		vars = h.VarsForAnsible()
	}
	_, _ = w.Write(append(appendVars(nil, vars), '\n'))
}

func appendVars(out []byte, vars []ansible.Variable) []byte {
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

// cannotHoldTemplate is the quick test that lets nearly every value through unchanged.
func cannotHoldTemplate(raw string) bool {
	// An escape may stand for any character.
	if !rawjson.IsPrintableASCII(raw) || strings.Contains(raw, `\`) {
		return false
	}
	if strings.Contains(raw, "#jinja2:") || strings.Contains(raw, "__ansible_") {
		return false
	}
	// With no escapes, a brace is inside a string if an odd number of quotes stands before it.
	for beforeBrace := range strings.SplitSeq(raw, "{") {
		if strings.Count(beforeBrace, `"`)%2 == 1 {
			return false
		}
	}
	return true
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
