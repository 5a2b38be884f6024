// Package lang parses and evaluates Jinja. It knows no filter, test or method: those come in a [Library].
//
// Begin with [ParseExpression] and [Tree.Run] in tree.go. The lexer cuts the source into tokens, the parser builds
// nodes from them, and each node evaluates itself. Every call goes through invoke in call.go, which binds the
// arguments and deals with undefined and unknown ones, so that a [Function] need not.
package lang

import (
	"strings"
	"sync"
	"time"

	"tf-inventory/internal/expr/py"
)

// Variables gives an expression its variables, each as valid JSON text.
type Variables interface {
	Lookup(name string) (json string, ok bool)
}

// Tree is a parsed expression or template. It is safe for concurrent use.
type Tree struct {
	root        node
	library     *Library
	paths       []Path
	comparisons []Comparison
}

// ParseExpression parses an expression without {{ }}.
func ParseExpression(source string, library *Library) (Tree, error) {
	return parse(source, library, (*parser).wholeExpression)
}

// ParseCondition parses an expression that may be wrapped in {{ }}, and whose string literals may hold {{ }}.
func ParseCondition(source string, library *Library) (Tree, error) {
	text := strings.TrimSpace(source)
	if strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}") {
		return parse(text, library, (*parser).wrappedCondition)
	}
	return parse(source, library, func(p *parser) node {
		p.templatesInStrings = true
		return p.wholeExpression()
	})
}

// ParseTemplate parses text with {{ }} expressions, {% if %} blocks and {# #} comments.
func ParseTemplate(source string, library *Library) (Tree, error) {
	return parse(source, library, (*parser).wholeTemplate)
}

// parse reads the source by one rule of the grammar, and turns the parser's panic into an error.
func parse(source string, library *Library, rule func(*parser) node) (tree Tree, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *SyntaxError:
			problem.source = source
			err = problem
		default:
			panic(problem)
		}
	}()
	if len(source) > py.MaxSourceBytes {
		panic(SyntaxErrorf(py.MaxSourceBytes,
			"the expression is longer than the limit of %d KiB", py.MaxSourceBytes>>10))
	}
	p := &parser{lexer: lexer{source: source}, library: library}
	root := rule(p)
	return Tree{root: root, library: library, paths: p.paths, comparisons: p.compared}, nil
}

// env is the state of one evaluation.
type env struct {
	py.WorkBudget
	Library *Library
	// RegexTime is how long regular expressions have taken so far.
	RegexTime time.Duration
	vars      Variables
	stack     []py.Value // the arguments of the calls in progress
}

var envs = sync.Pool{New: func() any { return new(env) }}

// Run evaluates the tree and hands the result to use. A result that is undefined, unknown or omit is an error instead.
// Reading a result can fail too, so use runs where a panic with a *py.Error still becomes the error.
func (t Tree) Run(vars Variables, use func(result py.Value)) (err error) {
	e := envs.Get().(*env)
	*e = env{Library: t.library, vars: vars, stack: e.stack[:0]}
	defer func() {
		envs.Put(e)
		switch problem := recover().(type) {
		case nil:
		case *py.Error:
			err = problem
		default:
			panic(problem)
		}
	}()
	result := t.root.eval(e)
	switch result.Kind {
	case py.KindUndefined, py.KindBlank:
		return result.Reason()
	case py.KindUnknown:
		return py.ErrUnknown
	case py.KindOmit:
		return py.ErrOmitted
	}
	use(result)
	return nil
}
