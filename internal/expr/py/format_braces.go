package py

import (
	"strings"
)

// braceFormatter carries out Python's str.format.
type braceFormatter struct {
	WorkBudget
	attribute  AttributeFunc
	positional []Value
	named      *Collection
	// counted is how many {} have been filled, and numbered whether a {0} has. A format cannot have both.
	counted  int
	numbered bool
}

// AttributeFunc is Python's getattr, which a field such as {0.year} needs.
type AttributeFunc func(owner Value, name string) (Value, bool)

// FormatBraces is Python's str.format.
func FormatBraces(format string, positional []Value, named *Collection, attribute AttributeFunc) string {
	if named == nil {
		named = &Collection{}
	}
	f := &braceFormatter{positional: positional, named: named, attribute: attribute}
	return f.expand(format, 0)
}

func (f *braceFormatter) expand(format string, depth int) string {
	var b Buffer
	for {
		at := strings.IndexAny(format, "{}")
		if at < 0 {
			b.Add(format)
			return b.String()
		}
		b.Add(format[:at])
		format = format[at:]
		if len(format) > 1 && format[1] == format[0] {
			b.Add(format[:1])
			format = format[2:]
			continue
		}
		end := closingBrace(format)
		if end <= 0 || depth > 1 {
			panic(Errorf("the braces of the format do not match, or nest too deeply"))
		}
		b.Add(f.field(format[1:end], depth))
		format = format[end+1:]
	}
}

// closingBrace returns the position of the brace that closes the one that s starts with, or at most 0.
func closingBrace(s string) int {
	open := 0
	return strings.IndexFunc(s, func(r rune) bool {
		switch r {
		case '{':
			open++
		case '}':
			open--
		}
		return open <= 0
	})
}

// cutAny splits s before the first of the given characters, or at its end.
func cutAny(s, characters string) (before, rest string) {
	if at := strings.IndexAny(s, characters); at >= 0 {
		return s[:at], s[at:]
	}
	return s, ""
}

// field fills in name[key].attribute!conversion:spec.
func (f *braceFormatter) field(text string, depth int) string {
	name, rest := cutAny(text, ".[!:")
	v, ok := f.argument(name)
	f.Spend(v.Size())
	for ok && Leading(rest, ".[", 1) != "" {
		if rest[0] == '.' {
			name, rest = cutAny(rest[1:], ".[!:")
			v, ok = f.attribute(v, name)
			continue
		}
		name, rest, ok = strings.Cut(rest[1:], "]")
		if ok {
			v, ok = Item(v, NumberOrWord(name))
		}
	}
	if !ok {
		panic(Errorf("the format has a place that no argument fills"))
	}
	if len(rest) > 1 && rest[0] == '!' && strings.Contains("sra", rest[1:2]) {
		v, rest = Str(strReprOrASCII(v, rest[1])), rest[2:]
	}
	spec, hasSpec := strings.CutPrefix(rest, ":")
	if !hasSpec && rest != "" {
		panic(badFormat())
	}
	return formatValue(v, f.expand(spec, depth+1), &f.WorkBudget)
}

func (f *braceFormatter) argument(name string) (Value, bool) {
	key := NumberOrWord(name)
	switch {
	case name == "":
		key = Int(f.counted)
		f.counted++
	case key.IsInteger():
		f.numbered = true
	default:
		return f.named.Get(key)
	}
	if f.numbered && f.counted > 0 {
		panic(Errorf("the format mixes {} with numbered places"))
	}
	return Nth(f.positional, key.AsInt())
}
