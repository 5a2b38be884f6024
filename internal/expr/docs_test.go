package expr

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/expr/builtin"
)

// documentedNames returns the code spans in the last column of the table under a heading of docs/rules.md.
func documentedNames(t *testing.T, heading string) []string {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	var names []string
	for _, row := range regexp.MustCompile(`(?m)([^|]*)\|\r?$`).FindAllStringSubmatch(section, -1) {
		for _, span := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(row[1], -1) {
			names = append(names, span[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestDocsListEveryName(t *testing.T) {
	for heading, known := range map[string][]string{
		"Filters":           library.Filters().Names(),
		"Tests":             library.Tests().Names(),
		"Functions":         library.Globals().Names(),
		"Methods":           library.Methods().Names(),
		"Queries of ipaddr": builtin.IPQueryNames(),
	} {
		documented := documentedNames(t, heading)
		for _, name := range slices.Concat(known, documented) {
			if !slices.Contains(known, name) || !slices.Contains(documented, name) {
				t.Errorf("%s: %s is not in both the tables and the docs", heading, name)
			}
		}
	}
}
