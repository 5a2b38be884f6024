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

	"tf-inventory/internal/userfile"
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
	return &scope{
		project:      p,
		declarations: sync.OnceValue(p.declarations),
		values:       map[string]settings.Values{"var": {}, "local": {}},
	}
}

// declarations returns nothing if a file cannot be read, since that file could override any value.
func (p *Project) declarations() declarations {
	blocks, err := p.blocks("",
		hcl.BlockHeaderSchema{Type: "variable", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "locals"})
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
	for _, name := range p.variableFiles() {
		if err := found.assignFrom(filepath.Join(p.Dir, name)); err != nil {
			return nil
		}
	}
	for flag, argument := range initArguments() {
		switch flag {
		case "var":
			found.assign(argument)
		case "var-file":
			if err := found.assignFrom(userfile.Resolve(p.Dir, argument)); err != nil {
				return nil
			}
		}
	}
	return found
}

// variableFiles names the files that Terraform loads by itself, in order.
func (p *Project) variableFiles() []string {
	names := []string{"terraform.tfvars", "terraform.tfvars.json"}
	names = slices.DeleteFunc(names, func(name string) bool { return !p.has(name) })
	for _, entry := range p.entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// assign takes NAME=VALUE.
func (d declarations) assign(assignment string) {
	name, value, _ := strings.Cut(assignment, "=")
	d["var."+name] = hcl.StaticExpr(cty.StringVal(value), hcl.Range{})
}

func (d declarations) assignFrom(path string) error {
	body, err := parseFile(path)
	if err != nil {
		return err
	}
	for name, attr := range attributes(body) {
		d["var."+name] = literal(attr.Expr)
	}
	return nil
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
	value, diags := expr.Value(nil)
	if !diags.HasErrors() && (len(references) == 0 || s.project == nil) {
		return value
	}
	if s.project == nil {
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
	value, diags = expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{
			"var":   cty.ObjectVal(s.values["var"]),
			"local": cty.ObjectVal(s.values["local"]),
			"path":  cty.ObjectVal(map[string]cty.Value{"module": here, "root": here}),
		},
		Functions: functions(s.project.Dir),
	})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// resolve evaluates a variable or a local, once. The kind is "var" or "local"; any other is passed over.
func (s *scope) resolve(kind, name string) {
	values := s.values[kind]
	if values == nil {
		return
	}
	if _, done := values[name]; !done {
		values[name] = cty.DynamicVal // ends a cycle
		if expr := s.declarations()[kind+"."+name]; expr != nil {
			values[name] = s.evaluate(expr)
		}
	}
	if kind == "var" && !values[name].IsKnown() {
		s.lacks = name
	}
}

// attribute evaluates an argument, or says why it cannot.
func (s *scope) attribute(attr *hcl.Attribute) (value cty.Value, reason string) {
	s.lacks = ""
	value = s.evaluate(attr.Expr)
	switch {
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
		value, reason := s.attribute(attr)
		values[name] = value
		if reason != "" {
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
		return values, reasons
	}
	// JSON may write a block as a list of one object.
	if list := values.Get("workspaces"); list.IsKnown() && list.Type().IsTupleType() && list.LengthInt() == 1 {
		values["workspaces"] = list.AsValueSlice()[0]
	}
	return values, reasons
}
