package builtin

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func versionTests() []lang.Function {
	return []lang.Function{
		{
			Name:      "version version_compare",
			Signature: `value version operator="eq" strict=null version_type=null`,
			Run:       versionTest,
		},
	}
}

func versionTest(c lang.Call) py.Value {
	strict, scheme := c.Arg("strict"), c.Arg("version_type")
	switch {
	case strict.Kind != py.KindNone && scheme.Kind != py.KindNone:
		panic(py.Errorf("takes strict or version_type, not both"))
	case !c.Subject().IsTruthy() || !c.Arg("version").IsTruthy():
		panic(py.Errorf("a version is empty"))
	case strict.IsTruthy():
		scheme = py.Str("strict")
	case !scheme.IsTruthy():
		scheme = py.Str("loose")
	}
	parsers := py.Meanings[func(string) py.Value]{
		{"loose", looseVersion}, {"strict", strictVersion},
		{"semver", semanticVersion}, {"semantic", semanticVersion}, {"pep440", pep440Version},
	}
	operators := py.Meanings[string]{
		{"==", "=="}, {"=", "=="}, {"eq", "=="}, {"!=", "!="}, {"<>", "!="}, {"ne", "!="},
		{"<", "<"}, {"lt", "<"}, {"<=", "<="}, {"le", "<="}, {">", ">"}, {"gt", ">"}, {">=", ">="}, {"ge", ">="},
	}
	parse := parsers.Choose(scheme, "version_type")
	operator := operators.Choose(c.Arg("operator"), "the operator")
	// Even == fails when a number meets a word.
	order := py.Compare(parse(c.Subject().Text()), parse(c.Arg("version").Text()))
	return py.Bool(py.ComparisonOperator(operator)(py.Int(order), py.Int(0)))
}

// Each scheme turns a version into a tuple that sorts as the version does.

var versionForms = sync.OnceValue(func() (forms struct{ loose, strict, semantic, pep440 *regexp.Regexp }) {
	const number, tag = `(0|[1-9]\d*)`, `(?:0|[1-9]\d*|\d*[a-zA-Z-][\da-zA-Z-]*)`
	forms.loose = regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`)
	forms.strict = regexp.MustCompile(`^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$`)
	forms.semantic = regexp.MustCompile(`^` + number + `\.` + number + `\.` + number +
		`(?:-(` + tag + `(?:\.` + tag + `)*))?(?:\+[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*)?$`)
	forms.pep440 = regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)` +
		`(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
		`(-\d+|[-_.]?(?:post|rev|r)[-_.]?\d*)?([-_.]?dev[-_.]?\d*)?(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$`)
	return forms
})

func versionParts(form *regexp.Regexp, version string) []string {
	parts := form.FindStringSubmatch(version)
	if parts == nil {
		panic(py.Errorf("a version does not have the form that its type needs"))
	}
	return parts[1:]
}

// lastNumber returns the digits that part ends in, or 0.
func lastNumber(part string) py.Value {
	return py.NumberOrWord("0" + part[len(strings.TrimRight(part, py.DecimalDigits)):])
}

func looseVersion(version string) py.Value {
	return py.Tuple(py.Each(versionForms().loose.FindAllString(version, py.MaxItems+1), py.NumberOrWord)...)
}

func strictVersion(version string) py.Value {
	parts := versionParts(versionForms().strict, version)
	release := py.Each(parts[:3], lastNumber)
	isFinal := py.Bool(parts[3] == "")
	return py.Tuple(append(release, isFinal, py.Str(parts[3]), lastNumber(parts[4]))...)
}

// versionTags orders the dotted tags of a version, with numbers before words or after them.
func versionTags(text string, numbersFirst bool, separators string) py.Value {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return py.Tuple(py.Each(words, func(tag string) py.Value {
		part := py.NumberOrWord(tag)
		return py.Tuple(py.Bool(part.IsInteger() != numbersFirst), part)
	})...)
}

func semanticVersion(version string) py.Value {
	parts := versionParts(versionForms().semantic, version)
	release := py.Each(parts[:3], lastNumber)
	isFinal := py.Bool(parts[3] == "")
	return py.Tuple(append(release, isFinal, versionTags(parts[3], true, "."))...)
}

func pep440Version(version string) py.Value {
	parts := versionParts(versionForms().pep440, py.Lower(py.TrimSpace(version)))
	epoch, stage, stageNumber, post, dev, local := parts[0], parts[2], parts[3], parts[4], parts[5], parts[6]
	release := py.Each(strings.Split(parts[1], "."), lastNumber)
	for len(release) > 0 && !release[len(release)-1].IsTruthy() {
		release = release[:len(release)-1]
	}
	const candidate, final = 2, 3
	rank := final
	switch {
	case stage != "":
		rank = slices.Index([]byte("ab"), stage[0])
		if rank < 0 {
			rank = candidate
		}
	case post == "" && dev != "":
		rank = -1
	}
	return py.Tuple(lastNumber(epoch), py.Tuple(release...), py.Int(rank), lastNumber(stageNumber),
		py.Bool(post != ""), lastNumber(post), py.Bool(dev == ""), lastNumber(dev), versionTags(local, false, "-_."))
}
