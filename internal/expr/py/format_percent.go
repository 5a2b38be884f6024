package py

import (
	"strings"
	"unicode"
)

// percentFormatter carries out Python's `format % arguments`.
type percentFormatter struct {
	WorkBudget
	rest      string
	arguments Value
	unused    []Value
}

// FormatOrModulo is Python's %: it formats if a is a string, and otherwise gives the remainder.
func FormatOrModulo(a, b Value) Value {
	if a.Kind == KindString {
		return Str(FormatPercent(a.Str, b))
	}
	return Modulo(a, b)
}

// FormatPercent is Python's `format % arguments`.
func FormatPercent(format string, arguments Value) string {
	f := percentFormatter{rest: format, arguments: arguments, unused: []Value{arguments.RequireDefined()}}
	if arguments.Kind == KindTuple {
		f.unused = arguments.Elements()
	}
	var b Buffer
	for {
		text, rest, found := strings.Cut(f.rest, "%")
		b.Add(text)
		if !found {
			break
		}
		f.rest = rest
		b.Add(f.directive())
	}
	// Python reports an unused argument, unless it is a list or a map: '' % {'a': 1} is no error.
	mayGoUnused := arguments.IsIterable() && arguments.Kind != KindTuple && arguments.Kind != KindString
	if len(f.unused) > 0 && !mayGoUnused {
		panic(Errorf("the format has fewer places than there are arguments"))
	}
	return b.String()
}

func (f *percentFormatter) take(options string, limit int) string {
	found := Leading(f.rest, options, limit)
	f.rest = f.rest[len(found):]
	return found
}

func (f *percentFormatter) next() Value {
	if len(f.unused) == 0 {
		panic(Errorf("the format has more places than there are arguments"))
	}
	argument := f.unused[0]
	f.unused = f.unused[1:]
	return argument
}

func (f *percentFormatter) size() (size int) {
	if f.take("*", 1) != "" {
		size = f.next().AsInt()
		CheckBytes(size)
		return size
	}
	size, f.rest = cutNumber(f.rest)
	return size
}

// directive reads what follows a % and returns the text for it.
func (f *percentFormatter) directive() string {
	if f.take("%", 1) != "" {
		return "%"
	}
	if f.take("(", 1) != "" {
		name, rest, _ := strings.Cut(f.rest, ")")
		f.Spend(len(f.arguments.Str))
		argument, ok := Item(f.arguments, Str(name))
		if !ok {
			panic(Errorf("the format has a name that the arguments lack"))
		}
		f.rest, f.unused = rest, []Value{argument}
	}
	flags := f.take("-+ #0", len(f.rest))
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	spec := formatSpec{align: '>', width: f.size(), precision: -1, alternate: has("#")}
	if f.take(".", 1) != "" {
		spec.precision = max(0, f.size())
	}
	f.take("hlL", 1)
	verb := f.take("srcadiuoxXeEfFgG", 1)
	if verb == "" {
		panic(Errorf("the format has an unknown or incomplete %% directive"))
	}
	spec.verb = verb[0]
	if has("-") || spec.width < 0 {
		spec.align, spec.width = '<', max(spec.width, -spec.width)
	} else if has("0") && !strings.Contains("srca", verb) {
		spec.align, spec.fill = '=', "0"
	}
	if has("+") {
		spec.sign = "+"
	} else if has(" ") {
		spec.sign = " "
	}
	argument := f.next()
	f.Spend(argument.Size() + spec.precision)
	return spec.percent(argument)
}

func (s formatSpec) percent(v Value) string {
	switch s.verb {
	case 's', 'r', 'a':
		return s.string(strReprOrASCII(v, s.verb))
	case 'c':
		if v.Kind == KindString && v.Length() == 1 {
			return s.pad("", v.Str, '>')
		}
		return s.pad("", Character(v), '>')
	case 'd', 'i', 'u':
		if v.Kind == KindFloat {
			v = Truncate(v.AsFloat())
		}
		fallthrough
	case 'o', 'x', 'X':
		if !v.IsInteger() {
			panic(v.WrongType("an integer for the format"))
		}
		return s.integer(v.AsBigInt())
	}
	return s.float(v.AsFloat())
}

// strReprOrASCII is Python's str, repr or ascii, by its first letter.
func strReprOrASCII(v Value, letter byte) string {
	switch letter {
	case 's':
		return v.Text()
	case 'r':
		return v.Repr()
	}
	return MapRuns(v.Repr(), func(r rune) bool { return r > unicode.MaxASCII }, func(run string) string {
		return Join(Each([]rune(run), EscapeRune), "")
	})
}
