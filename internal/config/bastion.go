package config

import (
	"math"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory/connect"
)

func (r *reader) bastion(v value) {
	if kind, text := yamldoc.Scalar(v.Node); kind == yamldoc.Bool && text == "false" {
		return
	}
	b := &connect.Bastion{Origin: r.origin(v)}
	r.config.Connection.Bastion = b
	if v.Kind != yaml.MappingNode {
		b.Host = r.name(v)
		return
	}
	r.fields(v, r.bastionFields(b))
	r.require(v, b.Host, "host")
}

func (r *reader) bastionFields(b *connect.Bastion) []field {
	return []field{
		{"host", r.setName(&b.Host)},
		{"user", r.setName(&b.User)},
		{"port", func(v value) { b.Port = r.number(v, 1, math.MaxUint16) }},
		{"key_file", func(v value) { b.KeyFile = r.absolutePath(r.name(v)) }},
		{"ssh_args", r.setName(&b.SSHArgs)},
		{"for", func(v value) { b.For = r.pattern(v) }},
	}
}

// pattern reads one host pattern or a list of them. It returns nil for an empty list.
func (r *reader) pattern(v value) *pattern.Pattern {
	text := strings.Join(r.names(v), ",")
	if text == "" {
		return nil
	}
	parsed, err := pattern.Parse(text)
	if err != nil {
		r.fail(v, err.Error())
	}
	return parsed
}

func (r *reader) playbookDir(v value) string {
	dir := r.name(v)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.config.Source.Dir, dir)
	}
	return dir
}

// absolutePath is for a path that a program uses from another directory, as ssh does under Ansible.
func (r *reader) absolutePath(path string) string {
	startsWithTemplate := ansible.IsTemplate(path[:min(len(path), len("{{"))])
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") || startsWithTemplate {
		return path
	}
	absolute, _ := filepath.Abs(filepath.Join(r.config.Source.Dir, path))
	return absolute
}
