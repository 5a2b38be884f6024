package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// wrongComparison finds a condition that fails for no machine and still gives the opposite of what it says.
// A cloud keeps every label as text, so `labels.backup == true` never holds, and neither does `not labels.backup`.
func (d *decision) wrongComparison() (fault finding.Finding, isFaulty bool) {
	for _, c := range d.comparisons {
		if !d.mayMislead(c) {
			continue
		}
		for _, m := range d.inv.Machines {
			steps, value := follow(c.Path, m, d.lookup)
			if steps < len(c.Path) {
				continue
			}
			if problem, hint := mismatch(c, value); problem != "" {
				name := c.Path[len(c.Path)-1].Missing.Subject
				return finding.New(finding.WrongType, d.title,
					fmt.Sprintf("%s: for %s, %s is %s", d.title, m.Title(), name, problem),
					"write `"+name+" | "+hint+"`"), true
			}
		}
	}
	return fault, false
}

// mayMislead is false where the expression provides for the text itself, as `x == true or x == 'true'` does.
func (d *decision) mayMislead(c expr.Comparison) bool {
	providesForIt := func(other expr.Comparison) bool {
		isSamePath := slices.EqualFunc(c.Path, other.Path, func(a, b expr.Step) bool { return a.Name == b.Name })
		isSameWord := strings.EqualFold(rawjson.Text(c.Constant), rawjson.Text(other.Constant))
		return isSamePath && other.Constant != c.Constant && other.Constant != "" && (isSameWord || c.Constant == "")
	}
	word := strings.ToLower(rawjson.Text(c.Constant))
	_, err := strconv.Atoi(word)
	// No fact says no in words, and looking at each machine of a large fleet takes time.
	isFact := len(c.Path) == 2 && c.Path[0].Name == inventory.FactsVar
	isTyped := c.Constant == "" && !isFact || err == nil || isBoolean(word)
	return isTyped && !slices.ContainsFunc(d.comparisons, providesForIt)
}

// mismatch says why a JSON value gives a misleading answer, and which filter mends that.
func mismatch(c expr.Comparison, value string) (problem, filter string) {
	text, constant := strings.ToLower(rawjson.Text(value)), strings.ToLower(rawjson.Text(c.Constant))
	switch {
	case c.Constant == "" && rawjson.IsString(value) && expr.SaysNo(text):
		return "a text that says no, which `not` and `and` take for true", "bool"
	case c.Constant == "" || text != constant || rawjson.IsString(value) == rawjson.IsString(c.Constant):
		return "", ""
	case rawjson.IsString(value):
		return "a text, which never equals " + c.Constant, lo.Ternary(isBoolean(text), "bool", "int")
	}
	return "no text, so it never equals " + c.Constant, "string | lower"
}

func isBoolean(word string) bool { return word == "true" || word == "false" }
