package output

import (
	"bufio"
	"fmt"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// writeINI writes a static inventory and returns the values that it had to leave out: INI cannot mark a string as text.
func writeINI(w *bufio.Writer, inv *inventory.Inventory, _ *connect.Connections) (leftOut []string) {
	fmt.Fprint(w, exportHeader, "\n[all]\n")
	for _, h := range inv.Hosts {
		line := h.Name
		for _, v := range h.VarsForAnsible() {
			if name, literal := iniVar(h.Name, v, &leftOut); literal != "" {
				line += " " + name + "=" + shellwords.Quote(literal)
			}
		}
		fmt.Fprintln(w, line)
	}
	writeVars := func(group string, vars []ansible.Variable) {
		if len(vars) > 0 {
			fmt.Fprintf(w, "\n[%s:vars]\n", group)
		}
		for _, v := range vars {
			if name, literal := iniVar(group, v, &leftOut); literal != "" {
				fmt.Fprintln(w, name+"="+literal)
			}
		}
	}
	writeVars("all", inv.Vars)
	for _, g := range inv.Groups {
		if len(g.Hosts) > 0 || len(g.Children) == 0 {
			fmt.Fprintf(w, "\n[%s]\n", g.Name)
		}
		for _, h := range g.Hosts {
			fmt.Fprintln(w, h.Name)
		}
		if len(g.Children) > 0 {
			fmt.Fprintf(w, "\n[%s:children]\n%s\n", g.Name, strings.Join(inventory.GroupNames(g.Children), "\n"))
		}
		writeVars(g.Name, g.Vars)
	}
	for _, what := range leftOut {
		fmt.Fprintln(w, "# Left out, because INI cannot hold it safely:", terminal.Safe(what))
	}
	return leftOut
}

// lostInINI returns the variables that INI must leave out, wholly or in part. It passes over tf and tf_outputs, which
// hold all that a state has, needed or not, and for which no weaker variable could stand in.
func lostInINI(inv *inventory.Inventory) (lost []string) {
	check := func(owner string, vars []ansible.Variable) {
		for _, v := range vars {
			if v.Name != inventory.FactsVar && v.Name != inventory.OutputsVar {
				iniVar(owner, v, &lost)
			}
		}
	}
	check("all", inv.Vars)
	for _, g := range inv.Groups {
		check(g.Name, g.Vars)
	}
	for _, h := range inv.Hosts {
		check(h.Name, h.VarsForAnsible())
	}
	return lost
}

// iniVar returns a variable as the Python literal that Ansible reads in an INI file, or "".
func iniVar(owner string, v ansible.Variable, leftOut *[]string) (name, literal string) {
	name = keyOf(v.Name, v.Trusted)
	p := pythonWriter{trusted: v.Trusted, leftOut: leftOut}
	path := owner + ": " + name
	if text := rawjson.Unquote(v.JSON); yamldoc.IsBareWord(name + "_") {
		if yamldoc.IsBareWord(text) {
			return name, text
		}
		if out, ok := p.append(nil, v.JSON, path); ok {
			return name, string(out)
		}
	}
	*leftOut = append(*leftOut, path)
	return name, ""
}

type pythonWriter struct {
	trusted bool
	leftOut *[]string
}

// append reports whether the value is safe. A map loses just its unsafe entries; a list is all or nothing,
// since its other elements would move.
func (p pythonWriter) append(out []byte, raw, path string) ([]byte, bool) {
	switch tag, text := ansibleTag(raw, p.trusted); {
	case tag == "!vault" || tag != "" && (ansible.IsTemplate(text) || strings.HasSuffix(text, "{")):
		return out, false
	case tag != "":
		return rawjson.AppendString(out, text), true
	case rawjson.IsObject(raw):
		out = append(out, '{')
		for key, member := range rawjson.Members(raw) {
			key = keyOf(key, p.trusted)
			if longer, ok := p.append(rawjson.AppendKey(out, key), member, path+"."+key); ok {
				out = longer
			} else {
				*p.leftOut = append(*p.leftOut, path+"."+key)
			}
		}
		return append(out, '}'), true
	case rawjson.IsArray(raw):
		out = append(out, '[')
		for element := range rawjson.Elements(raw) {
			var ok bool
			if out, ok = p.append(rawjson.AppendComma(out), element, path+"[]"); !ok {
				return out, false
			}
		}
		return append(out, ']'), true
	case raw == "true":
		return append(out, "True"...), true
	case raw == "false":
		return append(out, "False"...), true
	case raw == "null":
		return append(out, "None"...), true
	}
	return rawjson.AppendCompact(out, raw), true
}
