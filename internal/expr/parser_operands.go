package expr

import "strings"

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
			result = &called{result, p.arguments(), p.missingSince(start)}
		default:
			return result
		}
	}
}

func (p *parser) primary() node {
	switch {
	case p.token.kind == tokenName:
		return p.name()
	case p.token.value.kind == kindString:
		return p.strings()
	case p.token.kind == tokenLiteral:
		return &constant{p.advance().value}
	case p.accept("("):
		return p.parenthesized()
	case p.accept("["):
		result := &literal{kind: kindList}
		p.commaSeparated("]", func() { result.items = append(result.items, p.expression()) })
		return folded(result)
	case p.accept("{"):
		result := &literal{kind: kindMap}
		p.commaSeparated("}", func() {
			result.keys = append(result.keys, p.expression())
			p.expect(":")
			result.items = append(result.items, p.expression())
		})
		return folded(result)
	}
	panic(p.unexpected("a value"))
}

func (p *parser) name() node {
	name := p.advance()
	switch name.text {
	case "true", "True", "false", "False":
		return &constant{boolean(strings.EqualFold(name.text, "true"))}
	case "none", "None":
		return &constant{none}
	case "omit":
		return &variable{name.text, value{kind: kindOmit}}
	}
	if p.at("(") {
		f := p.library.resolve(p.library.Globals(), name.text, name.start)
		return p.apply(f, p.arguments(), name.start, name.start)
	}
	return &variable{name.text, undefined(undefinedError(name.text))}
}

// strings reads neighbouring string literals as one.
func (p *parser) strings() node {
	start := p.token.start
	var text strings.Builder
	for p.token.value.kind == kindString {
		text.WriteString(p.advance().value.str)
	}
	if p.templatesInStrings && hasTemplateTag(text.String()) {
		return p.embeddedTemplate(text.String(), start+1)
	}
	return &constant{str(text.String())}
}

func (p *parser) parenthesized() node {
	result := &literal{kind: kindTuple}
	hasComma := p.commaSeparated(")", func() { result.items = append(result.items, p.expression()) })
	if len(result.items) == 1 && !hasComma {
		return result.items[0]
	}
	return folded(result)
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

// folded builds a literal of constants once, instead of for each host.
func folded(n *literal) node {
	for _, key := range n.keys {
		if c, ok := key.(*constant); !ok || !c.value.isHashable() {
			return n
		}
	}
	for _, item := range n.items {
		if _, ok := item.(*constant); !ok {
			return n
		}
	}
	return &constant{n.eval(nil)}
}

func (p *parser) member(owner node, start int) node {
	switch {
	case p.token.kind == tokenName:
		name := p.advance().text
		return &dotted{owner, name, p.library.Methods().names[name], p.missingSince(start)}
	case p.token.value.kind == kindInt:
		return &indexed{owner, &constant{p.advance().value}, p.missingSince(start)}
	}
	panic(p.unexpected("a name or an index"))
}

func (p *parser) subscript(owner node, start int) node {
	bound := func() node {
		if p.at(":", "]") {
			return &constant{none}
		}
		return p.expression()
	}
	if p.at("]") {
		panic(p.unexpected("an index"))
	}
	key := bound()
	if p.accept(":") {
		result := &sliced{owner, key, bound(), &constant{none}}
		if p.accept(":") {
			result.step = bound()
		}
		p.expect("]")
		return result
	}
	if p.at(",") {
		keys := &literal{kind: kindTuple, items: []node{key}}
		for p.accept(",") {
			keys.items = append(keys.items, p.expression())
		}
		key = keys
	}
	p.expect("]")
	return &indexed{owner, key, p.missingSince(start)}
}
