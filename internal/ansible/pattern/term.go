package pattern

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// An operation is what a term does with its hosts. Terms apply in the order of these constants.
type operation int

const (
	add operation = iota
	intersect
	exclude
)

// A term is one part of a pattern, such as `!web*[0]`.
type term struct {
	text      string
	operation operation
	// name is the text without its `&` or `!` and its subscript.
	name string
	// matches is nil if the name has no wildcard and is no regular expression.
	matches   matcher
	subscript *subscript
}

// A subscript is `[first]` or `[first:last]`. Both ends count, and a negative position counts from the end.
type subscript struct {
	first, last int
	isRange     bool
}

func parseTerm(text string) (term, error) {
	t := term{text: text, name: text}
	switch text[0] {
	case '&':
		t.operation, t.name = intersect, text[1:]
	case '!':
		t.operation, t.name = exclude, text[1:]
	}
	if t.name == "" {
		return t, errors.New("a name must follow, with no space before it")
	}
	var err error
	if t.name[0] == '~' {
		t.matches, err = compileRegex(t.name[1:])
		return t, err
	}
	t.name, t.subscript = cutSubscript(t.name)
	if strings.ContainsAny(t.name, "*?[") {
		t.matches, err = compileGlob(t.name)
	}
	return t, err
}

// subscripted also takes `[1-3]`, which is the older spelling of `[1:3]`.
var subscripted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$`)
})

func cutSubscript(text string) (string, *subscript) {
	parts := subscripted().FindStringSubmatch(text)
	if parts == nil {
		return text, nil
	}
	name, only, first, last := parts[1], parts[2], parts[3], parts[4]
	switch {
	case only != "":
		return name, &subscript{first: position(only)}
	case last == "":
		return name, &subscript{first: position(first), last: -1, isRange: true}
	}
	// Ansible reads a range that ends at 0 as its first position alone.
	return name, &subscript{first: position(first), last: position(last), isRange: position(last) != 0}
}

// position gives the nearest 32-bit number for too many digits.
func position(digits string) int {
	number, _ := strconv.ParseInt(digits, 10, 32)
	return int(number)
}

// pick returns false for a single position that the hosts do not have.
func (s *subscript) pick(hosts []string) ([]string, bool) {
	if s == nil || len(hosts) == 0 {
		return hosts, true
	}
	if s.isRange {
		end := len(hosts)
		if s.last >= 0 && s.last < end {
			end = s.last + 1
		}
		return hosts[min(s.first, end):end], true
	}
	index := s.first
	if index < 0 {
		index += len(hosts)
	}
	if index < 0 || index >= len(hosts) {
		return nil, false
	}
	return hosts[index : index+1], true
}

// mayMatch counts a regular expression that runs out of time as a match. Select reports that fault.
func (t term) mayMatch(name string) bool {
	if t.matches == nil {
		return name == t.name
	}
	matches, err := t.matches(name)
	return matches || err != nil
}
