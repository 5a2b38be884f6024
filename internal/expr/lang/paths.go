package lang

import (
	"slices"

	"tf-inventory/internal/expr/py"
)

// Path is a variable and the fixed look-ups that follow it, such as network_interface.0.ip_address.
// It ends before the call of a method, a slice or a computed key.
type Path []Step

// Step is the variable of a path, or one look-up in it.
type Step struct {
	// Name is the variable or the key. It is "" for a position in a list.
	Name     string
	Position int
	// Missing is the very error that an evaluation returns if it fails because this step finds nothing.
	Missing *py.Error
}

// Paths returns every path that the source spells out, whether or not an evaluation comes to it.
func (t Tree) Paths() []Path { return t.paths }

// notePath records the path that an operand starts with, if it starts with a variable.
func (p *parser) notePath(operand node) {
	if path, _ := pathOf(operand); len(path) > 0 {
		p.paths = append(p.paths, path)
	}
}

// pathOf also reports whether the path is the whole of the node, so that a further look-up would extend it.
func pathOf(n node) (path Path, isWhole bool) {
	extend := func(owner node, step Step, isFixed bool) (Path, bool) {
		path, isWhole := pathOf(owner)
		if !isWhole || !isFixed {
			return path, false
		}
		return append(slices.Clip(path), step), true
	}
	switch n := n.(type) {
	case *variableNode:
		if n.fallback.Kind == py.KindUndefined {
			return Path{{Name: n.name, Missing: n.fallback.Reason()}}, true
		}
	case *attributeNode:
		return extend(n.owner, Step{Name: n.name, Missing: n.missing}, true)
	case *indexNode:
		step, isFixed := fixedStep(n)
		return extend(n.owner, step, isFixed)
	case *sliceNode:
		return extend(n.owner, Step{}, false)
	case *methodCallNode:
		if method, ok := n.callee.(*attributeNode); ok && method.isAttribute {
			return extend(method.owner, Step{}, false)
		}
		return extend(n.callee, Step{}, false)
	}
	return nil, false
}

func fixedStep(n *indexNode) (step Step, isFixed bool) {
	switch key, isConstant := n.key.(*constantNode); {
	case isConstant && key.value.Kind == py.KindString && key.value.Str != "":
		return Step{Name: key.value.Str, Missing: n.missing}, true
	case isConstant && key.value.Kind == py.KindInt:
		return Step{Position: key.value.AsInt(), Missing: n.missing}, true
	}
	return Step{}, false
}
