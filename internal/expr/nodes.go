package expr

import "slices"

// node is a compiled piece of an expression.
type node interface {
	eval(e *env) value
}

type constant struct{ value value }

func (n *constant) eval(*env) value { return n.value }

type variable struct {
	name     string
	fallback value // when there is no such variable
}

func (n *variable) eval(e *env) value {
	if raw, ok := e.vars.Lookup(n.name); ok {
		return fromJSON(raw)
	}
	return n.fallback
}

// dotted is owner.name: an attribute, or else an item.
type dotted struct {
	owner       node
	name        string
	isAttribute bool // whether any kind of value has a method of this name
	missing     *evalError
}

func (n *dotted) eval(e *env) value {
	owner := n.owner.eval(e)
	if n.isAttribute {
		if found, ok := e.attribute(owner, n.name); ok {
			return found
		}
	}
	return e.subscript(owner, str(n.name), n.missing)
}

type indexed struct {
	owner, key node
	missing    *evalError
}

func (n *indexed) eval(e *env) value { return e.subscript(n.owner.eval(e), n.key.eval(e), n.missing) }

type sliced struct{ owner, start, stop, step node }

func (n *sliced) eval(e *env) value {
	owner := n.owner.eval(e)
	e.spend(owner.size())
	return slice(owner, n.start.eval(e), n.stop.eval(e), n.step.eval(e))
}

// literal is a list, tuple or map that is written out.
type literal struct {
	kind        kind
	keys, items []node
}

func (n *literal) eval(e *env) value {
	built := &collection{items: make([]value, 0, len(n.items))}
	for i, item := range n.items {
		if n.kind != kindMap {
			built.items = append(built.items, item.eval(e))
			continue
		}
		key := n.keys[i].eval(e)
		if key.holdsUnknown() {
			return unknown
		}
		built.set(key, item.eval(e))
	}
	return built.seal(n.kind)
}

type unary struct {
	apply   func(value) value
	operand node
}

func (n *unary) eval(e *env) value {
	operand := n.operand.eval(e)
	if operand.isUnknown() {
		return unknown
	}
	return n.apply(operand)
}

func not(v value) value { return boolean(!v.truth()) }

type binary struct {
	operator    string
	apply       func(a, b value) value
	left, right node
}

func (n *binary) eval(e *env) value {
	left, right := n.left.eval(e), n.right.eval(e)
	// Joining two lists looks at none of their items, so the known ones stay known.
	joinsLists := left.kind == kindList && right.kind == kindList && n.operator == "+"
	if !joinsLists && (left.holdsUnknown() || right.holdsUnknown()) {
		return unknownResult(left, right)
	}
	result := n.apply(left, right)
	e.spend(result.size())
	return result
}

// unknownResult is what an operator gives if an operand is unknown. An undefined operand fails whatever the other is.
func unknownResult(left, right value) value {
	left.defined()
	right.defined()
	return unknown
}

// logical is `and` or `or`.
type logical struct {
	// stopAt is the truth of the left side that makes the right side needless: false for `and`, true for `or`.
	stopAt      bool
	left, right node
}

func (n *logical) eval(e *env) value {
	left := n.left.eval(e)
	switch {
	case left.isUnknown():
		return n.evalAfterUnknown(e)
	case left.truth() == n.stopAt:
		return left
	}
	return n.right.eval(e)
}

// evalAfterUnknown lets the right side settle the answer, as it does in `unknown and false` and `unknown or true`.
// A failure of the right side is no answer, because the left side may turn out to guard against it.
func (n *logical) evalAfterUnknown(e *env) (result value) {
	base := len(e.stack)
	defer func() {
		problem := recover()
		if problem == nil {
			return
		}
		if failure, ok := problem.(*evalError); !ok || failure.class == classLimit {
			panic(problem)
		}
		e.stack = e.stack[:base]
		result = unknown
	}()
	right := n.right.eval(e)
	if right.kind == kindBool && right.truth() == n.stopAt {
		return right
	}
	return unknown
}

// chain is one or more comparisons, as in a < b <= c.
type chain struct {
	first node
	links []link
}

type link struct {
	operator string
	holds    func(a, b value) bool
	right    node
}

// compare gives true, false or unknown.
func (l *link) compare(left, right value) value {
	if !left.holdsUnknown() && !right.holdsUnknown() {
		return boolean(l.holds(left, right))
	}
	isMembership := l.operator == "in" || l.operator == "not in"
	if isMembership && !left.holdsUnknown() && !right.isUnknown() {
		// The keys of a map are known, and an item that is found stays found whatever the unknown items become.
		isLeft := func(item value) bool { return !item.holdsUnknown() && equal(item, left) }
		if right.kind == kindMap {
			return boolean(l.holds(left, right))
		}
		if slices.ContainsFunc(right.elements(), isLeft) {
			return boolean(l.operator == "in")
		}
	}
	return unknownResult(left, right)
}

func (n *chain) eval(e *env) value {
	left := n.first.eval(e)
	for _, link := range n.links {
		right := link.right.eval(e)
		e.spend(right.size())
		if answer := link.compare(left, right); answer.isUnknown() || !answer.truth() {
			return answer
		}
		left = right
	}
	return boolean(true)
}

type conditional struct{ condition, then, otherwise node }

func (n *conditional) eval(e *env) value {
	condition := n.condition.eval(e)
	if condition.isUnknown() {
		return unknown
	}
	if condition.truth() {
		return n.then.eval(e)
	}
	return n.otherwise.eval(e)
}

// arguments are those of a call as they are written.
type arguments struct {
	positional []node
	names      []string
	named      []node
	// spread and spreadNamed are *list and **map, or nil.
	spread, spreadNamed node
}

// push evaluates the arguments, leaving the positional ones on the stack.
func (a *arguments) push(e *env) (named *collection) {
	for _, argument := range a.positional {
		v := argument.eval(e)
		e.stack = append(e.stack, v)
	}
	if a.spread != nil {
		items := a.spread.eval(e).elements()
		e.stack = append(e.stack, items...)
	}
	if a.named == nil && a.spreadNamed == nil {
		return nil
	}
	named = &collection{}
	for i, argument := range a.named {
		named.set(str(a.names[i]), argument.eval(e))
	}
	if a.spreadNamed != nil {
		named.update(a.spreadNamed.eval(e).entries())
	}
	return named
}

// applied is a filter, a test or a global function. The subject of a filter or test is its first argument.
type applied struct {
	function *function
	arguments
	missing *evalError
}

func (n *applied) eval(e *env) value {
	base := len(e.stack)
	named := n.push(e)
	return e.invoke(n.function, base, named, n.missing)
}

type boundMethod struct {
	function *function
	owner    value
}

// called is a call of a method.
type called struct {
	callee node
	arguments
	missing *evalError
}

func (n *called) eval(e *env) value {
	callee := n.callee.eval(e)
	if callee.kind == kindUndefined {
		return callee
	}
	if callee.isUnknown() {
		return unknown
	}
	method, ok := callee.ref.(*boundMethod)
	if !ok {
		return undefined(&evalError{subject: n.missing.subject, message: "cannot call " + callee.describe()})
	}
	base := len(e.stack)
	e.stack = append(e.stack, method.owner)
	named := n.push(e)
	return e.invoke(method.function, base, named, n.missing)
}
