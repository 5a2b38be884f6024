package expr

import (
	"strings"
	"testing"

	"tf-inventory/internal/expr/py"
)

func TestSourceLimits(t *testing.T) {
	const n = py.MaxNesting + 1
	for _, source := range []string{
		strings.Repeat("(", n) + "1" + strings.Repeat(")", n),
		strings.Repeat("[", n),
		strings.Repeat("not ", n) + "1",
		strings.Repeat("-", n) + "1",
		strings.Repeat("1 if 0 else ", n) + "1",
		strings.Repeat("a | d(", n),
		"1" + strings.Repeat("+1", py.MaxSourceBytes/2),
	} {
		if _, err := Compile(source); err == nil || !strings.Contains(err.Error(), "than the limit") {
			t.Errorf("%.20s: got %v", source, err)
		}
	}
}

func TestEvaluationLimits(t *testing.T) {
	const long, many = "('a' * 1000000)", "(range(5000) | list)"
	for _, source := range []string{
		"'ab' * 10 ** 9", "[1] * 10 ** 30", "range(10 ** 12)",
		"[[[name] * 1000] * 1000] * 1000", "9 ** (9 ** 9)", "(10 ** 4000) * (10 ** 4000)",
		"name" + strings.Repeat(" | batch(1)", py.MaxNesting+1),
		"('[' * 500 ~ ']' * 500) | from_json",
		long + " | replace('a', " + long + ")", long + " | regex_replace('a', " + long + ")",
		many + " | join(" + long + ")",
		"(" + long + " * 2) | list", "(" + long + " * 2).split('a')",
		"('\\n' * 9999) | indent(" + long + ", true, true)",
		"name | center(10 ** 10)", "name.zfill(10 ** 10)", "'%9999999999d' % 1",
		"'%.*f' % (10 ** 10, 1.0)", "'{:9999999999}'.format(1)",
		"('{0}' * 99).format(" + long + ")", "[[1]] | to_json(indent=10 ** 10)",
		"name | comment(prefix_count=10 ** 10)",
		many + " | product(" + many + ")", "[1, 2] | product(repeat=99)",
		"range(20) | permutations", many + " | combinations(2500)",
		"[1] | batch(10 ** 10, 0)", "[1] | slice(10 ** 10)", "'\\t'.expandtabs(10 ** 10)",
		many + " | map('center', 10000000)", "range(99999) | select('in', range(99999))",
		"([[1]] * 99999) | sum(start=[])",
		long + strings.Repeat(" | upper", 200), "('{0:.0}' * 9999).format(" + long + ")",
		"('%(a).0s' * 9999) % {'a': " + long + "}",
		"('a' * 40 ~ 'b') is match('(a+)+$')",
		// Nothing hides a limit.
		"name | default(name | center(10 ** 10))",
	} {
		if _, err := evaluate(source); !IsLimit(err) {
			t.Errorf("%.70s: got %v", source, err)
		}
	}
}

func TestLargeValuesWithinTheLimits(t *testing.T) {
	checkResults(t, map[string]string{
		strings.Repeat("(", 150) + "1" + strings.Repeat(")", 150): "1",
		"0" + strings.Repeat(" + 1", 10000):                       "10000",
		"('a' * 5000000) | upper | length":                        "5000000",
		"range(50000) | map('string') | unique | sort | length":   "50000",
		"dict(range(50000) | zip(range(50000)))[49999]":           "49999",
		"(10 ** 4000) | string | length":                          "4001",
		"('9' * 4300) | int | string | length":                    "4300",
		"[] * 10 ** 30":                                           "[]",
	})
}
