package pyregex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxPatternBytes = 64 << 10
	maxGroupDepth   = 200
)

// scanner reads a pattern or a replacement, and keeps the first fault in it.
type scanner struct {
	rest string
	err  error
}

func (s *scanner) fail(reason string) {
	if s.err == nil {
		s.err = errors.New(reason)
	}
	s.rest = ""
}

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) next() rune {
	r, width := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[width:]
	return r
}

// take reads up to limit characters from a set.
func (s *scanner) take(set string, limit int) string {
	head := s.rest[:min(limit, len(s.rest))]
	head = head[:len(head)-len(strings.TrimLeft(head, set))]
	s.rest = s.rest[len(head):]
	return head
}

func (s *scanner) until(end string) string {
	text, rest, found := strings.Cut(s.rest, end)
	s.rest = rest
	if !found {
		s.fail("missing " + end)
	}
	return text
}

// flags are those of Python's inline flags that the translation applies itself.
type flags struct{ verbose, ascii bool }

type openGroup struct {
	start, number int
	outside       flags
}

// translator rewrites a pattern in .NET's syntax.
// Every group becomes a numbered one, since .NET counts named ones last.
type translator struct {
	scanner
	flags
	out    []byte
	open   []openGroup
	groups int
	names  map[string]int
	// atom is where in out the thing that a quantifier would repeat starts, or -1.
	atom    int
	started bool // something other than global flags has been read
}

func translate(p Pattern) (*translator, error) {
	t := &translator{scanner: scanner{rest: p.Source}, names: map[string]int{}, atom: -1}
	if len(p.Source) > maxPatternBytes {
		t.fail("the pattern is too long")
	}
	for t.rest != "" {
		t.step()
	}
	if len(t.open) > 0 {
		t.fail("missing )")
	}
	return t, t.err
}

func (t *translator) emit(text string, repeatable bool) {
	t.atom, t.started = -1, true
	if repeatable {
		t.atom = len(t.out)
	}
	t.out = append(t.out, text...)
}

func (t *translator) step() {
	switch r := t.next(); {
	case t.verbose && strings.ContainsRune(" \t\n\r\f\v", r):
	case t.verbose && r == '#':
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	case r == '\\':
		t.escape()
	case r == '[':
		t.emit(t.class(), true)
	case r == '(':
		t.openGroup()
	case r == ')':
		t.closeGroup()
	case r == '*' || r == '+' || r == '?':
		t.repeat(string(r))
	case r == '{':
		t.braces()
	case r == '.' || r == '^' || r == '$' || r == '|':
		t.emit(string(r), r == '.')
	default:
		t.emit(literal(r), true)
	}
}

func literal(r rune) string {
	if r < utf8.RuneSelf && !unicode.IsLetter(r) {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return string(r)
}

func (t *translator) braces() {
	before := t.rest
	low := t.take(digits, len(t.rest))
	bounds := low
	if t.accept(",") {
		bounds = "0" + low + "," + t.take(digits, len(t.rest))
	}
	if bounds != "" && t.accept("}") {
		t.repeat("{" + bounds + "}")
		return
	}
	t.rest = before
	t.emit(literal('{'), true)
}

func (t *translator) repeat(quantifier string) {
	switch {
	case t.atom < 0:
		t.fail("nothing to repeat")
	case t.accept("?"):
		quantifier += "?"
	case t.accept("+"):
		t.out = slices.Insert(t.out, t.atom, []byte("(?>")...)
		quantifier += ")"
	}
	t.emit(quantifier, false)
}

func (t *translator) push(opener string, number int) {
	if len(t.open) >= maxGroupDepth {
		t.fail("groups are nested too deeply")
	}
	t.open = append(t.open, openGroup{len(t.out), number, t.flags})
	t.emit(opener, false)
}

func (t *translator) openGroup() {
	for _, opener := range [...]string{"?:", "?=", "?!", "?<=", "?<!", "?>"} {
		if t.accept(opener) {
			t.push("("+opener, 0)
			return
		}
	}
	switch {
	case t.accept("?#"):
		t.until(")")
	case t.accept("?P="):
		t.backreference(t.names[t.until(")")])
	case t.accept("?("):
		name := t.until(")")
		number, err := strconv.Atoi(name)
		if err != nil {
			number = t.names[name]
		}
		if number < 1 || number > t.groups {
			t.fail("a condition refers to no group")
		}
		t.push("(?("+strconv.Itoa(number)+")", 0)
	case t.accept("?P<"):
		name := t.until(">")
		if !isIdentifier(name) || t.names[name] != 0 {
			t.fail("a group name is not valid or is used twice")
		}
		t.names[name] = t.groups + 1
		fallthrough
	case !strings.HasPrefix(t.rest, "?"):
		t.groups++
		t.push("(", t.groups)
	default:
		t.accept("?")
		t.inlineFlags()
	}
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != ""
}

func (t *translator) inlineFlags() {
	on, off := t.take("aimsux", len(t.rest)), ""
	if t.accept("-") {
		off = t.take("imsx", len(t.rest))
	}
	// The engine's own x would do no harm, as no space or # is left, and it keeps the list from being empty.
	engineFlags := "(?x" + strings.NewReplacer("a", "", "u", "").Replace(on)
	switch {
	case on+off == "":
		t.fail("unknown extension after (?; a named group is (?P<name>...)")
	case t.accept(":"):
		t.push(strings.TrimSuffix(engineFlags+"-"+off, "-")+":", 0)
	case off == "" && !t.started && t.accept(")"):
		t.out = append(t.out, engineFlags+")"...)
	default:
		t.fail("flags must be known ones, at the start of the pattern")
	}
	t.verbose = (t.verbose || strings.Contains(on, "x")) && !strings.Contains(off, "x")
	t.ascii = (t.ascii || strings.Contains(on, "a")) && !strings.Contains(on, "u")
}

func (t *translator) closeGroup() {
	if len(t.open) == 0 {
		t.fail("unbalanced )")
		return
	}
	group := t.open[len(t.open)-1]
	t.emit(")", false)
	t.open, t.flags, t.atom = t.open[:len(t.open)-1], group.outside, group.start
}

func (t *translator) backreference(number int) {
	isOpen := slices.ContainsFunc(t.open, func(g openGroup) bool { return g.number == number })
	if number < 1 || number > t.groups || isOpen {
		t.fail("a reference to a group that is not there")
	}
	t.emit(`\k<`+strconv.Itoa(number)+`>`, true)
}
