package machine

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) { checkFacts(t, findOnce(wholeCatalog(t), c.state, false), c.want...) })
	}
}

// supplied lists the facts that a row can give, beside the id, the name and the time of creation.
func supplied(r *table.Row) []string {
	k := compileRow(r)
	var names []string
	for fact := Zone; fact < table.Created; fact++ {
		hasUserData := len(k.userData) > 0 || k.hasJoin(table.UserData)
		if len(k.facts[fact]) > 0 || k.hasJoin(fact) || fact == User && hasUserData {
			names = append(names, FactNames[fact])
		}
	}
	return names
}

func joinedTypes() []string {
	var names []string
	for _, r := range table.Rows {
		for _, j := range r.Joins {
			for _, h := range j.Hops {
				names = append(names, h.Types...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestEveryTypeAndFactHasACase(t *testing.T) {
	shown := map[string]map[string]json.RawMessage{}
	for _, c := range readCases(t) {
		for _, f := range c.want {
			name, _, _ := strings.Cut(strings.TrimPrefix(f.Address, "data."), ".")
			seen := shown[name]
			if err := json.Unmarshal([]byte(f.String()), &seen); err != nil {
				t.Fatal(err)
			}
			shown[name] = seen
		}
	}
	listed := map[string]bool{}
	for _, r := range table.Rows {
		seen := map[string]json.RawMessage{}
		for _, name := range r.Types {
			if listed[name] || IsScalingGroup(name) && r.Members == nil {
				t.Errorf("%s is listed twice", name)
			}
			listed[name] = true
			if shown[name] == nil {
				t.Errorf("%s has no case in testdata", name)
			}
			maps.Copy(seen, shown[name])
		}
		for _, fact := range append(supplied(&r), "id", "name") {
			if seen[fact] == nil {
				t.Errorf("no case shows the %s of %s", fact, r.Types[0])
			}
		}
		if r.Unless != "" && seen["skip_reason"] == nil {
			t.Errorf("no case meets the `unless` of %s", r.Types[0])
		}
	}
}

func TestEveryJoinedTypeDecidesACase(t *testing.T) {
	cases, whole := readCases(t), wholeCatalog(t)
	for _, name := range joinedTypes() {
		matters := slices.ContainsFunc(cases, func(c testCase) bool {
			isJoined := func(r state.Resource) bool { return TypeOf(&r) == name }
			without := slices.DeleteFunc(slices.Clone(c.state.Resources), isJoined)
			return len(without) < len(c.state.Resources) &&
				!reflect.DeepEqual(factsOf(findOnce(whole, &state.State{Resources: without}, false)), c.want)
		})
		if !matters {
			t.Errorf("no case needs %s", name)
		}
	}
}

// documented returns the cells of the table rows in one section of the manual.
func documented(t *testing.T, heading string) [][]string {
	_, section, _ := strings.Cut(readFile(t, "../../../docs/machines.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	var rows [][]string
	for line := range strings.Lines(section) {
		if strings.HasPrefix(line, "| ") && strings.Contains(line, "`") {
			rows = append(rows, strings.Split(strings.Trim(line, "| \n"), " | "))
		}
	}
	return rows
}

func quotedIn(cell string) []string {
	var words []string
	for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cell, -1) {
		words = append(words, match[1])
	}
	return words
}

func TestManualListsEveryType(t *testing.T) {
	says := map[string]string{}
	for _, cells := range documented(t, "Built-in types") {
		for _, name := range quotedIn(cells[1]) {
			says[name] = cells[3]
		}
	}
	for _, r := range table.Rows {
		for _, name := range r.Types {
			if want := strings.Join(supplied(&r), ", "); says[name] != want {
				t.Errorf("the manual says that %s supplies %q, want %q", name, says[name], want)
			}
			delete(says, name)
		}
	}
	if len(says) > 0 {
		t.Errorf("the manual lists types that the table lacks: %v", says)
	}
}

func TestManualListsEveryJoin(t *testing.T) {
	var says []string
	addresses, others := documented(t, "Addresses in other resources"), documented(t, "Other facts in other resources")
	for _, cells := range slices.Concat(addresses, others) {
		says = append(says, quotedIn(cells[1])...)
	}
	slices.Sort(says)
	says = slices.Compact(says)
	if !slices.Equal(says, joinedTypes()) {
		t.Errorf("the manual lists\n%v\nwant\n%v", says, joinedTypes())
	}
}
