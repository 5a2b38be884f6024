package compat

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/shellwords"
)

// secret is the value of everything that the input states keep secret.
const secret = "hunter2"

// compareOutput returns the first way in which got breaks the promise: maps may gain keys, and nothing else changes.
func compareOutput(command, want, got string) error {
	switch {
	case got == want:
		return nil
	case want == "":
		return compareLines(want, got, compareText)
	case strings.HasSuffix(command, "--export ini"):
		return compareLines(want, got, compareINILine)
	case strings.HasSuffix(command, "--check --json"):
		return compareFindings(want, got)
	case strings.HasPrefix(want, "{") || strings.HasSuffix(command, "--export yaml"):
		return compareDocuments(want, got)
	}
	return compareLines(want, got, compareText)
}

func compareText(want, got string) error {
	if got != want {
		return fmt.Errorf("got %q, but the release gave %q", got, want)
	}
	return nil
}

func compareLines(want, got string, compareLine func(want, got string) error) error {
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range min(len(wantLines), len(gotLines)) {
		if err := compareLine(wantLines[i], gotLines[i]); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(gotLines) != len(wantLines) {
		return fmt.Errorf("got %d lines, but the release gave %d:\n%s", len(gotLines), len(wantLines), got)
	}
	return nil
}

// compareINILine lets a host's variable that is a map gain keys. YAML reads Python's way of writing a map.
func compareINILine(want, got string) error {
	wantWords, wantErr := shellwords.Split(want, false)
	gotWords, gotErr := shellwords.Split(got, false)
	if wantErr != nil || gotErr != nil || len(gotWords) != len(wantWords) || !strings.Contains(want, "='{") {
		return compareText(want, got)
	}
	for i := range wantWords {
		wantName, wantValue, _ := strings.Cut(wantWords[i], "=")
		gotName, gotValue, _ := strings.Cut(gotWords[i], "=")
		err := compareText(wantWords[i], gotWords[i])
		if gotName == wantName && strings.HasPrefix(wantValue, "{") {
			err = compareDocuments(wantValue, gotValue)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compareFindings compares the codes, since the messages are for people.
func compareFindings(want, got string) error {
	var wantReport, gotReport struct {
		OK               bool
		Hosts            int
		Problems, Advice []struct{ Code string }
	}
	err := errors.Join(json.Unmarshal([]byte(want), &wantReport), json.Unmarshal([]byte(got), &gotReport))
	if err != nil {
		return err
	}
	// The order of the findings is no promise.
	for _, list := range [][]struct{ Code string }{
		wantReport.Problems, wantReport.Advice, gotReport.Problems, gotReport.Advice,
	} {
		slices.SortFunc(list, func(a, b struct{ Code string }) int { return strings.Compare(a.Code, b.Code) })
	}
	if !reflect.DeepEqual(gotReport, wantReport) {
		return fmt.Errorf("got %+v, but the release gave %+v", gotReport, wantReport)
	}
	return nil
}

// compareDocuments compares YAML or JSON.
func compareDocuments(want, got string) error {
	var wantRoot, gotRoot yaml.Node
	err := errors.Join(yaml.Unmarshal([]byte(want), &wantRoot), yaml.Unmarshal([]byte(got), &gotRoot))
	if err != nil {
		return err
	}
	return compareNodes("", &wantRoot, &gotRoot)
}

func compareNodes(path string, want, got *yaml.Node) error {
	// Quotes count, because Ansible reads a bare `on` or `1:30` as no string.
	if got.Kind != want.Kind || got.Tag != want.Tag || got.Value != want.Value || isQuoted(got) != isQuoted(want) {
		return fmt.Errorf("%s: got %s %q, but the release gave %s %q", path, got.Tag, got.Value, want.Tag, want.Value)
	}
	if want.Kind == yaml.MappingNode {
		return compareMaps(path, want, got)
	}
	if len(got.Content) != len(want.Content) {
		return fmt.Errorf("%s: got %d items, but the release gave %d", path, len(got.Content), len(want.Content))
	}
	for i := range want.Content {
		if err := compareNodes(fmt.Sprintf("%s[%d]", path, i), want.Content[i], got.Content[i]); err != nil {
			return err
		}
	}
	return nil
}

func isQuoted(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Style != 0 }

// mapsOfNames have hosts or groups for keys, so a new key there is a changed inventory.
var mapsOfNames = []string{"hostvars", "hosts", "children"}

// compareMaps wants the release's keys in the release's order, and allows others between them.
func compareMaps(path string, want, got *yaml.Node) error {
	name := path[strings.LastIndex(path, ".")+1:]
	if slices.Contains(mapsOfNames, name) && len(got.Content) != len(want.Content) {
		return fmt.Errorf("%s: got %d names, but the release gave %d", path, len(got.Content)/2, len(want.Content)/2)
	}
	rest := got.Content
	for entry := range slices.Chunk(want.Content, 2) {
		key := entry[0].Value
		for len(rest) > 0 && rest[0].Value != key {
			rest = rest[2:]
		}
		if len(rest) == 0 {
			return fmt.Errorf("%s: the key %q is gone, or has moved", path, key)
		}
		if err := compareNodes(path+"."+key, entry[1], rest[1]); err != nil {
			return err
		}
	}
	return nil
}

func TestComparisonAllowsOnlyNewKeys(t *testing.T) {
	const (
		list  = `{"hostvars":{"a":{"tf":{"id":"1","tags":["x"]}}}}`
		ini   = `a port=22 tf='{"id":"1","user":None}'`
		check = `{"ok":true,"advice":[{"code":"tainted","message":"old"}]}`
	)
	for _, c := range []struct {
		command, output, old, new string
		passes                    bool
	}{
		{"--list", list, `"tags"`, `"os":null,"tags"`, true},
		{"--list", list, `"1"`, `1`, false},
		{"--list", list, `"id":"1",`, ``, false},
		{"--list", list, `"x"`, `"x","y"`, false},
		{"--list", list, `"a":`, `"b":{},"a":`, false},
		{"--export yaml", `a: "on"`, `"on"`, `on`, false},
		{"--export ini", ini, `None`, `None,"os":None`, true},
		{"--export ini", ini, `None`, `"None"`, false},
		{"--export ini", ini, `22`, `23`, false},
		{"--export ssh-config", "Host a\n", "\n", "\n  Port 22\n", false},
		{"--check --json", check, `old`, `new`, true},
		{"--check --json", check, `tainted`, `renamed`, false},
	} {
		changed := strings.Replace(c.output, c.old, c.new, 1)
		if err := compareOutput(c.command, c.output, changed); (err == nil) != c.passes {
			t.Errorf("%s from %s to %s: got %v", c.command, c.output, changed, err)
		}
	}
}
