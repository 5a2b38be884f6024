package infer

import (
	"slices"
	"strings"

	"github.com/samber/lo"
)

// maxLookup keeps a look-up below the limit on an expression's length.
const maxLookup = 50_000

// lookup makes one branch of many, as a map from the name of each machine, or of each resource if that is enough.
// Names that do not fit in one go into further branches. Other values that do not fit are returned.
func (p *problem) lookup(branches []Branch) (lookups []Branch, rest []*Machine) {
	fact, keyOf := "tf.resource", func(m *Machine) string { return m.Resource }
	if slices.ContainsFunc(branches, func(b Branch) bool { return !b.isWholeResource }) {
		fact, keyOf = p.ListFact(), p.ListName
	}
	otherwise := "omit"
	if p.IsName {
		otherwise = "''"
	}
	// A map of expressions works out every one of them for every machine. A map of indexes costs nothing.
	first := branches[0].place
	isOneAttribute := !p.IsName && lo.EveryBy(branches, func(b Branch) bool {
		return b.place != nil && b.place.index.Text() != "" && b.place.exprAt("") == first.exprAt("")
	})
	var entries []string
	var imagined []*Machine
	length := 0
	flush := func() {
		get := "{" + strings.Join(entries, ", ") + "}.get(" + fact
		expr := get + ", " + otherwise + ")"
		if isOneAttribute {
			expr = first.exprAt(get+")") + " | default(omit)"
		}
		lookups = append(lookups, Branch{formula: formula{expr: expr}, IsList: true, imagined: imagined})
		entries, imagined, length = nil, nil, 0
	}
	for _, branch := range branches {
		if isOneAttribute {
			branch.expr = branch.place.index.JSON()
		}
		for _, sharing := range lo.PartitionBy(branch.machines, keyOf) {
			if length > maxLookup && !p.IsName {
				rest = append(rest, sharing...)
				continue
			}
			if length > maxLookup {
				flush()
			}
			entries = append(entries, quote(keyOf(sharing[0]))+": "+branch.expr)
			if fact == "tf.resource" {
				imagined = append(imagined, p.having[p.features[sharing[0]][0]].imagined...)
			}
			length += len(entries[len(entries)-1]) + len(", ")
		}
	}
	flush()
	return lookups, rest
}
