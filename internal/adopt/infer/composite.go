package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
)

// maxParts is the most elements of a list, or members of a map, that are each given a formula.
const maxParts = 16

// composite returns the formula for a list or a map that holds the machine's own facts, such as its two addresses.
// It has no function, since it fits as soon as each part does.
func (p *problem) composite(machines []*Machine) (formula, bool) {
	value := p.Values[machines[0]]
	keys, _ := partsOf(value)
	if len(keys) == 0 || len(keys) > maxParts || p.IsShared {
		return formula{}, false
	}
	valuesAt := lo.Times(len(keys), func(int) map[*Machine]string { return map[*Machine]string{} })
	for _, m := range machines {
		ownKeys, parts := partsOf(p.Values[m])
		if !slices.Equal(ownKeys, keys) || rawjson.IsArray(p.Values[m]) != rawjson.IsArray(value) {
			return formula{}, false
		}
		for i, part := range parts {
			valuesAt[i][m] = part
		}
	}
	var exprs []string
	readsMachine := false
	for i, key := range keys {
		inner, head := *p, ""
		inner.Values = valuesAt[i]
		if rawjson.IsObject(value) {
			inner.Variable, head = key, quote(key)+": "
		}
		part, isFound := inner.formulaFor(machines)
		if !isFound || !canQuote(key) || strings.HasPrefix(key, "__ansible_") || p.values.changing[key] {
			return formula{}, false
		}
		exprs, readsMachine = append(exprs, head+part.expr), readsMachine || !part.isConstant
	}
	if rawjson.IsObject(value) {
		return formula{expr: "{" + strings.Join(exprs, ", ") + "}"}, readsMachine
	}
	return formula{expr: "[" + strings.Join(exprs, ", ") + "]"}, readsMachine
}

// partsOf returns the keys and values of a map, or the positions and elements of a list.
func partsOf(json string) (keys, parts []string) {
	if rawjson.IsObject(json) {
		for key, part := range rawjson.Members(json) {
			keys, parts = append(keys, key), append(parts, part)
		}
		return keys, parts
	}
	for part := range rawjson.Elements(json) {
		keys, parts = append(keys, strconv.Itoa(len(keys))), append(parts, part)
	}
	return keys, parts
}
