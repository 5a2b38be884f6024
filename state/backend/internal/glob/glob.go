// Package glob expands patterns with *, ?, [...] and **, over files and over the keys of a bucket.
//
// It is not a library's matcher because sources are named after what each wildcard stood for, and because a name that
// exists is never taken for a pattern.
package glob

import (
	"path"
	"slices"
	"strings"
)

// Wildcards are the characters that make a text a pattern.
const Wildcards = "*?["

// stackDir is where Terragrunt generates the units of a stack. It is the one hidden directory that ** enters, and it
// is left out of what ** stood for.
const stackDir = ".terragrunt-stack"

// Match is a path that fits a pattern.
type Match struct {
	Path string
	// Wildcards holds the path elements that wildcards stood for.
	Wildcards []string
}

// tree is what a pattern is matched against.
type tree interface {
	join(dir, name string) string
	// exists and isMissing are both false for a path that may not be looked at.
	exists(path string) bool
	isMissing(path string) bool
	// children returns the entries of a directory that a wildcard element may stand for.
	children(dir, element string) ([]string, error)
}

// expand returns the paths below start that fit the pattern, sorted.
func expand(t tree, start, pattern string) ([]Match, error) {
	matches, err := descend(t, Match{Path: start}, strings.Split(pattern, "/"))
	slices.SortStableFunc(matches, func(a, b Match) int { return strings.Compare(a.Path, b.Path) })
	return matches, err
}

// descend matches the rest of a pattern's elements below a path that fits the earlier ones.
func descend(t tree, at Match, elements []string) ([]Match, error) {
	if len(elements) == 0 {
		if t.isMissing(at.Path) {
			return nil, nil
		}
		return []Match{at}, nil
	}
	element, rest := elements[0], elements[1:]
	literal := t.join(at.Path, element)
	if !strings.ContainsAny(element, Wildcards) || t.exists(literal) {
		return descend(t, Match{literal, at.Wildcards}, rest)
	}
	names, err := t.children(at.Path, element)
	if err != nil {
		return nil, err
	}
	var matches []Match
	if element == "**" {
		// It stands for no directory at all, or for one directory and then for itself again.
		matches, err = descend(t, at, rest)
		if err != nil {
			return nil, err
		}
		rest = elements
	}
	for _, name := range names {
		fits, err := path.Match(element, name)
		if err != nil {
			return nil, err
		}
		if !fits {
			continue
		}
		next := Match{t.join(at.Path, name), at.Wildcards}
		if name != stackDir || element != "**" {
			next.Wildcards = append(slices.Clip(at.Wildcards), name)
		}
		below, err := descend(t, next, rest)
		if err != nil {
			return nil, err
		}
		matches = append(matches, below...)
	}
	return matches, nil
}
