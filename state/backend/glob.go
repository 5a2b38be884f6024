package backend

import (
	"path"
	"slices"
	"strings"
)

// This file expands patterns with *, ?, [...] and **, over files and over the keys of a bucket. A library's matcher
// would not do: sources are named after what each wildcard stood for, and a name that exists is never a pattern.

// wildcards are the characters that make a text a pattern.
const wildcards = "*?["

// stackDir is where Terragrunt generates the units of a stack. It is the one hidden directory that ** enters, and it
// is left out of what ** stood for.
const stackDir = ".terragrunt-stack"

// globMatch is a path that fits a pattern.
type globMatch struct {
	Path string
	// Wildcards holds the path elements that wildcards stood for.
	Wildcards []string
}

// globTree is what a pattern is matched against.
type globTree interface {
	join(dir, name string) string
	// exists and isMissing are both false for a path that may not be looked at.
	exists(path string) bool
	isMissing(path string) bool
	// children returns the entries of a directory that a wildcard element may stand for.
	children(dir, element string) ([]string, error)
}

// expandGlob returns the paths below start that fit the pattern, sorted.
func expandGlob(t globTree, start, pattern string) ([]globMatch, error) {
	matches, err := matchBelow(t, globMatch{Path: start}, strings.Split(pattern, "/"))
	slices.SortStableFunc(matches, func(a, b globMatch) int { return strings.Compare(a.Path, b.Path) })
	return matches, err
}

// matchBelow matches the rest of a pattern's elements below a path that fits the earlier ones.
func matchBelow(t globTree, at globMatch, elements []string) ([]globMatch, error) {
	if len(elements) == 0 {
		if t.isMissing(at.Path) {
			return nil, nil
		}
		return []globMatch{at}, nil
	}
	element, rest := elements[0], elements[1:]
	literal := t.join(at.Path, element)
	if !strings.ContainsAny(element, wildcards) || t.exists(literal) {
		return matchBelow(t, globMatch{literal, at.Wildcards}, rest)
	}
	names, err := t.children(at.Path, element)
	if err != nil {
		return nil, err
	}
	var matches []globMatch
	if element == "**" {
		// It stands for no directory at all, or for one directory and then for itself again.
		matches, err = matchBelow(t, at, rest)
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
		next := globMatch{t.join(at.Path, name), at.Wildcards}
		if name != stackDir || element != "**" {
			next.Wildcards = append(slices.Clip(at.Wildcards), name)
		}
		below, err := matchBelow(t, next, rest)
		if err != nil {
			return nil, err
		}
		matches = append(matches, below...)
	}
	return matches, nil
}
