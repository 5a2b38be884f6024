package lang

import "tf-inventory/internal/expr/py"

// arguments are those of a call as they are written.
type arguments struct {
	positional []node
	names      []string
	named      []node
	// spread and spreadNamed are *list and **map, or nil.
	spread, spreadNamed node
}

// push evaluates the arguments, leaving the positional ones on the stack.
func (a *arguments) push(e *env) (named *py.Collection) {
	for _, argument := range a.positional {
		v := argument.eval(e)
		e.stack = append(e.stack, v)
	}
	if a.spread != nil {
		items := a.spread.eval(e).Elements()
		e.stack = append(e.stack, items...)
	}
	if a.named == nil && a.spreadNamed == nil {
		return nil
	}
	named = &py.Collection{}
	for i, argument := range a.named {
		named.Set(py.Str(a.names[i]), argument.eval(e))
	}
	if a.spreadNamed != nil {
		named.Update(a.spreadNamed.eval(e).Entries())
	}
	return named
}

// functionCallNode is a filter, a test or a global function. The subject of a filter or test is its first argument.
type functionCallNode struct {
	function *Function
	arguments
	missing *py.Error
}

func (n *functionCallNode) eval(e *env) py.Value {
	base := len(e.stack)
	named := n.push(e)
	return e.invoke(n.function, base, named, n.missing)
}

type boundMethod struct {
	function *Function
	owner    py.Value
}

// methodCallNode is a call of a method.
type methodCallNode struct {
	callee node
	arguments
	missing *py.Error
}

func (n *methodCallNode) eval(e *env) py.Value {
	callee := n.callee.eval(e)
	if callee.Kind == py.KindUndefined {
		return callee
	}
	if callee.IsUnknown() {
		return py.Unknown
	}
	method, ok := callee.Ref.(*boundMethod)
	if !ok {
		return py.Undefined(&py.Error{Subject: n.missing.Subject, Message: "cannot call " + callee.Describe()})
	}
	base := len(e.stack)
	e.stack = append(e.stack, method.owner)
	named := n.push(e)
	return e.invoke(method.function, base, named, n.missing)
}
