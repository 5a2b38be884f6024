package pyregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	digits      = "0123456789"
	octalDigits = "01234567"
)

// category returns the inside of the class that \d, \s or \w stands for, or "" for another letter.
func (t *translator) category(letter byte) string {
	at := strings.IndexByte("dDsSwW", letter)
	switch {
	case at < 0:
		return ""
	case t.ascii:
		return [...]string{`0-9`, `\x20\t-\r`, `a-zA-Z0-9_`}[at/2]
	}
	return [...]string{`\d`, `\s\x1c-\x1f`, `\p{L}\p{N}_`}[at/2]
}

// acceptCategory reads the letter of \d, \s, \w or their opposites.
func (t *translator) acceptCategory() (set string, negated bool) {
	if t.rest != "" {
		set = t.category(t.rest[0])
		if set != "" {
			negated = unicode.IsUpper(t.next())
		}
	}
	return set, negated
}

func (t *translator) escape() {
	word := "[" + t.category('w') + "]"
	set, negated := t.acceptCategory()
	switch {
	case negated:
		t.emit("[^"+set+"]", true)
	case set != "":
		t.emit("["+set+"]", true)
	case t.accept("A"):
		t.emit(`\A`, false)
	case t.accept("Z") || t.accept("z"):
		t.emit(`\z`, false)
	case t.accept("b"):
		t.emit(strings.ReplaceAll(`(?:(?<=w)(?!w)|(?<!w)(?=w))`, "w", word), false)
	case t.accept("B"):
		t.emit(strings.ReplaceAll(`(?:(?<=w)(?=w)|(?<!w)(?!w))`, "w", word), false)
	default:
		if number := t.groupNumber(); number > 0 {
			t.backreference(number)
		} else {
			t.emit(literal(t.escapedCharacter()), true)
		}
	}
}

// groupNumber reads the one or two digits of a reference after a backslash.
// It returns 0 for an octal escape or no digits.
func (s *scanner) groupNumber() int {
	ahead := *s
	if octal := ahead.take(octalDigits, 3); len(octal) == 3 || strings.HasPrefix(octal, "0") {
		return 0
	}
	number, _ := strconv.Atoi(s.take(digits, 2))
	return number
}

// simpleEscape reads what follows the backslash of \n and its like, or of an octal escape.
func (s *scanner) simpleEscape() (rune, bool) {
	if letter := s.take(`abfnrtv\`, 1); letter != "" {
		return rune("\a\b\f\n\r\t\v\\"[strings.Index(`abfnrtv\`, letter)]), true
	}
	octal := s.take(octalDigits, 3)
	code, err := strconv.ParseUint(octal, 8, 8)
	if err != nil && octal != "" {
		s.fail("an octal escape is out of range")
	}
	return rune(code), octal != ""
}

func (s *scanner) escapedCharacter() rune {
	if r, ok := s.simpleEscape(); ok {
		return r
	}
	if letter := s.take("xuU", 1); letter != "" {
		width := 2 << strings.Index("xuU", letter)
		hex := s.take(digits+"abcdefABCDEF", width)
		code, err := strconv.ParseUint(hex, 16, 31)
		if err != nil || len(hex) < width || code > unicode.MaxRune {
			s.fail("an incomplete escape")
		}
		return rune(code)
	}
	return s.escapedPunctuation()
}

func (s *scanner) escapedPunctuation() rune {
	if s.rest == "" {
		s.fail("a backslash at the end")
	}
	r := s.next()
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		s.fail("an unknown escape")
	}
	return r
}

// class translates what follows a [.
func (t *translator) class() string {
	negated := t.accept("^")
	var members string
	var alternatives []string // \W and its like cannot stand inside another class
	for first := true; first || !t.accept("]"); first = false {
		if t.rest == "" {
			t.fail("missing ]")
			return ""
		}
		low, set, opposite := t.classMember()
		switch {
		case len(t.rest) > 1 && t.rest[1] != ']' && t.accept("-"):
			high, highSet, _ := t.classMember()
			if set != "" || highSet != "" || high < low {
				t.fail("a bad character range")
			}
			members += literal(low) + "-" + literal(high)
		case opposite:
			alternatives = append(alternatives, "[^"+set+"]")
		case set != "":
			members += set
		default:
			members += literal(low)
		}
	}
	if alternatives == nil && negated {
		return "[^" + members + "]"
	}
	if members != "" {
		alternatives = append(alternatives, "["+members+"]")
	}
	switch union := strings.Join(alternatives, "|"); {
	case negated:
		return `(?:(?!` + union + `)[\s\S])`
	case len(alternatives) > 1:
		return "(?>" + union + ")"
	default:
		return union
	}
}

func (t *translator) classMember() (r rune, set string, negated bool) {
	if !t.accept(`\`) {
		return t.next(), "", false
	}
	set, negated = t.acceptCategory()
	if set == "" {
		r = t.escapedCharacter()
	}
	return r, set, negated
}
