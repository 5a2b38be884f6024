package lang

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/py"
)

// CheckName checks the function of t that an argument names, and the constant arguments that follow for it.
func (a ConstantArguments) CheckName(t *Table, position int) {
	name, ok := a.StringAt(position)
	if !ok {
		return
	}
	if f := a.Library.resolve(t, name, a.Offset); f.Check != nil {
		f.Check(ConstantArguments{Library: a.Library, nodes: a.nodes[position:], Offset: a.Offset})
	}
}

// filters reads the filters and tests that follow an operand that began at start.
func (p *parser) filters(subject node, start int) node {
	for {
		switch {
		case p.accept("|"):
			subject = p.filterOrTest(p.library.Filters(), subject, start)
		case p.accept("is"):
			negated := p.accept("not")
			subject = p.filterOrTest(p.library.Tests(), subject, start)
			if negated {
				subject = &unaryNode{not, subject}
			}
		case p.at("("):
			subject = &methodCallNode{subject, p.arguments(), p.missingSince(start)}
		default:
			return subject
		}
	}
}

func (p *parser) filterOrTest(from *Table, subject node, start int) node {
	nameStart := p.token.start
	var words []string
	for more := true; more; more = p.accept(".") {
		if p.token.kind != tokenName {
			panic(p.unexpected("the name of a " + from.noun))
		}
		words = append(words, p.advance().text)
		if p.at(".") && from.byName[words[0]] != nil {
			panic(p.unexpected("the end of the name"))
		}
	}
	f := p.library.resolve(from, strings.Join(words, "."), nameStart)
	var args arguments
	switch {
	case p.at("("):
		args = p.arguments()
	case from == p.library.Tests() && p.atBareArgument():
		args.positional = []node{p.bareArgument()}
	}
	args.positional = slices.Insert(args.positional, 0, subject)
	return p.apply(f, args, start, nameStart)
}

// atBareArgument reports whether an argument without parentheses follows a test, as in `n is divisibleby 2`.
func (p *parser) atBareArgument() bool {
	return p.token.kind == tokenLiteral || p.at("[", "{") || p.token.kind == tokenName && !p.at("else", "or", "and")
}

func (p *parser) bareArgument() node {
	if p.at("is", "if", "in", "not") {
		panic(SyntaxErrorf(p.token.start, "%q cannot follow a test", p.token.text).
			withHint("put the test in parentheses"))
	}
	return p.operand()
}

func (p *parser) arguments() arguments {
	var args arguments
	p.expect("(")
	p.commaSeparated(")", func() {
		switch {
		case args.spreadNamed != nil:
			panic(p.unexpected(`")"`))
		case p.accept("**"):
			args.spreadNamed = p.expression()
		case args.spread == nil && p.accept("*"):
			args.spread = p.expression()
		case p.token.kind == tokenName && p.peek() == "=":
			if p.at(args.names...) {
				panic(SyntaxErrorf(p.token.start, "the argument %q is given twice", p.token.text))
			}
			args.names = append(args.names, p.advance().text)
			p.advance()
			args.named = append(args.named, p.expression())
		case args.named != nil || args.spread != nil:
			panic(p.unexpected("a named argument"))
		default:
			args.positional = append(args.positional, p.expression())
		}
	})
	return args
}

// apply builds a call, and refuses one whose arguments are wrong whatever the host.
func (p *parser) apply(f *Function, args arguments, start, nameStart int) node {
	if args.spread == nil && args.spreadNamed == nil {
		if problem := f.mismatch(len(args.positional), args.names); problem != "" {
			panic(SyntaxErrorf(nameStart, "%s %s", f.Name, problem))
		}
	}
	if f.Check != nil {
		f.Check(ConstantArguments{Library: p.library, nodes: args.positional, Offset: nameStart})
	}
	return &functionCallNode{f, args, p.missingSince(start)}
}

// ConstantArguments shows a function's check the positional arguments that are known before any host is.
type ConstantArguments struct {
	Library *Library
	nodes   []node
	Offset  int // of the call, for errors
}

// StringAt returns the argument at a position if it is a string literal.
func (a ConstantArguments) StringAt(position int) (string, bool) {
	if position < len(a.nodes) {
		if c, ok := a.nodes[position].(*constantNode); ok && c.value.Kind == py.KindString {
			return c.value.Str, true
		}
	}
	return "", false
}
