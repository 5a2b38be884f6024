package lang

import "tf-inventory/internal/expr/py"

// node is a compiled piece of an expression.
type node interface {
	eval(e *env) py.Value
}

type constantNode struct{ value py.Value }

func (n *constantNode) eval(*env) py.Value { return n.value }

type variableNode struct {
	name     string
	fallback py.Value // when there is no such variable
}

func (n *variableNode) eval(e *env) py.Value {
	if raw, ok := e.vars.Lookup(n.name); ok {
		return py.FromJSON(raw)
	}
	if vars, ok := e.vars.(DocumentVariables); ok {
		if document := vars.LookupDocument(n.name); document != nil {
			return document.value
		}
	}
	return n.fallback
}

// attributeNode is owner.name: an attribute, or else an item.
type attributeNode struct {
	owner       node
	name        string
	isAttribute bool // whether any kind of value has a method of this name
	missing     *py.Error
}

func (n *attributeNode) eval(e *env) py.Value {
	owner := n.owner.eval(e)
	if n.isAttribute {
		if found, ok := e.Attribute(owner, n.name); ok {
			return found
		}
	}
	return e.Subscript(owner, py.Str(n.name), n.missing)
}

type indexNode struct {
	owner, key node
	missing    *py.Error
}

func (n *indexNode) eval(e *env) py.Value {
	return e.Subscript(n.owner.eval(e), n.key.eval(e), n.missing)
}

type sliceNode struct{ owner, start, stop, step node }

func (n *sliceNode) eval(e *env) py.Value {
	owner := n.owner.eval(e)
	e.Spend(owner.Size())
	return py.Slice(owner, n.start.eval(e), n.stop.eval(e), n.step.eval(e))
}

// collectionNode is a list, tuple or map that is written out.
type collectionNode struct {
	kind        py.Kind
	keys, items []node
}

func (n *collectionNode) eval(e *env) py.Value {
	built := &py.Collection{Items: make([]py.Value, 0, len(n.items))}
	for i, item := range n.items {
		if n.kind != py.KindMap {
			built.Items = append(built.Items, item.eval(e))
			continue
		}
		key := n.keys[i].eval(e)
		if key.HoldsUnknown() {
			return py.Unknown
		}
		built.Set(key, item.eval(e))
	}
	return built.ToValue(n.kind)
}
