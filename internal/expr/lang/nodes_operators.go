package lang

import (
	"slices"

	"tf-inventory/internal/expr/py"
)

// binaryOperator returns the function of a binary operator.
func binaryOperator(operator string) func(a, b py.Value) py.Value {
	switch operator {
	case "+":
		return py.Add
	case "-":
		return py.Subtract
	case "*":
		return py.Multiply
	case "/":
		return py.Divide
	case "//":
		return py.FloorDivide
	case "%":
		return py.FormatOrModulo
	case "**":
		return py.Power
	}
	return py.Concatenate
}

type unaryNode struct {
	apply   func(py.Value) py.Value
	operand node
}

func (n *unaryNode) eval(e *env) py.Value {
	operand := n.operand.eval(e)
	if operand.IsUnknown() {
		return py.Unknown
	}
	return n.apply(operand)
}

func not(v py.Value) py.Value { return py.Bool(!v.IsTruthy()) }

type binaryNode struct {
	operator    string
	apply       func(a, b py.Value) py.Value
	left, right node
}

func (n *binaryNode) eval(e *env) py.Value {
	left, right := n.left.eval(e), n.right.eval(e)
	// Joining two lists looks at none of their items, so the known ones stay known.
	joinsLists := left.Kind == py.KindList && right.Kind == py.KindList && n.operator == "+"
	if !joinsLists && (left.HoldsUnknown() || right.HoldsUnknown()) {
		return unknownResult(left, right)
	}
	result := n.apply(left, right)
	e.Spend(result.Size())
	return result
}

// unknownResult is what an operator gives if an operand is unknown. An undefined operand fails whatever the other is.
func unknownResult(left, right py.Value) py.Value {
	left.RequireDefined()
	right.RequireDefined()
	return py.Unknown
}

// logicalNode is `and` or `or`.
type logicalNode struct {
	// stopAt is the truth of the left side that makes the right side needless: false for `and`, true for `or`.
	stopAt      bool
	left, right node
}

func (n *logicalNode) eval(e *env) py.Value {
	left := n.left.eval(e)
	switch {
	case left.IsUnknown():
		return n.evalAfterUnknown(e)
	case left.IsTruthy() == n.stopAt:
		return left
	}
	return n.right.eval(e)
}

// evalAfterUnknown lets the right side settle the answer, as it does in `unknown and false` and `unknown or true`.
// A failure of the right side is no answer, because the left side may turn out to guard against it.
func (n *logicalNode) evalAfterUnknown(e *env) (result py.Value) {
	base := len(e.stack)
	defer func() {
		problem := recover()
		if problem == nil {
			return
		}
		if failure, ok := problem.(*py.Error); !ok || failure.Class == py.ClassLimit {
			panic(problem)
		}
		e.stack = e.stack[:base]
		result = py.Unknown
	}()
	right := n.right.eval(e)
	if right.Kind == py.KindBool && right.IsTruthy() == n.stopAt {
		return right
	}
	return py.Unknown
}

// comparisonNode is one or more comparisons, as in a < b <= c.
type comparisonNode struct {
	first node
	steps []comparisonStep
}

type comparisonStep struct {
	operator string
	holds    func(a, b py.Value) bool
	right    node
}

// compareWithUnknown gives true, false or unknown for operands of which at least one holds an unknown value.
func (l *comparisonStep) compareWithUnknown(left, right py.Value) py.Value {
	isMembership := l.operator == "in" || l.operator == "not in"
	if isMembership && !left.HoldsUnknown() && !right.IsUnknown() {
		// The keys of a map are known, and an item that is found stays found whatever the unknown items become.
		isLeft := func(item py.Value) bool { return !item.HoldsUnknown() && py.Equal(item, left) }
		if right.Kind == py.KindMap {
			return py.Bool(l.holds(left, right))
		}
		if slices.ContainsFunc(right.Elements(), isLeft) {
			return py.Bool(l.operator == "in")
		}
	}
	return unknownResult(left, right)
}

func (n *comparisonNode) eval(e *env) py.Value {
	left := n.first.eval(e)
	for _, step := range n.steps {
		right := step.right.eval(e)
		e.Spend(right.Size())
		if left.HoldsUnknown() || right.HoldsUnknown() {
			answer := step.compareWithUnknown(left, right)
			if answer.IsUnknown() || !answer.IsTruthy() {
				return answer
			}
		} else if !step.holds(left, right) {
			return py.Bool(false)
		}
		left = right
	}
	return py.Bool(true)
}

type conditionalNode struct{ condition, then, otherwise node }

func (n *conditionalNode) eval(e *env) py.Value {
	condition := n.condition.eval(e)
	if condition.IsUnknown() {
		return py.Unknown
	}
	if condition.IsTruthy() {
		return n.then.eval(e)
	}
	return n.otherwise.eval(e)
}
