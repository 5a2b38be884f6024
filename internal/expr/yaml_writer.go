package expr

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// yamlWriter lays YAML out as Ansible's does. Go's YAML library indents, quotes and folds differently.
type yamlWriter struct {
	buffer
	step, width int
	sortKeys    bool
	flowStyle   value

	column, indent, depth int
	inFlow                bool
	// afterSpace says that no space is needed before the next word.
	afterSpace bool
	// atMargin says that the line has only indentation so far.
	atMargin bool
}

// place is where a value stands.
type place uint8

const (
	anywhere place = iota
	inMap
	asShortKey
)

// DumpOptions are those of PyYAML's dump.
type DumpOptions struct {
	Indent, Width int
	// FlowStyle is true, false, or None for flow style in the collections that hold only scalars.
	FlowStyle                            value
	SortKeys, ExplicitStart, ExplicitEnd bool
}

// Dump writes a value as one YAML document.
func Dump(v value, options DumpOptions) string {
	w := &yamlWriter{
		step: options.Indent, width: options.Width, flowStyle: options.FlowStyle, sortKeys: options.SortKeys,
		indent: -1, afterSpace: true, atMargin: true,
	}
	if w.step < 2 || w.step > 9 {
		w.step = 2
	}
	if w.width < 0 {
		w.width = maxValueBytes
	} else if w.width <= 2*w.step {
		w.width = 80
	}
	if options.ExplicitStart {
		w.word("---")
	}
	w.write(v, anywhere)
	w.newline()
	if options.ExplicitEnd {
		w.add("...\n")
	}
	return w.String()
}

// put writes text right after what is there.
func (w *yamlWriter) put(text string) {
	w.add(text)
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
	w.add(text)
	w.column, w.atMargin = 0, true
}

// newline moves to the current indentation, on a new line unless this one has nothing before that.
func (w *yamlWriter) newline() {
	indent := max(w.indent, 0)
	if !w.atMargin || w.column > indent || w.column == indent && !w.afterSpace {
		w.lineBreak("\n")
	}
	w.put(repeat(" ", indent-w.column))
	w.afterSpace, w.atMargin = true, true
}

func (w *yamlWriter) foldIfLong() {
	if w.column > w.width {
		w.newline()
	}
}

func isCollection(v value) bool {
	return v.kind == kindList || v.kind == kindTuple || v.kind == kindMap
}

func (w *yamlWriter) write(v value, at place) {
	indent, inFlow := w.indent, w.inFlow
	w.depth++
	defer func() { w.indent, w.inFlow, w.depth = indent, inFlow, w.depth-1 }()
	checkDepth(w.depth)
	w.indent = max(indent, 0) + w.step
	if !isCollection(v) {
		w.scalar(v, at == asShortKey)
		return
	}
	content := v.open()
	if w.sortKeys && v.kind == kindMap && isSortable(content.keys) {
		content = sortedByKey(content)
	}
	isFlat := !slices.ContainsFunc(content.keys, isCollection) && !slices.ContainsFunc(content.items, isCollection)
	w.inFlow = inFlow || len(content.items) == 0 || w.flowStyle.truth() || w.flowStyle.kind == kindNone && isFlat
	if w.inFlow {
		w.flow(content, v.kind == kindMap)
		return
	}
	if indent < 0 || v.kind != kindMap && at == inMap && !w.atMargin {
		w.indent = max(indent, 0)
	}
	w.block(content, v.kind == kindMap)
}

// block writes each item or entry on a line of its own.
func (w *yamlWriter) block(content *collection, isMap bool) {
	for i, item := range content.items {
		if !isMap {
			w.bullet("-")
			w.write(item, anywhere)
			continue
		}
		if key := content.keys[i]; isShortKey(key) {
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

func (w *yamlWriter) flow(content *collection, isMap bool) {
	opening, closing := "[", "]"
	if isMap {
		opening, closing = "{", "}"
	}
	w.word(opening)
	w.afterSpace = true
	for i, item := range content.items {
		if i > 0 {
			w.put(",")
		}
		w.foldIfLong()
		switch {
		case !isMap:
		case isShortKey(content.keys[i]):
			w.write(content.keys[i], asShortKey)
			w.put(":")
		default:
			w.word("?")
			w.write(content.keys[i], inMap)
			w.foldIfLong()
			w.word(":")
		}
		w.write(item, anywhere)
	}
	w.put(closing)
}

func isSortable(keys []value) bool {
	return !slices.ContainsFunc(keys, func(key value) bool { return key.kind != kindString }) ||
		!slices.ContainsFunc(keys, func(key value) bool { return !key.isNumber() })
}

func isShortKey(key value) bool {
	return !isCollection(key) && len(key.str) <= 128 && !strings.ContainsFunc(key.str, isYAMLBreak)
}
