package inventory

import (
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

// Setting is one of the values with which Ansible connects to a host.
type Setting struct {
	// Text is the value, with its templates filled in. It is "" if nothing sets it, or if IsUnknown is set.
	Text string
	// Origin says what sets it, such as "group_vars/all.yml:3". It is "" for Ansible's default.
	Origin string
	// IsUnknown is set if only Ansible can tell the value: it is encrypted, or a template that needs more than
	// plain variables.
	IsUnknown bool

	// written is the value as it stands in its layer. Its name is "" unless it is a variable.
	written Var
	from    layer
	// differsByHost is set for a template that read a variable which not every host shares.
	differsByHost bool
	// mayBeHidden is set if a file that cannot be read here may outrank the value.
	mayBeHidden bool
}

// isSet reports whether the value is the user's, and not a default.
func (s Setting) isSet() bool { return s.written.JSON != "" }

// isInHostVars reports whether the value comes from host_vars/, which outranks all that an inventory says.
func (s Setting) isInHostVars() bool { return s.from.isFile && s.from.reach == oneHost }

// settings finds a host's settings in its layers.
type settings struct {
	inv    *Inventory
	host   *Host
	layers []layer
}

func (inv *Inventory) settingsOf(h *Host) settings { return settings{inv, h, inv.allLayersOf(h)} }

// strongest returns the value of a variable and the place of its layer, or -1.
func (s settings) strongest(name string) (Var, int) {
	for place, layer := range slices.Backward(s.layers) {
		if v, found := findVar(layer.Vars, name); found {
			return v, place
		}
	}
	return Var{}, -1
}

// get takes the first of a setting's variables that is set, then the environment and ansible.cfg, and last the default.
func (s settings) get(kind ansible.Setting) Setting {
	hasUnread := func(l layer) bool { return len(l.Unread) > 0 }
	for _, name := range kind.Variables {
		v, place := s.strongest(name)
		if place < 0 || v.JSON == "null" {
			continue
		}
		setting := Setting{Origin: v.Origin, written: v, from: s.layers[place]}
		setting.mayBeHidden = slices.ContainsFunc(s.layers[place+1:], hasUnread)
		if setting.Origin == "" {
			setting.Origin = name
		}
		filler := &filler{settings: s}
		setting.Text = rawjson.Text(filler.fill(v))
		setting.IsUnknown, setting.differsByHost = filler.isUnknown, filler.differsByHost
		if setting.IsUnknown {
			setting.Text = ""
		}
		return setting
	}
	setting := Setting{Text: kind.Default, mayBeHidden: slices.ContainsFunc(s.layers, hasUnread)}
	if v, found := findVar(s.inv.files.Settings, kind.Name); found {
		setting.Text, setting.Origin = v.Text(), v.Origin
		setting.written = Var{JSON: v.JSON, Trusted: v.Trusted, Origin: v.Origin}
	}
	return setting
}

// filler fills in one template. It gives up on a name that it does not know, even under `default`, because a play or
// --extra-vars may define it.
type filler struct {
	settings
	isUnknown, differsByHost bool
	// lookups ends a template that reads itself.
	lookups int
}

const maxLookups = 100

// fill returns a variable's JSON with its template filled in.
func (f *filler) fill(v Var) string {
	if text := rawjson.Get(v.JSON, "__ansible_unsafe"); v.Trusted && text != "" {
		return text
	}
	if !v.isTemplate() {
		return v.JSON
	}
	getenv := f.inv.files.Getenv
	text, err := expr.Fill(v.Text(), f, func(name string) string {
		f.isUnknown = f.isUnknown || getenv == nil
		if getenv == nil {
			return ""
		}
		return getenv(name)
	})
	f.isUnknown = f.isUnknown || err != nil || !rawjson.IsString(v.JSON)
	return rawjson.Quote(text)
}

// Lookup gives a template its variables.
func (f *filler) Lookup(name string) (string, bool) {
	f.lookups++
	if v, found := findVar(f.inv.files.Special, name); found {
		return v.JSON, true
	}
	short, _, _ := strings.Cut(f.host.Name, ".")
	own := map[string]string{"inventory_hostname": f.host.Name, "inventory_hostname_short": short}[name]
	v, place := f.strongest(name)
	switch {
	case own != "":
		f.differsByHost = true
		return rawjson.Quote(own), true
	case place >= 0 && f.lookups < maxLookups:
		f.differsByHost = f.differsByHost || f.layers[place].reach != everyHost
		return f.fill(v), true
	}
	// A function such as lookup is no variable, but is asked for as one first.
	f.isUnknown = f.isUnknown || !expr.IsFunction(name)
	return "", false
}
