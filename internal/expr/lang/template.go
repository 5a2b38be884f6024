package lang

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/py"
)

// templateNode is text and expressions in a row. A lone expression keeps its type.
type templateNode struct{ pieces []node }

func (n *templateNode) eval(e *env) py.Value {
	if len(n.pieces) == 1 {
		return n.pieces[0].eval(e)
	}
	var b py.Buffer
	isUnknown := false
	for _, piece := range n.pieces {
		v := piece.eval(e)
		switch {
		case v.HoldsUnknown():
			isUnknown = true
		case v.Kind != py.KindNone && v.Kind != py.KindBlank && v.Kind != py.KindOmit:
			b.Add(StorableResult(v).Text())
		}
	}
	if isUnknown {
		return py.Unknown
	}
	return py.Str(b.String())
}

func indexTemplateTag(text string) int {
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '{' && strings.IndexByte("{%#", text[i+1]) >= 0 {
			return i
		}
	}
	return -1
}

func hasTemplateTag(text string) bool { return indexTemplateTag(text) >= 0 }

// embeddedTemplate parses the content of a string literal that starts at offset.
func (p *parser) embeddedTemplate(text string, offset int) node {
	defer func() {
		if problem := recover(); problem != nil {
			if inner, ok := problem.(*SyntaxError); ok {
				inner.offset += offset
			}
			panic(problem)
		}
	}()
	inner := &parser{lexer: lexer{source: text}, library: p.library}
	template := inner.wholeTemplate()
	p.paths = append(p.paths, inner.paths...)
	return template
}

// wrappedCondition reads a condition that is all inside one {{ }}.
func (p *parser) wrappedCondition() node {
	p.openTag()
	condition := p.output()
	if p.offset < len(p.source) {
		panic(SyntaxErrorf(p.offset, "unexpected text after }}").withHint(bracesHint))
	}
	return condition
}

func (p *parser) wholeTemplate() node {
	body, _ := p.templateBody()
	return body
}

// templateBody reads up to the end of the source, or through the keyword of a {% tag %} that is one of enders.
func (p *parser) templateBody(enders ...string) (body node, ender string) {
	defer p.descend()()
	result := &templateNode{}
	for {
		if text := p.templateText(); text != "" {
			result.pieces = append(result.pieces, &constantNode{py.Str(text)})
		}
		start := p.offset
		switch {
		case start == len(p.source) && enders == nil:
			return result, ""
		case start == len(p.source):
			panic(SyntaxErrorf(start, "expected {%% endif %%}"))
		case p.source[start+1] == '#':
			_, after, closed := strings.Cut(p.source[start+2:], "#}")
			if !closed {
				panic(SyntaxErrorf(start, "the comment has no closing #}"))
			}
			p.offset = len(p.source) - len(after)
		case p.openTag() == "}}":
			result.pieces = append(result.pieces, p.output())
		case p.accept("if"):
			result.pieces = append(result.pieces, p.ifBlock())
		case slices.Contains(enders, p.token.text):
			return result, p.advance().text
		default:
			panic(SyntaxErrorf(p.token.start, "unexpected %s", p.token.describe()).
				withHint("the only block is {% if %} ... {% elif %} ... {% else %} ... {% endif %}"))
		}
	}
}

// templateText reads up to the next tag.
func (p *parser) templateText() string {
	text := p.source[p.offset:]
	at := indexTemplateTag(text)
	if at < 0 {
		p.offset = len(p.source)
		return text
	}
	p.offset += at
	if strings.HasPrefix(text[at+2:], "-") {
		return strings.TrimRightFunc(text[:at], py.IsSpace)
	}
	return text[:at]
}

// openTag steps into a {{ or {% and returns what will close it.
func (p *parser) openTag() string {
	p.closer, p.keepBackslashes = "%}", false
	if p.source[p.offset+1] == '{' {
		p.closer, p.keepBackslashes = "}}", true
	}
	p.offset += 2 + len(py.Leading(p.source[p.offset+2:], "-+", 1))
	p.advance()
	return p.closer
}

func (p *parser) closeTag() {
	if p.token.kind != tokenEnd || p.token.text == "" {
		panic(p.unexpected(`"` + p.closer + `"`))
	}
	rest := p.source[p.offset:]
	if p.token.text[0] == '-' {
		rest = strings.TrimLeftFunc(rest, py.IsSpace)
	} else if p.closer == "%}" {
		rest = strings.TrimPrefix(rest, "\n")
	}
	p.offset = len(p.source) - len(rest)
}

func (p *parser) output() node {
	result := p.expression()
	p.closeTag()
	return result
}

func (p *parser) ifBlock() node {
	block := &conditionalNode{condition: p.output(), otherwise: &constantNode{py.None}}
	var ender string
	block.then, ender = p.templateBody("elif", "else", "endif")
	switch ender {
	case "elif":
		block.otherwise = p.ifBlock()
		return block
	case "else":
		p.closeTag()
		block.otherwise, _ = p.templateBody("endif")
	}
	p.closeTag()
	return block
}
