package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tf-inventory/internal/expr/py"
)

// yamlWriter lays YAML out as Ansible's does. Go's YAML library indents, quotes and folds differently.
type yamlWriter struct {
	py.Buffer
	step, width int
	sortKeys    bool
	flowStyle   py.Value

	column, indent, depth int
	inFlow                bool
	// afterSpace says that no space is needed before the next word.
	afterSpace bool
	// atMargin says that the line has only indentation so far.
	atMargin bool
}

// yamlPosition is where a value stands.
type yamlPosition uint8

const (
	anywhere yamlPosition = iota
	inMap
	asShortKey
)

// yamlOptions are those of PyYAML's dump.
type yamlOptions struct {
	Indent, Width int
	// FlowStyle is true, false, or None for flow style in the collections that hold only scalars.
	FlowStyle                            py.Value
	SortKeys, ExplicitStart, ExplicitEnd bool
}

// dumpYAML writes a value as one YAML document.
func dumpYAML(v py.Value, options yamlOptions) string {
	w := &yamlWriter{
		step: options.Indent, width: options.Width, flowStyle: options.FlowStyle, sortKeys: options.SortKeys,
		indent: -1, afterSpace: true, atMargin: true,
	}
	if w.step < 2 || w.step > 9 {
		w.step = 2
	}
	if w.width < 0 {
		w.width = py.MaxValueBytes
	} else if w.width <= 2*w.step {
		w.width = 80
	}
	if options.ExplicitStart {
		w.word("---")
	}
	w.write(v, anywhere)
	w.newline()
	if options.ExplicitEnd {
		w.Add("...\n")
	}
	return w.String()
}

// put writes text right after what is there.
func (w *yamlWriter) put(text string) {
	w.Add(text)
	w.column += utf8.RuneCountInString(text)
	w.afterSpace, w.atMargin = false, false
}

func (w *yamlWriter) word(text string) {
	if !w.afterSpace {
		w.put(" ")
	}
	w.put(text)
}

// bullet writes a - or ? that leaves the line open for a nested block.
func (w *yamlWriter) bullet(text string) {
	w.newline()
	w.word(text)
	w.atMargin = true
}

func (w *yamlWriter) lineBreak(text string) {
	w.Add(text)
	w.column, w.atMargin = 0, true
}

// newline moves to the current indentation, and starts a new line first if the present one has text.
func (w *yamlWriter) newline() {
	indent := max(w.indent, 0)
	if !w.atMargin || w.column > indent || w.column == indent && !w.afterSpace {
		w.lineBreak("\n")
	}
	w.put(py.Repeat(" ", indent-w.column))
	w.afterSpace, w.atMargin = true, true
}

func (w *yamlWriter) foldIfLong() {
	if w.column > w.width {
		w.newline()
	}
}

func isCollection(v py.Value) bool {
	return v.Kind == py.KindList || v.Kind == py.KindTuple || v.Kind == py.KindMap
}

func (w *yamlWriter) write(v py.Value, at yamlPosition) {
	indent, inFlow := w.indent, w.inFlow
	w.depth++
	defer func() { w.indent, w.inFlow, w.depth = indent, inFlow, w.depth-1 }()
	py.CheckDepth(w.depth)
	w.indent = max(indent, 0) + w.step
	if !isCollection(v) {
		w.scalar(v, at == asShortKey)
		return
	}
	content := v.Content()
	if w.sortKeys && v.Kind == py.KindMap && isSortable(content.Keys) {
		content = py.SortedByKey(content)
	}
	isFlat := !slices.ContainsFunc(content.Keys, isCollection) && !slices.ContainsFunc(content.Items, isCollection)
	w.inFlow = inFlow || len(content.Items) == 0 || w.flowStyle.IsTruthy() || w.flowStyle.Kind == py.KindNone && isFlat
	if w.inFlow {
		w.flow(content, v.Kind == py.KindMap)
		return
	}
	if indent < 0 || v.Kind != py.KindMap && at == inMap && !w.atMargin {
		w.indent = max(indent, 0)
	}
	w.block(content, v.Kind == py.KindMap)
}

// block writes each item or entry on a line of its own.
func (w *yamlWriter) block(content *py.Collection, isMap bool) {
	for i, item := range content.Items {
		if !isMap {
			w.bullet("-")
			w.write(item, anywhere)
			continue
		}
		if key := content.Keys[i]; isShortKey(key) {
			w.newline()
			w.write(key, asShortKey)
			w.put(":")
		} else {
			w.bullet("?")
			w.write(key, inMap)
			w.bullet(":")
		}
		w.write(item, inMap)
	}
}

func (w *yamlWriter) flow(content *py.Collection, isMap bool) {
	opening, closing := "[", "]"
	if isMap {
		opening, closing = "{", "}"
	}
	w.word(opening)
	w.afterSpace = true
	for i, item := range content.Items {
		if i > 0 {
			w.put(",")
		}
		w.foldIfLong()
		switch {
		case !isMap:
		case isShortKey(content.Keys[i]):
			w.write(content.Keys[i], asShortKey)
			w.put(":")
		default:
			w.word("?")
			w.write(content.Keys[i], inMap)
			w.foldIfLong()
			w.word(":")
		}
		w.write(item, anywhere)
	}
	w.put(closing)
}

func isSortable(keys []py.Value) bool {
	return !slices.ContainsFunc(keys, func(key py.Value) bool { return key.Kind != py.KindString }) ||
		!slices.ContainsFunc(keys, func(key py.Value) bool { return !key.IsNumber() })
}

func isShortKey(key py.Value) bool {
	return !isCollection(key) && len(key.Str) <= 128 && !strings.ContainsFunc(key.Str, isYAMLBreak)
}
