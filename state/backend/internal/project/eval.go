package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tf-inventory/state/backend/internal/settings"
)

// scope evaluates the variables and locals that OpenTofu allows in backend and encryption blocks.
// It reads their files only when an expression refers to one.
type scope struct {
	// project is nil where only literals are allowed.
	project      *Project
	declarations func() declarations
	// values holds what was asked for so far, under "var" and "local".
	values map[string]settings.Values
	// lacks names the last variable that had no value.
	lacks string
}

// declarations maps "var.name" and "local.name" to an expression, which may be nil.
type declarations map[string]hcl.Expression

func (p *Project) newScope() *scope {
	return &scope{project: p, declarations: sync.OnceValue(p.declarations), values: map[string]settings.Values{"var": {}, "local": {}}}
}

// declarations returns nothing if a file cannot be read, since that file could override any value.
func (p *Project) declarations() declarations {
	blocks, err := p.blocks("", hcl.BlockHeaderSchema{Type: "variable", LabelNames: []string{"name"}}, hcl.BlockHeaderSchema{Type: "locals"})
	if err != nil {
		return nil
	}
	found := declarations{}
	for _, b := range blocks {
		for name, attr := range attributes(b.Body) {
			if b.Type == "locals" {
				found["local."+name] = attr.Expr
			} else if name == "default" {
				found["var."+b.Labels[0]] = literal(attr.Expr)
			}
		}
	}
	for _, entry := range os.Environ() {
		if assignment, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			found.assign(assignment)
		}
	}
	names := slices.DeleteFunc([]string{"terraform.tfvars", "terraform.tfvars.json"}, func(name string) bool { return !p.has(name) })
	for _, entry := range p.entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		if !found.assignFrom(filepath.Join(p.Dir, name)) {
			return nil
		}
	}
	for flag, argument := range initArguments() {
		if flag == "var" {
			found.assign(argument)
		} else if flag == "var-file" && !found.assignFrom(settings.Path(p.Dir, argument)) {
			return nil
		}
	}
	return found
}

// assign takes NAME=VALUE.
func (d declarations) assign(assignment string) {
	name, value, _ := strings.Cut(assignment, "=")
	d["var."+name] = hcl.StaticExpr(cty.StringVal(value), hcl.Range{})
}

func (d declarations) assignFrom(path string) (ok bool) {
	body, err := parseFile(path)
	if err != nil {
		return false
	}
	for name, attr := range attributes(body) {
		d["var."+name] = literal(attr.Expr)
	}
	return true
}

func parseFile(path string) (hcl.Body, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parse(text, path)
}

// literal evaluates with no scope, so that "${" in a JSON string stays text.
func literal(expr hcl.Expression) hcl.Expression {
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return nil
	}
	return hcl.StaticExpr(value, expr.Range())
}

// evaluate returns an unknown value for whatever cannot be worked out.
func (s *scope) evaluate(expr hcl.Expression) cty.Value {
	references := expr.Variables()
	if value, diags := expr.Value(nil); !diags.HasErrors() && (len(references) == 0 || s.project == nil) {
		return value
	} else if s.project == nil {
		return cty.DynamicVal
	}
	for _, traversal := range references {
		if len(traversal) > 1 {
			if attr, ok := traversal[1].(hcl.TraverseAttr); ok {
				s.resolve(traversal.RootName(), attr.Name)
			}
		}
	}
	here := cty.StringVal(".")
	value, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{
			"var":   cty.ObjectVal(s.values["var"]),
			"local": cty.ObjectVal(s.values["local"]),
			"path":  cty.ObjectVal(map[string]cty.Value{"module": here, "root": here}),
		},
		Functions: s.functions(),
	})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

func (s *scope) resolve(kind, name string) {
	values := s.values[kind]
	if _, done := values[name]; values == nil || done && values[name].IsKnown() {
		return
	} else if !done {
		values[name] = cty.DynamicVal // ends a cycle
		if expr := s.declarations()[kind+"."+name]; expr != nil {
			values[name] = s.evaluate(expr)
		}
	}
	if kind == "var" && !values[name].IsKnown() {
		s.lacks = name
	}
}

// functions are the few that such blocks commonly use. The full library would slow every start of the program.
func (s *scope) functions() map[string]function.Function {
	text := func(f func(string) (string, error)) function.Function {
		return function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.String}},
			Type:   function.StaticReturnType(cty.String),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				result, err := f(args[0].AsString())
				return cty.StringVal(result), err
			},
		})
	}
	pure := func(f func(string) string) function.Function {
		return text(func(arg string) (string, error) { return f(arg), nil })
	}
	return map[string]function.Function{
		"lower":      pure(strings.ToLower),
		"upper":      pure(strings.ToUpper),
		"trimspace":  pure(strings.TrimSpace),
		"chomp":      pure(func(arg string) string { return strings.TrimRight(arg, "\r\n") }),
		"basename":   pure(filepath.Base),
		"pathexpand": pure(func(arg string) string { return settings.Path("", arg) }),
		"abspath":    text(func(arg string) (string, error) { return filepath.Abs(settings.Path(s.project.Dir, arg)) }),
		"file": text(func(arg string) (string, error) {
			content, err := os.ReadFile(settings.Path(s.project.Dir, arg))
			return string(content), err
		}),
	}
}

// attribute evaluates an argument, or says why it cannot.
func (s *scope) attribute(attr *hcl.Attribute) (value cty.Value, reason string) {
	s.lacks = ""
	switch value = s.evaluate(attr.Expr); {
	case value.IsWhollyKnown():
		return value, ""
	case s.lacks != "":
		return value, fmt.Sprintf("%s needs var.%s, and TF_VAR_%[2]s is not set", position(attr.Range), s.lacks)
	}
	return value, position(attr.Range) + " has an expression that only OpenTofu can evaluate"
}

// body evaluates arguments, and nested blocks as objects. For each unknown argument it says why.
func (s *scope) body(body hcl.Body) (values settings.Values, reasons map[string]string) {
	values, reasons = settings.Values{}, map[string]string{}
	for name, attr := range attributes(body) {
		var reason string
		if values[name], reason = s.attribute(attr); reason != "" {
			reasons[name] = reason
		}
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			members, why := s.body(nested.Body)
			values[nested.Type] = cty.ObjectVal(members)
			for _, reason := range why {
				reasons[nested.Type] = max(reasons[nested.Type], reason)
			}
		}
	} else if list := values.Get("workspaces"); list.IsKnown() && list.Type().IsTupleType() && list.LengthInt() == 1 {
		values["workspaces"] = list.AsValueSlice()[0] // JSON may write a block as a list of one object
	}
	return values, reasons
}
