// Package expr evaluates Jinja expressions as ansible-core 2.20 does, over variables held as JSON text.
// Begin with [Compile] and [Program.JSON]. The rest of the program imports only this package.
//
// Four packages do the work: py has Python's values and what can be done with them, lang parses and evaluates,
// builtin has the filters, tests, functions and methods, and pyregex runs Python's regular expressions.
//
// Inside those packages a failure is a panic, as in text/template. lang recovers it and returns it as an error.
package expr

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/builtin"
	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/rawjson"
)

// Vars gives an expression its variables, each as valid JSON text.
type Vars = lang.Variables

// library wires the filters, tests, functions and methods into the language.
var library = &lang.Library{
	Filters:        lang.LazyTable("filter", builtin.Filters),
	Tests:          lang.LazyTable("test", builtin.Tests),
	Globals:        lang.LazyTable("function", builtin.Globals),
	Methods:        lang.LazyMethodTable(builtin.Methods),
	WhyUnsupported: builtin.WhyUnsupported,
}

// Program is a compiled expression or template. It is safe for concurrent use.
type Program struct {
	tree lang.Tree
	// isSearch is set for a condition whose text is what a regular expression found, as the "0" of web-0 is.
	isSearch bool
}

// Compile parses an expression. An error has the reason, then lines that point into the source.
func Compile(source string) (*Program, error) {
	return newProgram(lang.ParseExpression(source, library))
}

// CompileCondition parses an expression as Ansible reads a condition: it may be wrapped in {{ }},
// and its string literals may hold {{ }}.
func CompileCondition(source string) (*Program, error) {
	program, err := newProgram(lang.ParseCondition(source, library))
	if err == nil {
		program.isSearch = strings.Contains(source, "regex_search")
	}
	return program, err
}

// CompileTemplate parses text with {{ }} expressions, {% if %} blocks and {# #} comments.
func CompileTemplate(source string) (*Program, error) {
	return newProgram(lang.ParseTemplate(source, library))
}

func newProgram(tree lang.Tree, err error) (*Program, error) {
	if err != nil {
		return nil, err
	}
	return &Program{tree: tree}, nil
}

// Path is a variable and the fixed look-ups that follow it, and Step is one of these.
type (
	Path = lang.Path
	Step = lang.Step
)

// Paths returns every path that the source spells out.
func (p *Program) Paths() []Path { return p.tree.Paths() }

// Comparison is a path that is compared with a fixed value, or whose truth is asked for.
type Comparison = lang.Comparison

// Comparisons returns those that the source spells out.
func (p *Program) Comparisons() []Comparison { return p.tree.Comparisons() }

// JSON returns the result as compact JSON, in which an unknown value is the string rawjson.Unknown.
func (p *Program) JSON(vars Vars) (json string, err error) {
	err = p.tree.Run(vars, func(result py.Value) { json = py.CompactJSON(lang.StorableResult(result)) })
	if IsUnknown(err) {
		return `"` + rawjson.Unknown + `"`, nil
	}
	return json, err
}

// Bool returns whether a condition holds. That is Python's truth, except that a text which says no is false:
// a cloud keeps every label as text, so `labels.backup` gives "false". An unknown result is ErrUnknown.
func (p *Program) Bool(vars Vars) (isTrue bool, err error) {
	err = p.tree.Run(vars, func(result py.Value) {
		result = lang.StorableResult(result)
		saysNo := result.Kind == py.KindString && !p.isSearch && SaysNo(result.Str)
		if saysNo && result.Str == "0" {
			panic(py.Errorf("the result is a text that may be a number or may mean no; add `| bool` or `!= ''`"))
		}
		isTrue = result.IsTruthy() && !saysNo
	})
	return isTrue, err
}

// SaysNo reports whether a text is one that the filter bool takes for false.
func SaysNo(text string) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(text))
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
	part := func(key string, v py.Value) Part {
		if v.HoldsUnknown() || key == rawjson.Unknown {
			return Part{Unknown: true}
		}
		return Part{Key: key, Text: v.Text(), Empty: v.Kind == py.KindNone || v.Kind == py.KindString && v.Str == ""}
	}
	err := p.tree.Run(vars, func(result py.Value) {
		result = lang.StorableResult(result)
		switch {
		case result.Kind == py.KindMap:
			shape = Map
			entries := result.Content()
			parts = slices.Grow(parts, len(entries.Keys))
			for i, key := range entries.Keys {
				parts = append(parts, part(key.Text(), entries.Items[i]))
			}
		case result.IsSequence():
			shape = List
			for _, item := range result.Content().Items {
				parts = append(parts, part("", item))
			}
		case result.Kind == py.KindBool && result.Num == 0:
			shape = False
		default:
			parts = append(parts, part("", result))
		}
	})
	return shape, parts, err
}
