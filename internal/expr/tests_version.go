package expr

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

func versionTests() []function {
	return []function{
		{name: "version version_compare", signature: `value version operator="eq" strict=null version_type=null`, run: versionTest},
	}
}

func versionTest(c call) value {
	strict, scheme := c.arg("strict"), c.arg("version_type")
	switch {
	case strict.kind != kindNone && scheme.kind != kindNone:
		panic(errorf("takes strict or version_type, not both"))
	case !c.subject().truth() || !c.arg("version").truth():
		panic(errorf("a version is empty"))
	case strict.truth():
		scheme = str("strict")
	case !scheme.truth():
		scheme = str("loose")
	}
	parsers := Meanings[func(string) value]{
		{"loose", looseVersion}, {"strict", strictVersion},
		{"semver", semanticVersion}, {"semantic", semanticVersion}, {"pep440", pep440Version},
	}
	operators := Meanings[string]{
		{"==", "=="}, {"=", "=="}, {"eq", "=="}, {"!=", "!="}, {"<>", "!="}, {"ne", "!="},
		{"<", "<"}, {"lt", "<"}, {"<=", "<="}, {"le", "<="}, {">", ">"}, {"gt", ">"}, {">=", ">="}, {"ge", ">="},
	}
	parse := parsers.Choose(scheme, "version_type")
	operator := operators.Choose(c.arg("operator"), "the operator")
	// Even == fails when a number meets a word.
	order := compare(parse(c.subject().text()), parse(c.arg("version").text()))
	return boolean(comparison(operator)(integer(order), integer(0)))
}

// Each scheme turns a version into a tuple that sorts as the version does.

var versionForms = sync.OnceValue(func() (forms struct{ loose, strict, semantic, pep440 *regexp.Regexp }) {
	const number, tag = `(0|[1-9]\d*)`, `(?:0|[1-9]\d*|\d*[a-zA-Z-][\da-zA-Z-]*)`
	forms.loose = regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`)
	forms.strict = regexp.MustCompile(`^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$`)
	forms.semantic = regexp.MustCompile(`^` + number + `\.` + number + `\.` + number +
		`(?:-(` + tag + `(?:\.` + tag + `)*))?(?:\+[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*)?$`)
	forms.pep440 = regexp.MustCompile(`^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?` +
		`(-\d+|[-_.]?(?:post|rev|r)[-_.]?\d*)?([-_.]?dev[-_.]?\d*)?(?:\+([a-z\d]+(?:[-_.][a-z\d]+)*))?$`)
	return forms
})

func versionParts(form *regexp.Regexp, version string) []string {
	parts := form.FindStringSubmatch(version)
	if parts == nil {
		panic(errorf("a version does not have the form that its type needs"))
	}
	return parts[1:]
}

// numberOrWord returns a number if part is all digits, and otherwise a string.
func numberOrWord(part string) value {
	if n, ok := parseDigits(part, 10); ok && part[0] != '+' && part[0] != '-' {
		return n
	}
	return str(part)
}

// lastNumber returns the digits that part ends in, or 0.
func lastNumber(part string) value {
	return numberOrWord("0" + part[len(strings.TrimRight(part, decimalDigits)):])
}

func looseVersion(version string) value {
	return tuple(each(versionForms().loose.FindAllString(version, maxItems+1), numberOrWord)...)
}

func strictVersion(version string) value {
	parts := versionParts(versionForms().strict, version)
	return tuple(append(each(parts[:3], lastNumber), boolean(parts[3] == ""), str(parts[3]), lastNumber(parts[4]))...)
}

// tags orders the dotted tags of a version, with numbers before words or after them.
func tags(text string, numbersFirst bool, separators string) value {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return tuple(each(words, func(tag string) value {
		part := numberOrWord(tag)
		return tuple(boolean(part.isInteger() != numbersFirst), part)
	})...)
}

func semanticVersion(version string) value {
	parts := versionParts(versionForms().semantic, version)
	return tuple(append(each(parts[:3], lastNumber), boolean(parts[3] == ""), tags(parts[3], true, "."))...)
}

func pep440Version(version string) value {
	parts := versionParts(versionForms().pep440, lower(trimSpace(version)))
	epoch, stage, stageNumber, post, dev, local := parts[0], parts[2], parts[3], parts[4], parts[5], parts[6]
	release := each(strings.Split(parts[1], "."), lastNumber)
	for len(release) > 0 && !release[len(release)-1].truth() {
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
	return tuple(lastNumber(epoch), tuple(release...), integer(rank), lastNumber(stageNumber),
		boolean(post != ""), lastNumber(post), boolean(dev == ""), lastNumber(dev), tags(local, false, "-_."))
}
