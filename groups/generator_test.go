package groups_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// generator makes rules from testdata/grammar.txt.
type generator struct {
	*rand.Rand
	leaves, forms map[string][]string
}

var placeholder = regexp.MustCompile(`@[a-z]+`)

func newGenerator(t *testing.T, seed uint64) generator {
	g := generator{rand.New(rand.NewPCG(seed, 0)), map[string][]string{}, map[string][]string{}}
	for _, line := range readLines(t, "testdata/grammar.txt") {
		sort, alternatives, _ := strings.Cut(line, ": ")
		for form := range strings.SplitSeq(alternatives, " ;; ") {
			if placeholder.MatchString(form) {
				g.forms[sort] = append(g.forms[sort], form)
			} else {
				g.leaves[sort] = append(g.leaves[sort], form)
			}
		}
	}
	return g
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) expression(sort string, depth int) string {
	if g.forms[sort] == nil || g.leaves[sort] != nil && (depth <= 0 || g.IntN(5) == 0) {
		return g.pick(g.leaves[sort]...)
	}
	return placeholder.ReplaceAllStringFunc(g.pick(g.forms[sort]...), func(name string) string {
		inner := name[1:]
		switch {
		case g.leaves[sort] == nil: // a sort that only chooses among others
			return g.expression(inner, depth)
		case g.forms[inner] == nil:
			return g.expression(inner, 0)
		case g.IntN(25) == 0 && sort != "ints": // Ansible shuffles a set that holds anything else
			inner = "stray"
		}
		text := g.expression(inner, depth-1)
		if strings.Contains(text, " ") {
			return "(" + text + ")"
		}
		return text
	})
}

func (g generator) keyedEntry(number int) keyedEntry {
	// The guard leaves out numbers and true, which Ansible refuses as keys, and keeps names from being empty.
	key := g.expression("key", 2)
	entry := keyedEntry{
		Key:    fmt.Sprintf("[%s] | reject('number') | first", key),
		Prefix: fmt.Sprint(g.pick("k", "9", "a-b.", "Ж"), number),
	}
	switch g.IntN(4) {
	case 0:
		entry.Separator = new(g.pick("", "-", "__", "x"))
	case 1:
		entry.Key, entry.Prefix = fmt.Sprintf("{'n%d': %s}", number, key), ""
	}
	switch g.IntN(4) {
	case 0:
		entry.DefaultValue = new(g.pick("", "none", "n/a"))
	case 1:
		entry.TrailingSeparator = new(g.IntN(3) == 0)
	}
	entry.ParentGroup = g.pick("", "", "all-of.them", "in_{{ labels.env }}", "{{ zone }}", "{{ absent }}", "{{ nul }}")
	return entry
}
