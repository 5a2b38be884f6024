package pyformat

import (
	"strings"
	"unicode"

	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/expr/pytext"
)

// percentFormatter carries out Python's `format % arguments`.
type percentFormatter struct {
	py.WorkBudget
	rest      string
	arguments py.Value
	unused    []py.Value
}

// Modulo is Python's %: it formats if a is a string, and otherwise gives the remainder.
func Modulo(a, b py.Value) py.Value {
	if a.Kind == py.KindString {
		return py.Str(Percent(a.Str, b))
	}
	return py.Modulo(a, b)
}

// Percent is Python's `format % arguments`.
func Percent(format string, arguments py.Value) string {
	f := percentFormatter{rest: format, arguments: arguments, unused: []py.Value{arguments.RequireDefined()}}
	if arguments.Kind == py.KindTuple {
		f.unused = arguments.Elements()
	}
	var b py.Buffer
	for {
		text, rest, found := strings.Cut(f.rest, "%")
		b.Add(text)
		if !found {
			break
		}
		f.rest = rest
		b.Add(f.directive())
	}
	// Python lets an argument go unused if it can be indexed, as a map of names can.
	mayGoUnused := arguments.IsIterable() && arguments.Kind != py.KindTuple && arguments.Kind != py.KindString
	if len(f.unused) > 0 && !mayGoUnused {
		panic(py.Errorf("the format has fewer places than there are arguments"))
	}
	return b.String()
}

func (f *percentFormatter) take(options string, limit int) string {
	found := pytext.Leading(f.rest, options, limit)
	f.rest = f.rest[len(found):]
	return found
}

func (f *percentFormatter) next() py.Value {
	if len(f.unused) == 0 {
		panic(py.Errorf("the format has more places than there are arguments"))
	}
	argument := f.unused[0]
	f.unused = f.unused[1:]
	return argument
}

func (f *percentFormatter) size() (size int) {
	if f.take("*", 1) != "" {
		size = f.next().AsInt()
		py.CheckBytes(size)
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
		argument, ok := py.Item(f.arguments, py.Str(name))
		if !ok {
			panic(py.Errorf("the format has a name that the arguments lack"))
		}
		f.rest, f.unused = rest, []py.Value{argument}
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
		panic(py.Errorf("the format has an unknown or incomplete %% directive"))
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

func (s formatSpec) percent(v py.Value) string {
	switch s.verb {
	case 's', 'r', 'a':
		return s.string(strReprOrASCII(v, s.verb))
	case 'c':
		if v.Kind == py.KindString && v.Length() == 1 {
			return s.pad("", v.Str, '>')
		}
		return s.pad("", Character(v), '>')
	case 'd', 'i', 'u':
		if v.Kind == py.KindFloat {
			v = py.Truncate(v.AsFloat())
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
func strReprOrASCII(v py.Value, letter byte) string {
	switch letter {
	case 's':
		return v.Text()
	case 'r':
		return v.Repr()
	}
	return pytext.MapRuns(v.Repr(), func(r rune) bool { return r > unicode.MaxASCII }, func(run string) string {
		return py.Join(py.Each([]rune(run), py.EscapeRune), "")
	})
}
