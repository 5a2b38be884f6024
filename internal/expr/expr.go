// Package expr evaluates Jinja expressions as ansible-core 2.20 does, over variables held as JSON text.
//
// The parser builds a tree of nodes that evaluate themselves. Filters, tests, methods and global functions are
// entries of the tables in filters_*.go, tests_*.go, methods_*.go and globals.go.
//
// Inside the package a failure travels as a panic with an *evalError or a *syntaxError, as in text/template.
// The functions in this file turn it into an ordinary error.
package expr

import (
	"slices"

	"tf-inventory/internal/marker"
)

// Vars gives an expression its variables, each as valid JSON text.
type Vars = Variables

// Hidden stands in a variable's JSON, spelled exactly so, for an element that expressions must find undefined.
const Hidden = marker.Sensitive

// Pending is a string that stands for a value that is not known yet. Each part of it is Pending too.
const Pending = marker.Unknown

// ErrUnknown says that a result depends on a value which a plan knows only after apply.
var ErrUnknown error = errUnknown

// library wires the filters, tests, functions and methods into the language.
var library = &Library{
	Filters:        LazyTable("filter", allFilters),
	Tests:          LazyTable("test", allTests),
	Globals:        LazyTable("function", globalFunctions),
	Methods:        LazyMethodTable(allMethods),
	WhyUnsupported: whyUnsupported,
}

// Program is a compiled expression or template. It is safe for concurrent use.
type Program struct {
	tree Tree
}

// Compile parses an expression. An error has the reason, then lines that point into the source.
func Compile(source string) (*Program, error) {
	return newProgram(ParseExpression(source, library))
}

// CompileCondition parses an expression as Ansible reads a condition: it may be wrapped in {{ }},
// and its string literals may hold {{ }}.
func CompileCondition(source string) (*Program, error) {
	return newProgram(ParseCondition(source, library))
}

// CompileTemplate parses text with {{ }} expressions, {% if %} blocks and {# #} comments.
func CompileTemplate(source string) (*Program, error) {
	return newProgram(ParseTemplate(source, library))
}

func newProgram(tree Tree, err error) (*Program, error) {
	if err != nil {
		return nil, err
	}
	return &Program{tree}, nil
}

// JSON returns the result as compact JSON, in which an unknown value is the string marker.Unknown.
func (p *Program) JSON(vars Vars) (json string, err error) {
	err = p.tree.Run(vars, func(result value) { json = resultJSON(finished(result)) })
	if IsUnknown(err) {
		return `"` + marker.Unknown + `"`, nil
	}
	return json, err
}

// Bool returns whether the result is true by Python's rules. An unknown result is ErrUnknown.
func (p *Program) Bool(vars Vars) (isTrue bool, err error) {
	err = p.tree.Run(vars, func(result value) { isTrue = finished(result).truth() })
	return isTrue, err
}

// Shape is the outer form of a result.
type Shape int

// The shapes. A Scalar is a string, a number or true.
const (
	Scalar Shape = iota
	False
	List
	Map
)

// Part is a scalar result, an item of a list or an entry of a map, in Python's spelling.
type Part struct {
	Key, Text string
	// Empty is set for null and "".
	Empty bool
	// Unknown is set, and nothing else, for a part that is known only after apply.
	Unknown bool
}

// Parts appends the parts of the result to parts. A result that is unknown as a whole is ErrUnknown.
func (p *Program) Parts(vars Vars, parts []Part) (Shape, []Part, error) {
	shape := Scalar
	part := func(key string, v value) Part {
		if v.holdsUnknown() || key == marker.Unknown {
			return Part{Unknown: true}
		}
		return Part{Key: key, Text: v.text(), Empty: v.kind == kindNone || v.kind == kindString && v.str == ""}
	}
	err := p.tree.Run(vars, func(result value) {
		result = finished(result)
		switch {
		case result.kind == kindMap:
			shape = Map
			entries := result.open()
			parts = slices.Grow(parts, len(entries.keys))
			for i, key := range entries.keys {
				parts = append(parts, part(key.text(), entries.items[i]))
			}
		case result.isSequence():
			shape = List
			for _, item := range result.open().items {
				parts = append(parts, part("", item))
			}
		case result.kind == kindBool && result.num == 0:
			shape = False
		default:
			parts = append(parts, part("", result))
		}
	})
	return shape, parts, err
}
