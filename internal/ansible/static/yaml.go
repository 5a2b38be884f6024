package static

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/yamldoc"
)

func (b *builder) readYAML(data []byte) error {
	root, err := yamldoc.ParseJSONOrYAML(data)
	if err != nil || root == nil {
		return err
	}
	entries, err := namedEntries(root)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch {
		case entry.Value.Kind == yaml.MappingNode || yamldoc.IsNull(entry.Value):
			if err := b.readGroup(entry); err != nil {
				return err
			}
		case entry.Key.Value == "plugin":
			return fmt.Errorf("line %d: this is a plugin's config, not a static inventory\n"+
				"compare with what `ansible-inventory --list --yaml` prints for it", entry.Key.Line)
		default:
			b.warn(entry.Key.Line, "expected a group, which is a map of hosts, children and vars")
		}
	}
	return nil
}

// namedEntries returns the entries of a map. A null node has none.
func namedEntries(node *yaml.Node) ([]yamldoc.Entry, error) {
	if yamldoc.IsNull(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected a map, with a colon after each name", node.Line)
	}
	entries, err := yamldoc.Entries(node)
	for _, entry := range entries {
		if entry.Key.Value == "" {
			return nil, fmt.Errorf("line %d: expected a name", entry.Key.Line)
		}
	}
	return entries, err
}

func (b *builder) readGroup(definition yamldoc.Entry) error {
	group := b.addGroup(definition.Key.Value, definition.Key.Line)
	sections, err := namedEntries(definition.Value)
	if err != nil {
		return err
	}
	for _, section := range sections {
		content := loneNameAsMap(section.Value)
		switch section.Key.Value {
		case "hosts":
			err = b.readHosts(group, content)
		case "children":
			err = b.readChildren(group, content)
		case "vars":
			err = b.readGroupVariables(group, content)
		default:
			b.warn(section.Key.Line, "a group has only hosts, children and vars")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loneNameAsMap reads `hosts: web` as `hosts: {web: null}`, as Ansible does.
func loneNameAsMap(node *yaml.Node) *yaml.Node {
	if node.Kind != yaml.ScalarNode || yamldoc.IsNull(node) {
		return node
	}
	null := &yaml.Node{Kind: yaml.ScalarNode}
	return &yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: []*yaml.Node{node, null}}
}

func (b *builder) readHosts(group *Group, node *yaml.Node) error {
	hosts, err := namedEntries(node)
	if err != nil {
		return err
	}
	for _, host := range hosts {
		vars, err := b.variablesIn(host.Value)
		if err != nil {
			return err
		}
		if err := b.addHosts(group, host.Key.Value, host.Key.Line, vars); err != nil {
			return fmt.Errorf("line %d: %w", host.Key.Line, err)
		}
	}
	return nil
}

func (b *builder) readChildren(group *Group, node *yaml.Node) error {
	children, err := namedEntries(node)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := b.readGroup(child); err != nil {
			return err
		}
		addChild(group, b.Group(child.Key.Value))
	}
	return nil
}

func (b *builder) readGroupVariables(group *Group, node *yaml.Node) error {
	vars, err := b.variablesIn(node)
	group.Vars = append(group.Vars, vars...)
	return err
}

func (b *builder) variablesIn(node *yaml.Node) ([]ansible.Variable, error) {
	vars, err := ansible.VariablesIn(b.file.Name, node)
	for i, v := range vars {
		vars[i] = b.changed(v)
	}
	return vars, err
}
