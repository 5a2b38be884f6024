package lang

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/py"
)

// parser reads Jinja's grammar by recursive descent. This file has the operators, loosest first.
type parser struct {
	lexer
	library *Library
	token   token
	// previousEnd is where the token before this one ended.
	previousEnd        int
	depth              int
	templatesInStrings bool
	paths              []Path
	compared           []Comparison
}

func (p *parser) advance() token {
	current := p.token
	p.previousEnd = p.offset
	p.token = p.scan()
	return current
}

// at reports whether the next token is one of the given operators or words.
func (p *parser) at(texts ...string) bool { return slices.Contains(texts, p.token.text) }

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		panic(p.unexpected(`"` + text + `"`))
	}
}

// peek returns the text of the token after the next.
func (p *parser) peek() string {
	ahead := p.lexer
	return ahead.scan().text
}

func (p *parser) unexpected(wanted string) *SyntaxError {
	problem := SyntaxErrorf(p.token.start, "expected %s, found %s", wanted, p.token.describe())
	switch {
	case p.closer == "" && strings.Contains(p.source, "{{"):
		return problem.withHint(bracesHint)
	case p.at("="):
		return problem.withHint("write == to compare")
	case p.at(".", "[") && strings.Contains(p.source[:p.token.start], "|"):
		return problem.withHint(parenthesesHint)
	case p.token.kind != tokenEnd && !strings.ContainsAny(p.source, `'"([|`):
		return problem.withHint(quotesHint)
	}
	return problem
}

const (
	bracesHint      = "a rule is already an expression: leave out the {{ }}, and join pieces with ~"
	quotesHint      = `fixed text needs quotes of its own inside the YAML string, as in "'text'"`
	parenthesesHint = "to look into the result of a filter, put it in parentheses: (items | first).name"
)

// missingSince returns the error for the source from start up to here being undefined.
func (p *parser) missingSince(start int) *py.Error {
	return py.NewUndefinedError(p.source[start:p.previousEnd])
}

// descend counts a level of nesting; its result undoes that.
func (p *parser) descend() func() {
	p.depth++
	if p.depth > py.MaxNesting {
		panic(SyntaxErrorf(p.token.start, "the expression is nested deeper than the limit of %d levels", py.MaxNesting))
	}
	return func() { p.depth-- }
}

func (p *parser) wholeExpression() node {
	p.advance()
	if strings.HasPrefix(p.source[p.token.start:], "{{") {
		panic(SyntaxErrorf(p.token.start, "unexpected {{").withHint(bracesHint))
	}
	root := p.expression()
	p.expectEnd()
	return root
}

func (p *parser) expectEnd() {
	if p.token.kind != tokenEnd {
		panic(p.unexpected("an operator or the end of the expression"))
	}
}

func (p *parser) expression() node {
	defer p.descend()()
	start := p.token.start
	result := p.or()
	for p.accept("if") {
		choice := &conditionalNode{condition: p.or(), then: result}
		if p.accept("else") {
			choice.otherwise = p.expression()
		} else {
			reason := &py.Error{
				Class:   py.ClassBlank,
				Subject: p.source[start:p.previousEnd],
				Message: "is undefined: the condition is false and there is no else",
			}
			choice.otherwise = &constantNode{py.Value{Kind: py.KindBlank, Ref: reason}}
		}
		result = choice
	}
	return result
}

func (p *parser) or() node {
	left := p.and()
	for p.accept("or") {
		left = &logicalNode{stopAt: true, left: left, right: p.and()}
	}
	return left
}

func (p *parser) and() node {
	left := p.not()
	for p.accept("and") {
		p.noteComparison(left, "")
		left = &logicalNode{stopAt: false, left: left, right: p.not()}
	}
	return left
}

func (p *parser) not() node {
	if p.accept("not") {
		defer p.descend()()
		operand := p.not()
		p.noteComparison(operand, "")
		return &unaryNode{not, operand}
	}
	return p.comparisons()
}

func (p *parser) comparisons() node {
	result := &comparisonNode{first: p.binary(0)}
	for {
		operator := p.token.text
		if operator == "not" && p.peek() == "in" {
			p.advance()
			operator = "not in"
		}
		holds := py.ComparisonOperator(operator)
		if holds == nil {
			break
		}
		p.advance()
		result.steps = append(result.steps, comparisonStep{operator, holds, p.binary(0)})
	}
	if result.steps == nil {
		return result.first
	}
	p.noteEquality(result)
	return result
}

// binaryLevels is Jinja's precedence, loosest first.
// Unlike Python's, its ** groups to the left and is looser than a sign.
var binaryLevels = [][]string{{"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}

func (p *parser) binary(level int) node {
	if level == len(binaryLevels) {
		start := p.token.start
		return p.filters(p.signed(), start)
	}
	left := p.binary(level + 1)
	for p.at(binaryLevels[level]...) {
		operator := p.advance().text
		left = &binaryNode{operator, binaryOperator(operator), left, p.binary(level + 1)}
	}
	return left
}

func (p *parser) signed() node {
	if !p.at("-", "+") {
		return p.operand()
	}
	defer p.descend()()
	sign := p.advance().text
	if sign == "-" {
		return &unaryNode{py.Negate, p.signed()}
	}
	return &unaryNode{py.Positive, p.signed()}
}
