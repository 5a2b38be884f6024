package expr

import (
	"strings"
	"unicode"
)

// percentFormatter carries out Python's `format % arguments`.
type percentFormatter struct {
	work
	rest      string
	arguments value
	unused    []value
}

// percentOperator is Python's %: it formats if a is a string, and otherwise gives the remainder.
func percentOperator(a, b value) value {
	if a.kind == kindString {
		return str(percentFormat(a.str, b))
	}
	return modulo(a, b)
}

// percentFormat is Python's `format % arguments`.
func percentFormat(format string, arguments value) string {
	f := percentFormatter{rest: format, arguments: arguments, unused: []value{arguments.defined()}}
	if arguments.kind == kindTuple {
		f.unused = arguments.elements()
	}
	var b buffer
	for {
		text, rest, found := strings.Cut(f.rest, "%")
		b.add(text)
		if !found {
			break
		}
		f.rest = rest
		b.add(f.directive())
	}
	// Python lets an argument go unused if it can be indexed, as a map of names can.
	if len(f.unused) > 0 && (!arguments.isIterable() || arguments.kind == kindTuple || arguments.kind == kindString) {
		panic(errorf("the format has fewer places than there are arguments"))
	}
	return b.String()
}

func (f *percentFormatter) take(options string, limit int) string {
	found := leading(f.rest, options, limit)
	f.rest = f.rest[len(found):]
	return found
}

func (f *percentFormatter) next() value {
	if len(f.unused) == 0 {
		panic(errorf("the format has more places than there are arguments"))
	}
	argument := f.unused[0]
	f.unused = f.unused[1:]
	return argument
}

func (f *percentFormatter) size() (size int) {
	if f.take("*", 1) != "" {
		size = f.next().int()
		checkBytes(size)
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
		f.spend(len(f.arguments.str))
		argument, ok := item(f.arguments, str(name))
		if !ok {
			panic(errorf("the format has a name that the arguments lack"))
		}
		f.rest, f.unused = rest, []value{argument}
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
		panic(errorf("the format has an unknown or incomplete %% directive"))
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
	f.spend(argument.size() + spec.precision)
	return spec.percent(argument)
}

func (s formatSpec) percent(v value) string {
	switch s.verb {
	case 's', 'r', 'a':
		return s.string(converted(v, s.verb))
	case 'c':
		if v.kind == kindString && v.length() == 1 {
			return s.pad("", v.str, '>')
		}
		return s.pad("", character(v), '>')
	case 'd', 'i', 'u':
		if v.kind == kindFloat {
			v = truncate(v.float())
		}
		fallthrough
	case 'o', 'x', 'X':
		if !v.isInteger() {
			panic(v.wrongType("an integer for the format"))
		}
		return s.integer(v.big())
	}
	return s.float(v.float())
}

// converted is Python's str, repr or ascii, by its first letter.
func converted(v value, letter byte) string {
	switch letter {
	case 's':
		return v.text()
	case 'r':
		return v.repr()
	}
	return mapRuns(v.repr(), func(r rune) bool { return r > unicode.MaxASCII }, func(run string) string {
		return join(each([]rune(run), escapeRune), "")
	})
}
