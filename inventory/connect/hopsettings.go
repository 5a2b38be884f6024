package connect

import (
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
)

// The hop is the ssh that logs in to the bastion, and forwards the connection to a host behind it.

// hopValue is a setting of the hop. text is its value as far as it is known here.
// Unless template is empty, Ansible gets that instead.
type hopValue struct {
	text, template string
	unknowns       finding.List
}

func (v hopValue) literal() string {
	if v.template != "" {
		return ""
	}
	return v.text
}

type hopSettings struct {
	settings
	// isHost is set if Ansible has the bastion in hostvars.
	isHost bool
}

// valueOf returns the value from the config's `bastion`, or else the bastion's own setting.
func (h hopSettings) valueOf(configured string, s Setting, kind ansible.Setting) hopValue {
	if configured != "" {
		return h.fromConfig(configured)
	}
	value := hopValue{text: s.Text}
	isTemplate := s.Written.IsTemplate() && rawjson.IsString(s.Written.JSON)
	// A template in the route is filled in with the variables of the host behind the bastion, and with those of the
	// play and the command line. That is right only where the bastion's would give the same.
	suitsEveryHost := isTemplate && !s.differsByHost && (!s.IsInFile() || s.IsUnknown && s.layer.Scope == ansible.EveryHost)
	switch {
	case suitsEveryHost:
		value.template = s.Written.Text()
	case h.isHost && (s.IsUnknown || s.mayBeHidden):
		value.template = fromHostvars(h.host.Name, kind.Variables, s.Text)
	case isTemplate && s.IsUnknown:
		value.template = s.Written.Text()
	}
	return value
}

func (h hopSettings) fromConfig(text string) hopValue {
	v := ansible.Variable{JSON: rawjson.Quote(text), Trusted: true}
	if !v.IsTemplate() {
		return hopValue{text: text}
	}
	template := &template{settings: h.settings}
	filled := rawjson.Text(template.fill(v))
	if template.isUnknown {
		unknown := onlyAnsibleKnows("only Ansible can fill in a template under `bastion`")
		return hopValue{template: text, unknowns: finding.List{unknown}}
	}
	return hopValue{text: filled, template: text}
}

// fromHostvars returns a template that has Ansible read a host's setting, wherever it is.
func fromHostvars(host string, variables []string, otherwise string) string {
	var choices []string
	for _, name := range variables {
		choices = append(choices, "hostvars['"+host+"']."+name+" | default('')")
	}
	if otherwise != "" && !strings.ContainsAny(otherwise, `'\{}`) {
		choices = append(choices, "'"+otherwise+"'")
	}
	return "{{ " + strings.Join(choices, " or ") + " }}"
}
