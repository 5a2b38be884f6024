package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
)

// SortKey names the definition's sort_by in a message.
func (d *GroupDefinition) SortKey() string { return "groups." + d.Name + ".sort_by" }

// sortedHosts orders hosts by a group's sort_by. Those with equal values keep their order, and those with none come
// last.
func sortedHosts(inv *Inventory, d *groupDefinition, hosts []*Host) ([]*Host, error) {
	values := make(map[*Host][]sortValue, len(hosts))
	var undefined []error
	for _, h := range hosts {
		json, err := d.sortBy.JSON(newSortScope(h))
		switch {
		case expr.IsUndefined(err):
			undefined = append(undefined, err)
		case err != nil && !expr.IsUnknown(err) && !expr.IsOmitted(err):
			return nil, finding.ErrorAt(d.Origin, fmt.Errorf("%s fails for %s: %w\n"+
				"mend it, or stand in for null, as in `tf.created | default('', true)`", d.SortKey(), h.Name, err))
		case rawjson.IsObject(json):
			return nil, finding.ErrorAt(d.Origin, fmt.Errorf("%s gives a map for %s\n"+
				"sort by a text, a number or a list of those", d.SortKey(), h.Name))
		case err == nil && !rawjson.IsEmpty(json) && !strings.Contains(json, rawjson.Unknown):
			values[h] = sortValues(json)
		}
	}
	if len(values) == 0 && len(hosts) > 1 {
		inv.Findings.Add(nothingToSortBy(d, undefined, len(hosts)).At(d.Origin))
	}
	sorted := slices.Clone(hosts)
	slices.SortStableFunc(sorted, func(a, b *Host) int {
		if values[a] == nil || values[b] == nil {
			return cmp.Compare(len(values[b]), len(values[a]))
		}
		return slices.CompareFunc(values[a], values[b], sortValue.compare)
	})
	return sorted, nil
}

func nothingToSortBy(d *groupDefinition, undefined []error, hostCount int) finding.Finding {
	// A label may be absent from every machine, as in any other rule.
	if len(undefined) == hostCount && !strings.Contains(d.SortBy, "labels") && !strings.Contains(d.SortBy, "tags") {
		return finding.New(finding.UnknownVariable, d.SortKey(),
			fmt.Sprintf("%s fails for every host: %v", d.SortKey(), undefined[0]),
			"it sees tf, the host's variables and the machine's attributes, but no sensitive value")
	}
	return finding.New(finding.Unsorted, d.SortKey(),
		fmt.Sprintf("%s: no host has a value for %s, so the group is not sorted", d.SortKey(), d.SortBy),
		"where the state has no time of creation, keep one in a label and sort by that")
}

// sortScope is what sort_by sees of a host: what a condition of a group sees, but for group_names.
type sortScope struct {
	scope
	name string
}

func newSortScope(h *Host) *sortScope {
	return &sortScope{scope{machine: h.Machine, vars: h.Vars}, h.Name}
}

func (s *sortScope) Lookup(name string) (string, bool) {
	if name == "inventory_hostname" {
		return rawjson.Quote(s.name), true
	}
	if s.machine != nil {
		return s.scope.Lookup(name)
	}
	v, found := ansible.Find(s.vars, name)
	return v.JSON, found
}

func (s *sortScope) LookupDocument(name string) *expr.Document {
	if s.machine == nil {
		return nil
	}
	return s.scope.LookupDocument(name)
}

// sortValue is a value, or an element of a list. Numbers and booleans come before texts, and null comes last.
type sortValue struct {
	rank   int
	number float64
	text   string
}

func (v sortValue) compare(other sortValue) int {
	return cmp.Or(cmp.Compare(v.rank, other.rank), cmp.Compare(v.number, other.number), cmp.Compare(v.text, other.text))
}

func sortValues(json string) []sortValue {
	switch {
	case rawjson.IsArray(json):
		var values []sortValue
		for element := range rawjson.Elements(json) {
			values = append(values, sortValues(element)...)
		}
		return values
	case json == "null":
		return []sortValue{{rank: 2}}
	case rawjson.IsString(json):
		return []sortValue{{rank: 1, text: rawjson.Unquote(json)}}
	case json == "true":
		return []sortValue{{number: 1}}
	}
	number, _ := strconv.ParseFloat(json, 64)
	return []sortValue{{number: number}}
}
