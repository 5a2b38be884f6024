package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
)

// A matcher tests the name of a host or a group.
type matcher func(name string) (bool, error)

// regexTimeout is how long a regular expression may take for one name.
const regexTimeout = time.Second

// pythonSpellings are those that regexp2 spells in another way. An escaped backslash is listed so that it is skipped.
var pythonSpellings = strings.NewReplacer(`\\`, `\\`, `(?P<`, `(?<`, `{,`, `{0,`, `\_`, `_`)

// compileRegex returns a matcher that is anchored at the start of a name, but not at its end.
func compileRegex(source string) (matcher, error) {
	regex, err := regexp2.Compile(pythonSpellings.Replace(source), regexp2.None)
	if err != nil {
		return nil, errors.New("the regular expression is not valid")
	}
	regex.MatchTimeout = regexTimeout
	return func(name string) (bool, error) {
		match, err := regex.FindStringMatch(name)
		if err != nil {
			return false, fmt.Errorf("the regular expression takes longer than the limit of %s", regexTimeout)
		}
		return match != nil && match.Index == 0, nil
	}, nil
}

// compileGlob follows Python's fnmatch. Unlike in path.Match, `*` crosses a slash and a backslash escapes nothing.
func compileGlob(glob string) (matcher, error) {
	var source strings.Builder
	for _, token := range globToken().FindAllString(glob, -1) {
		switch {
		case token == "*":
			source.WriteString(".*")
		case token == "?":
			source.WriteString(".")
		case token[0] == '[' && len(token) > 1 && token != "[!]":
			source.WriteString(characterClass(token[1 : len(token)-1]))
		default:
			source.WriteString(regexp.QuoteMeta(token))
		}
	}
	regex, err := regexp.Compile(`(?s)^` + source.String() + `$`)
	if err != nil {
		return nil, errors.New("the wildcard is not valid")
	}
	return func(name string) (bool, error) { return regex.MatchString(name), nil }, nil
}

// globToken is a set in brackets, whose first member may be `]`, or any one character.
var globToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\[!?.[^\]]*\]|.`)
})

// characterClass translates what stands between a glob's brackets.
func characterClass(set string) string {
	set, isNegated := strings.CutPrefix(set, "!")
	var class strings.Builder
	for rest := []rune(set); len(rest) > 0; {
		low, high, length := rest[0], rest[0], 1
		if len(rest) >= 3 && rest[1] == '-' {
			high, length = rest[2], 3
		}
		if low <= high {
			fmt.Fprintf(&class, `\x{%x}-\x{%x}`, low, high)
		}
		rest = rest[length:]
	}
	// A class may not be empty, so it always has NUL, which is in no name.
	if isNegated {
		return `[^\x00` + class.String() + `]`
	}
	return `[\x00` + class.String() + `]`
}
