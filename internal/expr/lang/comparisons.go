package lang

import "tf-inventory/internal/expr/py"

// Comparison is a place where the source compares a path with a fixed value, or asks whether the path is true.
type Comparison struct {
	Path Path
	// Constant is the JSON of the fixed value. It is "" for `not` and `and`.
	Constant string
}

// Comparisons returns those that the source spells out.
func (t Tree) Comparisons() []Comparison { return t.comparisons }

// noteEquality records `path == constant` or `path != constant`, whichever stands first.
func (p *parser) noteEquality(n *comparisonNode) {
	if operator := n.steps[0].operator; operator != "==" && operator != "!=" {
		return
	}
	for _, sides := range [][2]node{{n.first, n.steps[0].right}, {n.steps[0].right, n.first}} {
		if constant, isConstant := sides[1].(*constantNode); isConstant && isScalar(constant.value) {
			p.noteComparison(sides[0], py.CompactJSON(constant.value))
		}
	}
}

func isScalar(v py.Value) bool {
	return v.Kind == py.KindString || v.Kind == py.KindInt || v.Kind == py.KindBool
}

func (p *parser) noteComparison(operand node, constant string) {
	if path, isWhole := pathOf(operand); isWhole {
		p.compared = append(p.compared, Comparison{path, constant})
	}
}
