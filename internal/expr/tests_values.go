package expr

import (
	"math"
	"slices"
)

func isKind(k kind) func(value) bool { return func(v value) bool { return v.kind == k } }

func isUndefined(v value) bool {
	if v.isUnknown() && v.flavor != defined {
		panic(errUnknown)
	}
	return v.isAbsent() || v.defined().kind == kindBlank
}

func valueTests() []function {
	return []function{
		{name: "defined", signature: "value", seesUndefined: true, run: testDefined},
		{name: "undefined", signature: "value", seesUndefined: true, run: testUndefined},
		predicate("none", isKind(kindNone)),
		predicate("boolean", isKind(kindBool)),
		predicate("integer", isKind(kindInt)),
		predicate("float", isKind(kindFloat)),
		predicate("string", isKind(kindString)),
		predicate("mapping", isKind(kindMap)),
		predicate("number", value.isNumber),
		predicate("iterable", value.isIterable),
		predicate("sequence", value.isIterable),
		predicate("callable", func(v value) bool { return v.kind == kindMethod || v.kind == kindBlank }),
		predicate("true", func(v value) bool { return v.kind == kindBool && v.truth() }),
		predicate("false", func(v value) bool { return v.kind == kindBool && !v.truth() }),
		predicate("vault_encrypted", func(value) bool { return false }), // JSON has no such values
		predicate("escaped", func(v value) bool { return v.flavor == markup }),
		predicate("lower", func(v value) bool { return isLower(v.text()) }),
		predicate("upper", func(v value) bool { return isUpper(v.text()) }),
		predicate("even", func(v value) bool { return equal(percentOperator(v, integer(2)), integer(0)) }),
		predicate("odd", func(v value) bool { return equal(percentOperator(v, integer(2)), integer(1)) }),
		predicate("nan isnan", func(v value) bool { return v.kind == kindFloat && math.IsNaN(v.float()) }),
		predicate("any", func(v value) bool { return slices.ContainsFunc(v.elements(), value.truth) }),
		predicate("all", func(v value) bool {
			return !slices.ContainsFunc(v.elements(), func(item value) bool { return !item.truth() })
		}),
		{name: "filter", signature: "value", run: isFilterName},
		{name: "test", signature: "value", run: isTestName},
		relation("truthy", "value convert_bool=false", isTruthy),
		relation("falsy", "value convert_bool=false", func(v, convert value) bool { return !isTruthy(v, convert) }),
		relation("divisibleby", "value num", func(a, b value) bool { return equal(percentOperator(a, b), integer(0)) }),
	}
}

func testDefined(c call) value { return boolean(!isUndefined(c.subject())) }

func testUndefined(c call) value { return boolean(isUndefined(c.subject())) }

func isFilterName(c call) value { return boolean(c.Library.Filters().Has(c.subject().text())) }

func isTestName(c call) value { return boolean(c.Library.Tests().Has(c.subject().text())) }

func comparisonTests() []function {
	return []function{
		comparing("eq equalto ==", "a b /", equal),
		comparing("ne !=", "a b /", comparison("!=")),
		comparing("lt lessthan <", "a b /", comparison("<")),
		comparing("le <=", "a b /", comparison("<=")),
		comparing("gt greaterthan >", "a b /", comparison(">")),
		comparing("ge >=", "a b /", comparison(">=")),
		comparing("in", "value seq", comparison("in")),
		comparing("contains", "seq value", contains),
		relation("subset issubset", "a b", isSubset),
		relation("superset issuperset", "a b", func(a, b value) bool { return isSubset(b, a) }),
		relation("sameas", "value other", func(a, b value) bool { return a.kind == b.kind && equal(a, b) }),
	}
}

// comparing makes the test of an operator.
// Unlike the operator, it fails on an undefined item that the answer does not depend on.
func comparing(name, signature string, holds func(a, b value) bool) function {
	return relation(name, signature, func(a, b value) bool { return holds(a.definedThroughout(), b.definedThroughout()) })
}

func isTruthy(v, convertBool value) bool {
	if convertBool.truth() && v.kind == kindString {
		if word := lower(trimSpace(v.str)); slices.Contains([]string{"n", "no", "off", "0", "false", "f"}, word) {
			return false
		}
	}
	return v.truth()
}

func isSubset(a, b value) bool {
	members, all := each(a.items(), value.hashable), setOf(each(b.items(), value.hashable))
	return !slices.ContainsFunc(members, func(member value) bool { return !all.has(member) })
}
