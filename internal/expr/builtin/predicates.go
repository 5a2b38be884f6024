package builtin

import (
	"math"
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func isKind(k py.Kind) func(py.Value) bool { return func(v py.Value) bool { return v.Kind == k } }

func isUndefined(v py.Value) bool {
	if v.IsUnknown() && v.Flavor != py.FlavorDefined {
		panic(py.ErrUnknown)
	}
	return v.IsMissing() || v.RequireDefined().Kind == py.KindBlank
}

func valueTests() []lang.Function {
	return []lang.Function{
		{Name: "defined", Signature: "value", SeesUndefined: true, Run: testDefined},
		{Name: "undefined", Signature: "value", SeesUndefined: true, Run: testUndefined},
		lang.Predicate("none", isKind(py.KindNone)),
		lang.Predicate("boolean", isKind(py.KindBool)),
		lang.Predicate("integer", isKind(py.KindInt)),
		lang.Predicate("float", isKind(py.KindFloat)),
		lang.Predicate("string", isKind(py.KindString)),
		lang.Predicate("mapping", isKind(py.KindMap)),
		lang.Predicate("number", py.Value.IsNumber),
		lang.Predicate("iterable", py.Value.IsIterable),
		lang.Predicate("sequence", py.Value.IsIterable),
		lang.Predicate("callable", func(v py.Value) bool { return v.Kind == py.KindMethod || v.Kind == py.KindBlank }),
		lang.Predicate("true", func(v py.Value) bool { return v.Kind == py.KindBool && v.IsTruthy() }),
		lang.Predicate("false", func(v py.Value) bool { return v.Kind == py.KindBool && !v.IsTruthy() }),
		lang.Predicate("vault_encrypted", func(py.Value) bool { return false }), // JSON has no such values
		lang.Predicate("escaped", func(v py.Value) bool { return v.Flavor == py.FlavorMarkup }),
		lang.Predicate("lower", func(v py.Value) bool { return py.IsLower(v.Text()) }),
		lang.Predicate("upper", func(v py.Value) bool { return py.IsUpper(v.Text()) }),
		lang.Predicate("even", func(v py.Value) bool { return py.Equal(py.FormatOrModulo(v, py.Int(2)), py.Int(0)) }),
		lang.Predicate("odd", func(v py.Value) bool { return py.Equal(py.FormatOrModulo(v, py.Int(2)), py.Int(1)) }),
		lang.Predicate("nan isnan", func(v py.Value) bool { return v.Kind == py.KindFloat && math.IsNaN(v.AsFloat()) }),
		lang.Predicate("any", func(v py.Value) bool { return slices.ContainsFunc(v.Elements(), py.Value.IsTruthy) }),
		lang.Predicate("all", func(v py.Value) bool {
			return !slices.ContainsFunc(v.Elements(), func(item py.Value) bool { return !item.IsTruthy() })
		}),
		{Name: "filter", Signature: "value", Run: isFilterName},
		{Name: "test", Signature: "value", Run: isTestName},
		lang.Relation("truthy", "value convert_bool=false", isTruthy),
		lang.Relation("falsy", "value convert_bool=false", func(v, convert py.Value) bool {
			return !isTruthy(v, convert)
		}),
		lang.Relation("divisibleby", "value num", func(a, b py.Value) bool {
			return py.Equal(py.FormatOrModulo(a, b), py.Int(0))
		}),
	}
}

func testDefined(c lang.Call) py.Value { return py.Bool(!isUndefined(c.Subject())) }

func testUndefined(c lang.Call) py.Value { return py.Bool(isUndefined(c.Subject())) }

func isFilterName(c lang.Call) py.Value { return py.Bool(c.Library.Filters().Has(c.Subject().Text())) }

func isTestName(c lang.Call) py.Value { return py.Bool(c.Library.Tests().Has(c.Subject().Text())) }

func comparisonTests() []lang.Function {
	return []lang.Function{
		operatorTest("eq equalto ==", "a b /", py.Equal),
		operatorTest("ne !=", "a b /", py.ComparisonOperator("!=")),
		operatorTest("lt lessthan <", "a b /", py.ComparisonOperator("<")),
		operatorTest("le <=", "a b /", py.ComparisonOperator("<=")),
		operatorTest("gt greaterthan >", "a b /", py.ComparisonOperator(">")),
		operatorTest("ge >=", "a b /", py.ComparisonOperator(">=")),
		operatorTest("in", "value seq", py.ComparisonOperator("in")),
		operatorTest("contains", "seq value", py.Contains),
		lang.Relation("subset issubset", "a b", isSubset),
		lang.Relation("superset issuperset", "a b", func(a, b py.Value) bool { return isSubset(b, a) }),
		lang.Relation("sameas", "value other", func(a, b py.Value) bool { return a.Kind == b.Kind && py.Equal(a, b) }),
	}
}

// operatorTest makes the test of an operator.
// Unlike the operator, it fails on an undefined item that the answer does not depend on.
func operatorTest(name, signature string, holds func(a, b py.Value) bool) lang.Function {
	return lang.Relation(name, signature, func(a, b py.Value) bool {
		return holds(a.RequireAllDefined(), b.RequireAllDefined())
	})
}

func isTruthy(v, convertBool py.Value) bool {
	if convertBool.IsTruthy() && v.Kind == py.KindString {
		word := py.Lower(py.TrimSpace(v.Str))
		if slices.Contains([]string{"n", "no", "off", "0", "false", "f"}, word) {
			return false
		}
	}
	return v.IsTruthy()
}

func isSubset(a, b py.Value) bool {
	members := py.Each(a.DefinedElements(), py.Value.RequireHashable)
	all := setOf(py.Each(b.DefinedElements(), py.Value.RequireHashable))
	return !slices.ContainsFunc(members, func(member py.Value) bool { return !all.has(member) })
}
