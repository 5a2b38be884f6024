package connect

import (
	"cmp"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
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

	// Written is the value as it stands in its layer. Its name is "" unless it is a variable.
	Written ansible.Variable

	layer ansible.Layer
	// differsByHost is set for a template that read a variable which not every host shares.
	differsByHost bool
	// stronger are the layers that would outrank the value. Their unread files may do so.
	stronger ansible.Layers
	// isLeftover is set for ssh arguments whose route `bastion` replaces, and hasLostRoute once it is taken out.
	isLeftover, hasLostRoute bool
}

// IsSet reports whether the value is the user's, and not a default.
func (s Setting) IsSet() bool { return s.Written.JSON != "" }

// IsInFile reports whether the value comes from group_vars/ or host_vars/.
func (s Setting) IsInFile() bool { return s.layer.IsFile }

// isInHostVars reports whether the value comes from host_vars/, which outranks all that an inventory says.
func (s Setting) isInHostVars() bool { return s.IsInFile() && s.layer.Scope == ansible.OneHost }

// settings finds a host's settings in its layers.
type settings struct {
	files  *ansibleFiles
	host   *inventory.Host
	layers ansible.Layers
}

func (all *Connections) settingsOf(h *inventory.Host) settings {
	files := all.files()
	if files.neighbours != nil {
		return settings{files, h, files.neighbours.layers(all.inv, h, files.dirs)}
	}
	return settings{files, h, all.inv.Layers(h, files.dirs...)}
}

// get takes the first of a setting's variables that is set, then the environment and ansible.cfg, and last the default.
func (s settings) get(kind ansible.Setting) Setting {
	v, place := s.layers.Lookup(kind.Variables...)
	setting := Setting{Text: kind.Default, stronger: s.layers[place+1:]}
	if place >= 0 {
		setting.Written, setting.Origin, setting.layer = v, cmp.Or(v.Origin, v.Name), s.layers[place]
	} else if value := s.files.settings[kind.Name]; value.IsSet() {
		setting.Origin = value.Origin.String()
		// Ansible fills in a template in these too.
		setting.Written = ansible.Variable{JSON: rawjson.Quote(value.Text), Trusted: true, Origin: setting.Origin}
	}
	if setting.IsSet() {
		template := &template{settings: s}
		setting.Text = rawjson.Text(template.fill(setting.Written))
		setting.IsUnknown, setting.differsByHost = template.isUnknown, template.differsByHost
	}
	if setting.IsUnknown {
		flag := s.files.ownFlags[kind.Name]
		setting.Text, setting.IsUnknown = flag.Text, !flag.IsSet()
	}
	return setting
}
