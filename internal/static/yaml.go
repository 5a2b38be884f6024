package static

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/yamldoc"
)

func (inv *Inventory) readYAML(data []byte) error {
	root, err := yamldoc.Parse(data)
	if err != nil || root == nil {
		return err
	}
	return eachEntry(root, func(name, body *yaml.Node) error {
		if name.Value == "plugin" && body.Kind == yaml.ScalarNode {
			return fmt.Errorf("line %d: this is a plugin's config, not a static inventory\ncompare with what `ansible-inventory --list --yaml` prints for it", name.Line)
		}
		return inv.readGroup(name.Value, body)
	})
}

// eachEntry visits a map. As in Ansible, a lone name stands for a map with that key.
func eachEntry(node *yaml.Node, visit func(key, value *yaml.Node) error) error {
	switch {
	case yamldoc.IsNull(node):
	case node.Kind == yaml.ScalarNode:
		return visit(node, &yaml.Node{Kind: yaml.ScalarNode})
	case node.Kind != yaml.MappingNode:
		return fmt.Errorf("line %d: expected a map, with a colon after each name", node.Line)
	}
	for i := 0; i < len(node.Content); i += 2 {
		if key := node.Content[i]; key.Value == "" {
			return fmt.Errorf("line %d: expected a name", key.Line)
		} else if err := visit(key, node.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (inv *Inventory) readGroup(name string, body *yaml.Node) error {
	g := inv.group(name)
	return eachEntry(body, func(key, value *yaml.Node) error {
		switch key.Value {
		case "vars":
			g.address = addressIn(value)
			return nil
		case "hosts":
			return eachEntry(value, func(pattern, vars *yaml.Node) error {
				if err := inv.addHosts(pattern.Value, name, addressIn(vars)); err != nil {
					return fmt.Errorf("line %d: %w", pattern.Line, err)
				}
				return nil
			})
		case "children":
			return eachEntry(value, func(childName, childBody *yaml.Node) error {
				child := inv.group(childName.Value)
				child.parents = append(child.parents, name)
				return inv.readGroup(childName.Value, childBody)
			})
		}
		return fmt.Errorf("line %d: a group has only hosts, children and vars", key.Line)
	})
}

func addressIn(vars *yaml.Node) string {
	for i := 0; vars.Kind == yaml.MappingNode && i < len(vars.Content); i += 2 {
		if isAddressVar(vars.Content[i].Value) {
			return vars.Content[i+1].Value
		}
	}
	return ""
}
