package connect

import (
	"os"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

// template fills in one value as Ansible would. It gives up on a name that it does not know, even under `default`,
// because a play or --extra-vars may define it.
type template struct {
	settings
	isUnknown, differsByHost bool
	// lookups ends a template that reads itself.
	lookups int
}

const maxLookups = 100

// fill returns a variable's JSON with its template filled in.
func (t *template) fill(v ansible.Variable) string {
	if text := rawjson.Get(v.JSON, "__ansible_unsafe"); v.Trusted && text != "" {
		return text
	}
	if text, fits := t.files.vault.Text(v); fits {
		return rawjson.Quote(text)
	}
	if !v.IsTemplate() {
		return v.JSON
	}
	text, err := expr.Fill(v.Text(), t, os.Getenv)
	t.isUnknown = t.isUnknown || err != nil || !rawjson.IsString(v.JSON)
	return rawjson.Quote(text)
}

// Lookup gives a template its variables.
func (t *template) Lookup(name string) (string, bool) {
	t.lookups++
	if v, found := ansible.Find(t.files.special, name); found {
		return v.JSON, true
	}
	short, _, _ := strings.Cut(t.host.Name, ".")
	own := map[string]string{"inventory_hostname": t.host.Name, "inventory_hostname_short": short}[name]
	v, place := t.layers.Strongest(name)
	switch {
	case own != "":
		t.differsByHost = true
		return rawjson.Quote(own), true
	case place >= 0 && t.lookups < maxLookups:
		t.differsByHost = t.differsByHost || t.layers[place].Scope != ansible.EveryHost
		return t.fill(v), true
	}
	// A function such as lookup is no variable, but is asked for as one first.
	t.isUnknown = t.isUnknown || !expr.IsFunction(name)
	return "", false
}
