package output

import (
	"bufio"
	"fmt"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// writeYAML writes a static inventory that holds everything.
func writeYAML(w *bufio.Writer, inv *inventory.Inventory, _ *connect.Connections) (leftOut []string) {
	y := yamlWriter{w, map[*inventory.Group]bool{}}
	fmt.Fprint(w, exportHeader, "all:\n")
	y.vars("  ", "vars", inv.Vars)
	if len(inv.Hosts) > 0 {
		fmt.Fprintln(w, "  hosts:")
	}
	for _, h := range inv.Hosts {
		y.vars("    ", h.Name, h.VarsForAnsible())
	}
	y.children("  ", topGroups(inv))
	return nil
}

type yamlWriter struct {
	*bufio.Writer
	written map[*inventory.Group]bool
}

// children describes each group once, where it first appears.
func (y yamlWriter) children(indent string, groups []*inventory.Group) {
	if len(groups) > 0 {
		fmt.Fprintln(y, indent+"children:")
	}
	inner := indent + "    "
	for _, g := range groups {
		fmt.Fprintln(y, yamlKey(indent+"  ", g.Name))
		if y.written[g] {
			continue
		}
		y.written[g] = true
		y.vars(inner, "vars", g.Vars)
		if len(g.Hosts) > 0 {
			fmt.Fprintln(y, inner+"hosts:")
		}
		for _, h := range g.Hosts {
			fmt.Fprintln(y, yamlKey(inner+"  ", h.Name))
		}
		y.children(inner, g.Children)
	}
}

func (y yamlWriter) vars(indent, key string, vars []ansible.Variable) {
	if len(vars) > 0 {
		fmt.Fprintln(y, yamlKey(indent, key))
	}
	for _, v := range vars {
		y.value(yamlKey(indent+"  ", keyOf(v.Name, v.Trusted)), indent+"    ", v.JSON, v.Trusted)
	}
}

// value writes a value after lead, which is a key or a dash. Its members go on further lines, at indent.
func (y yamlWriter) value(lead, indent, raw string, trusted bool) {
	switch tag, text := ansibleTag(raw, trusted); {
	case tag != "":
		fmt.Fprintln(y, lead, tag, rawjson.Quote(text))
	case rawjson.IsString(raw):
		fmt.Fprintln(y, lead, yamldoc.WriteString(rawjson.Unquote(raw)))
	case rawjson.IsEmpty(raw) || !rawjson.IsObject(raw) && !rawjson.IsArray(raw):
		fmt.Fprintln(y, lead, yamldoc.WriteNumber(raw))
	default:
		fmt.Fprintln(y, lead)
		for key, member := range rawjson.Members(raw) {
			y.value(yamlKey(indent, keyOf(key, trusted)), indent+"  ", member, trusted)
		}
		for element := range rawjson.Elements(raw) {
			y.value(indent+"-", indent+"  ", element, trusted)
		}
	}
}

// ansibleTag returns the YAML tag and the text of a string that needs one.
func ansibleTag(raw string, trusted bool) (tag, text string) {
	if text = rawjson.Unquote(raw); !trusted && mayBeTemplate(text) {
		return "!unsafe", text
	}
	for _, name := range []string{"unsafe", "vault"} {
		if marked := rawjson.Get(raw, "__ansible_"+name); trusted && marked != "" {
			return "!" + name, rawjson.Unquote(marked)
		}
	}
	return "", ""
}

func yamlKey(indent, key string) string {
	text := yamldoc.WriteString(key)
	if len(text) > 1000 { // YAML allows no longer key without the question mark
		return indent + "? " + text + "\n" + indent + ":"
	}
	return indent + text + ":"
}
