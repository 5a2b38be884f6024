// Package pattern evaluates Ansible's host patterns, such as `web:db[0]:&production:!~.*-old`.
//
// A pattern is a list of terms. Plain terms add hosts, in their order; then each `&` term keeps only its own hosts;
// then each `!` term takes its hosts away. A pattern with no plain term starts from `all`.
//
// Ansible makes up a host for `localhost` when the inventory has none. Here that name matches nothing.
package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern is a parsed host pattern. It is safe for concurrent use.
type Pattern struct {
	// terms are in the order in which they apply.
	terms []term
}

// Parse reads a pattern.
func Parse(text string) (*Pattern, error) {
	return ParseList([]string{text})
}

// ParseList reads a list of patterns as a play's `hosts` does: their terms make up one pattern.
func ParseList(texts []string) (*Pattern, error) {
	var terms []term
	for _, text := range texts {
		for _, termText := range splitTerms(text) {
			parsed, err := parseTerm(termText)
			if err != nil {
				return nil, fmt.Errorf("%q in the host pattern: %w", termText, err)
			}
			terms = append(terms, parsed)
		}
	}
	if len(terms) == 0 {
		return nil, errors.New("the host pattern is empty\nname a host or a group, or write all")
	}
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(a.operation, b.operation) })
	if terms[0].operation != add {
		terms = slices.Insert(terms, 0, term{text: "all", name: "all"})
	}
	return &Pattern{terms: terms}, nil
}

// termBetweenColons runs up to a colon or a space that is outside brackets.
var termBetweenColons = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\[[^\]]*\]|[^\s:\[\]])+`)
})

// splitTerms splits at commas. Only a pattern with no comma that is not one address is split at colons and spaces.
func splitTerms(text string) []string {
	_, _, isAddress := SplitAddress(text)
	if !isAddress && !strings.Contains(text, ",") {
		return termBetweenColons().FindAllString(text, -1)
	}
	var terms []string
	for part := range strings.SplitSeq(text, ",") {
		part = strings.TrimSpace(part)
		if part != "" {
			terms = append(terms, part)
		}
	}
	return terms
}

// Reads returns those of the groups whose hosts Select may ask for, in the order given.
// That includes `all` for a pattern with no plain term.
func (p *Pattern) Reads(groups []string) []string {
	var read []string
	for _, group := range groups {
		if slices.ContainsFunc(p.terms, func(t term) bool { return t.mayMatch(group) }) {
			read = append(read, group)
		}
	}
	return read
}

// Terms yields the name in each term. For a wildcard or a regular expression it also yields a test of a name.
func (p *Pattern) Terms() iter.Seq2[string, func(name string) bool] {
	return func(yield func(string, func(string) bool) bool) {
		for _, t := range p.terms {
			matches := t.mayMatch
			if t.matches == nil {
				matches = nil
			}
			if !yield(t.name, matches) {
				return
			}
		}
	}
}
