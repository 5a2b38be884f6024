package backend

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/state/backend/internal/store"
)

// request is equal for two targets that are sure to give the same state, so that only one has to be read.
func (t *target) request() string { return t.ID + "\n" + t.Identity }

// result is equal for two targets that gave the same state.
func (t *target) result() string {
	if t.snapshot.State == nil {
		return t.ID
	}
	return fmt.Sprint(t.ID, "\n", t.snapshot.State.Lineage, "\n", t.snapshot.State.Serial)
}

// distinct keeps one of the targets that have the same key, in the order of first mention.
func distinct(targets []*target, key func(*target) string) []*target {
	var kept []*target
	index := map[string]int{}
	for _, t := range targets {
		i, seen := index[key(t)]
		if !seen {
			index[key(t)] = len(kept)
			kept = append(kept, t)
		} else if namesBetter(t, kept[i]) {
			kept[i] = t
		}
	}
	return kept
}

// namesBetter chooses between two mentions of one state, in a way that does not depend on their order. The user's
// name wins, then a plain mention over a pattern, then one that knows its workspace, then the alphabet.
func namesBetter(a, b *target) bool {
	drawbacks := func(t *target) []bool {
		return []bool{t.userName == "", len(t.matched) > 0 || t.workspaceMatched, t.workspace == ""}
	}
	ofA, ofB := drawbacks(a), drawbacks(b)
	for i := range ofA {
		if ofA[i] != ofB[i] {
			return ofB[i]
		}
	}
	return slices.Compare(a.candidateNames(), b.candidateNames()) < 0
}

// assignNames gives each target the first of its candidates that no other target wants.
func assignNames(targets []*target) error {
	candidates := map[*target][]string{}
	for _, t := range targets {
		candidates[t] = t.candidateNames()
	}
	for {
		wanting := map[string][]*target{}
		for _, t := range targets {
			t.snapshot.Name = candidates[t][0]
			wanting[t.snapshot.Name] = append(wanting[t.snapshot.Name], t)
		}
		moved := false
		var clash []*target
		for _, t := range targets {
			if len(wanting[t.snapshot.Name]) == 1 {
				continue
			}
			clash = wanting[t.snapshot.Name]
			if len(candidates[t]) > 1 {
				candidates[t], moved = candidates[t][1:], true
			}
		}
		if clash == nil {
			return nil
		}
		if !moved {
			return fmt.Errorf("%s: the name %q is also that of %s\ngive each source a name of its own",
				clash[1].Location, clash[0].snapshot.Name, clash[0].Location)
		}
	}
}

// candidateNames lists the names that a target could have, shortest first.
func (t *target) candidateNames() []string {
	var workspace []string
	if t.workspace != "" && t.workspace != store.DefaultWorkspace {
		workspace = []string{t.workspace}
	}
	match, path := distinctive(t.matched), distinctive(t.path)
	if t.userName != "" {
		if t.workspaceMatched {
			workspace = []string{t.workspace}
		} else {
			workspace = nil
		}
		given := []string{t.userName}
		return slices.Compact([]string{joinName(given, match, workspace), joinName(given, t.matched, workspace)})
	}
	var names []string
	if len(match) > 0 {
		names = append(names, joinName(match, workspace))
	}
	for i := len(path) - 1; i >= 0; i-- {
		names = append(names, joinName(path[i:], workspace))
	}
	if len(path) == 0 {
		names = append(names, joinName(workspace))
	}
	// The checksums tell apart a/b from a_b, one key on two servers, and two tenants of one server.
	whole := joinName(t.path, workspace)
	checksum := func(text string) string {
		return fmt.Sprintf("%s_%08x", names[0], crc32.ChecksumIEEE([]byte(text)))
	}
	names = append(names, whole, checksum(fmt.Sprint(t.path, workspace)), checksum(t.ID))
	if t.snapshot.State != nil {
		names = append(names, checksum(t.ID+t.snapshot.State.Lineage))
	}
	return names
}

func joinName(parts ...[]string) string {
	return cmp.Or(strings.Join(slices.Concat(parts...), "_"), store.DefaultWorkspace)
}

// distinctive drops the extensions and path elements that most states have in common.
func distinctive(elements []string) []string {
	var kept []string
	for _, element := range elements {
		for _, extension := range []string{".gz", ".json", ".tfstate"} {
			element = strings.TrimSuffix(element, extension)
		}
		if element != "" && element != "terraform.tfstate.d" && element != "env:" {
			kept = append(kept, element)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	// A directory that is called terraform stays, but the file terraform.tfstate goes.
	last := len(kept) - 1
	if kept[last] == "terraform" && strings.HasPrefix(elements[len(elements)-1], "terraform.tfstate") {
		return kept[:last]
	}
	return kept
}

// pathElements splits a local path as seen from dir, so that names do not depend on where the checkout is.
func pathElements(dir, path string) []string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return splitPath(filepath.ToSlash(path))
}

func splitPath(path string) []string {
	return slices.DeleteFunc(strings.Split(path, "/"), func(element string) bool {
		return element == "" || element == "." || element == ".."
	})
}
