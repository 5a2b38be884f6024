package static

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
)

var (
	headerLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$`)
	})
	childLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([^:\]\s]+)\s*(?:#.*)?$`)
	})

	errBadHeader = errors.New("expected a section such as [web], [web:children] or [web:vars]")
)

type iniReader struct {
	*builder
	line int
	// group and kind are those of the current section. The kind is "", "children" or "vars".
	group *Group
	kind  string
	// declared has the groups that have had a section of hosts or of children.
	declared map[string]bool
	// waiting has the parents of groups that are not declared yet. Such a group joins its parents only when it is
	// declared, which decides its position among their children.
	waiting map[string][]*Group
	// mentions are the lines that named a group before it was declared.
	mentions []mention
}

type mention struct {
	group string
	line  int
}

func (b *builder) readINI(data []byte) error {
	r := iniReader{
		builder:  b,
		group:    b.Group("ungrouped"),
		declared: map[string]bool{"all": true, "ungrouped": true},
		waiting:  map[string][]*Group{},
	}
	for _, group := range b.groups {
		r.declared[group.Name] = true // An earlier file has it.
	}
	for line := range strings.Lines(string(data)) {
		r.line++
		if err := r.readLine(strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	for _, m := range r.mentions {
		if !r.declared[m.group] {
			r.warn(m.line, "this group has no section of hosts or children, so Ansible refuses the file")
			r.declare(r.addGroup(m.group, m.line))
		}
	}
	return nil
}

func (r *iniReader) readLine(line string) error {
	if line == "" || line[0] == '#' || line[0] == ';' {
		return nil
	}
	// A host may start with a bracket too, as `[a:c].example.com` and `[2001:db8::1]:22` do.
	if line[0] == '[' {
		if header := headerLine().FindStringSubmatch(line); header != nil {
			return r.startSection(header[1], header[2])
		}
		bracketed, _, _ := strings.Cut(line, "]")
		if strings.HasSuffix(line, "]") || !strings.Contains(bracketed, ":") {
			return errBadHeader
		}
	}
	switch r.kind {
	case "children":
		return r.readChild(line)
	case "vars":
		return r.readGroupVariable(line)
	}
	return r.readHost(line)
}

func (r *iniReader) startSection(name, kind string) error {
	r.group = r.addGroup(name, r.line)
	r.kind = kind
	switch kind {
	case "", "hosts", "children":
		r.declare(r.group)
	case "vars":
		r.mentions = append(r.mentions, mention{name, r.line})
	default:
		return errBadHeader
	}
	return nil
}

func (r *iniReader) declare(group *Group) {
	r.declared[group.Name] = true
	for _, parent := range r.waiting[group.Name] {
		addChild(parent, group)
	}
	delete(r.waiting, group.Name)
}

func (r *iniReader) readChild(line string) error {
	match := childLine().FindStringSubmatch(line)
	if match == nil {
		return errors.New("expected one group's name in a :children section")
	}
	name := match[1]
	if r.HasGroup(name) {
		addChild(r.group, r.Group(name))
		return nil
	}
	r.waiting[name] = append(r.waiting[name], r.group)
	r.mentions = append(r.mentions, mention{name, r.line})
	return nil
}

// readGroupVariable takes the rest of the line as the value. Only Python's syntax can give it quotes or a comment.
func (r *iniReader) readGroupVariable(line string) error {
	name, value, ok := strings.Cut(line, "=")
	if !ok {
		return errors.New("expected NAME=VALUE in a :vars section")
	}
	variable := r.variable(strings.TrimSpace(name), valueJSON(strings.TrimSpace(value)), r.line)
	r.group.Vars = append(r.group.Vars, variable)
	return nil
}

// readHost splits the line as a shell does before it reads the values. So `port="22"` is a number here.
func (r *iniReader) readHost(line string) error {
	words, err := shellwords.Split(line, true)
	if err != nil || len(words) == 0 {
		return err
	}
	if strings.HasSuffix(words[0], ":") || words[0] == "---" {
		return errors.New("expected a host's name, but this looks like YAML")
	}
	var vars []ansible.Variable
	for _, word := range words[1:] {
		name, value, ok := strings.Cut(word, "=")
		if !ok {
			return errors.New("expected NAME=VALUE after the host's name")
		}
		vars = append(vars, r.variable(name, valueJSON(value), r.line))
	}
	return r.addHosts(r.group, words[0], r.line, vars)
}

// valueJSON gives a value the type that it has in Python. What is no Python literal is a string, such as `true`.
func valueJSON(text string) string {
	if literal, ok := literalJSON(text); ok {
		return literal
	}
	return rawjson.Quote(text)
}
