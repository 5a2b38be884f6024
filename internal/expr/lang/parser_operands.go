package lang

import (
	"strings"

	"tf-inventory/internal/expr/py"
)

// operand reads a primary and the lookups and calls that follow it.
func (p *parser) operand() node {
	start := p.token.start
	result := p.primary()
	for {
		switch {
		case p.accept("."):
			result = p.member(result, start)
		case p.accept("["):
			result = p.subscript(result, start)
		case p.at("("):
			result = &methodCallNode{result, p.arguments(), p.missingSince(start)}
		default:
			p.notePath(result)
			return result
		}
	}
}

func (p *parser) primary() node {
	switch {
	case p.token.kind == tokenName:
		return p.name()
	case p.token.value.Kind == py.KindString:
		return p.strings()
	case p.token.kind == tokenLiteral:
		return &constantNode{p.advance().value}
	case p.accept("("):
		return p.parenthesized()
	case p.accept("["):
		result := &collectionNode{kind: py.KindList}
		p.commaSeparated("]", func() { result.items = append(result.items, p.expression()) })
		return foldConstants(result)
	case p.accept("{"):
		result := &collectionNode{kind: py.KindMap}
		p.commaSeparated("}", func() {
			result.keys = append(result.keys, p.expression())
			p.expect(":")
			result.items = append(result.items, p.expression())
		})
		return foldConstants(result)
	}
	panic(p.unexpected("a value"))
}

func (p *parser) name() node {
	name := p.advance()
	switch name.text {
	case "true", "True", "false", "False":
		return &constantNode{py.Bool(strings.EqualFold(name.text, "true"))}
	case "none", "None":
		return &constantNode{py.None}
	case "omit":
		return &variableNode{name.text, py.Value{Kind: py.KindOmit}}
	}
	if p.at("(") {
		f := p.library.resolve(p.library.Globals(), name.text, name.start)
		return p.apply(f, p.arguments(), name.start, name.start)
	}
	return &variableNode{name.text, py.Undefined(py.NewUndefinedError(name.text))}
}

// strings reads neighbouring string literals as one.
func (p *parser) strings() node {
	start := p.token.start
	var text strings.Builder
	for p.token.value.Kind == py.KindString {
		text.WriteString(p.advance().value.Str)
	}
	if p.templatesInStrings && hasTemplateTag(text.String()) {
		return p.embeddedTemplate(text.String(), start+1)
	}
	return &constantNode{py.Str(text.String())}
}

func (p *parser) parenthesized() node {
	result := &collectionNode{kind: py.KindTuple}
	hasComma := p.commaSeparated(")", func() { result.items = append(result.items, p.expression()) })
	if len(result.items) == 1 && !hasComma {
		return result.items[0]
	}
	return foldConstants(result)
}

// commaSeparated reads elements up to and including a closing bracket.
func (p *parser) commaSeparated(closing string, element func()) (hasComma bool) {
	for !p.accept(closing) {
		element()
		if p.accept(",") {
			hasComma = true
		} else if !p.at(closing) {
			panic(p.unexpected(`"," or "` + closing + `"`))
		}
	}
	return hasComma
}

// foldConstants builds a literal of constants once, instead of for each host.
func foldConstants(n *collectionNode) node {
	for _, key := range n.keys {
		if c, ok := key.(*constantNode); !ok || !c.value.IsHashable() {
			return n
		}
	}
	for _, item := range n.items {
		if _, ok := item.(*constantNode); !ok {
			return n
		}
	}
	return &constantNode{n.eval(nil)}
}

func (p *parser) member(owner node, start int) node {
	switch {
	case p.token.kind == tokenName:
		name := p.advance().text
		return &attributeNode{owner, name, p.library.Methods().names[name], p.missingSince(start)}
	case p.token.value.Kind == py.KindInt:
		return &indexNode{owner, &constantNode{p.advance().value}, p.missingSince(start)}
	}
	panic(p.unexpected("a name or an index"))
}

func (p *parser) subscript(owner node, start int) node {
	bound := func() node {
		if p.at(":", "]") {
			return &constantNode{py.None}
		}
		return p.expression()
	}
	if p.at("]") {
		panic(p.unexpected("an index"))
	}
	key := bound()
	if p.accept(":") {
		result := &sliceNode{owner, key, bound(), &constantNode{py.None}}
		if p.accept(":") {
			result.step = bound()
		}
		p.expect("]")
		return result
	}
	if p.at(",") {
		keys := &collectionNode{kind: py.KindTuple, items: []node{key}}
		for p.accept(",") {
			keys.items = append(keys.items, p.expression())
		}
		key = keys
	}
	p.expect("]")
	return &indexNode{owner, key, p.missingSince(start)}
}
