package compat

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"tf-inventory/internal/dev/testenv"
)

var recordAPI = flag.String("record-api", "", "record the API of the checkout at this absolute path")

var publicPackages = []string{"./state", "./state/backend", "./inventory", "./groups"}

func TestAPIKeepsWhatTheReleaseExported(t *testing.T) {
	if *recordAPI != "" {
		for _, released := range loadPublicPackages(t, *recordAPI) {
			if err := os.WriteFile(apiFile(released), exportData(t, released), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, current := range loadPublicPackages(t, testenv.Root()) {
		recorded, err := os.ReadFile(apiFile(current))
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range breakingChanges(t, recorded, current) {
			t.Errorf("%s: %s", current.Path(), change)
		}
	}
}

func TestAPICheckTellsAdditionsFromBreaks(t *testing.T) {
	const released = "type Host struct{ Name string }; func Build(n int) {}"
	recorded := exportData(t, compile(t, released))
	for source, want := range map[string]string{
		released + "; func New() {}":                                         "",
		"type Host struct{ Name, Zone string }; func Build(count int) {}":    "",
		"type Host struct{ Name string }":                                    "Build: removed",
		"type Host struct{ Name string }; func Build(n int64) {}":            "Build: changed",
		"type Host struct{ Title string }; func Build(n int) {}":             "Host.Name: removed",
		"type Host struct{ Name string; tags []int }; func Build(n int) {} ": "Host: old is comparable, new is not",
	} {
		got := strings.Join(breakingChanges(t, recorded, compile(t, source)), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func apiFile(pkg *types.Package) string {
	return filepath.Join("testdata", path.Base(pkg.Path())+".api")
}

func loadPublicPackages(t *testing.T, root string) []*types.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: root, Mode: packages.NeedTypes}, publicPackages...)
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) != len(publicPackages) {
		t.Fatalf("the public packages in %s do not load", root)
	}
	var public []*types.Package
	for _, pkg := range loaded {
		public = append(public, pkg.Types)
	}
	return public
}

// exportData leaves out source positions, which would hold the paths of the machine that recorded them.
func exportData(t *testing.T, pkg *types.Package) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := gcexportdata.Write(&data, nil, pkg); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func breakingChanges(t *testing.T, recorded []byte, current *types.Package) []string {
	t.Helper()
	imports := map[string]*types.Package{}
	released, err := gcexportdata.Read(bytes.NewReader(recorded), token.NewFileSet(), imports, current.Path())
	if err != nil {
		t.Fatal(err)
	}
	if released.Scope().Len() == 0 {
		t.Fatalf("the record of %s is empty", current.Path())
	}
	var messages []string
	for _, change := range apidiff.Changes(released, current).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

func compile(t *testing.T, declarations string) *types.Package {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "sample.go", "package sample; "+declarations, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("sample", positions, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}
