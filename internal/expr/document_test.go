package expr

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tf-inventory/internal/rawjson"
)

type documentVars map[string]*Document

func (documentVars) Lookup(name string) (string, bool) { return `"text"`, name == "shadowed" }

func (v documentVars) LookupDocument(name string) *Document { return v[name] }

func mustCompile(t *testing.T, source string) *Program {
	t.Helper()
	program, err := Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestADocumentGivesWhatItsTextGives(t *testing.T) {
	texts := mapVars{"planned": `{"id": "` + rawjson.Unknown + `", "port": 22}`}
	documents := documentVars{"planned": NewDocument(texts["planned"])}
	for name, text := range machine {
		texts[name], documents[name] = text, NewDocument(text)
	}
	for _, operation := range []string{
		"%s", "[%s]", "%s[0]", "%s[-1]", "%s[1]", "%s[1:]", "%s[0].ip", "%s['a.b']", "%s.port", "%s.values()",
		"%s.get('env')", "%s | length", "%s | list", "%s | to_json", "%s | to_yaml", "%s | string", "%s | dict2items",
		"%s | map(attribute='ip') | list", "%s | selectattr('nat') | list", "'env' in %s", "'a' in %s", "not %s",
		"%[1]s == %[1]s", "%s + [1]", "%s | combine({'env': 1})", "%s | unique", "%s | sort", "%s is mapping",
		"%s | flatten", "%s | type_debug", "%s | default(1, true)", "%s | reverse | list",
	} {
		for name := range texts {
			source := fmt.Sprintf(operation, name)
			program := mustCompile(t, source)
			want, wantErr := program.JSON(texts)
			got, err := program.JSON(documents)
			if got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Errorf("%s = %s (%v), want %s (%v)", source, got, err, want, wantErr)
			}
		}
	}
}

func TestLookupComesBeforeLookupDocument(t *testing.T) {
	got, err := mustCompile(t, "shadowed").JSON(documentVars{"shadowed": NewDocument("1")})
	if got != `"text"` {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestADocumentOpensOnlyWhatIsReadAndOnlyOnce(t *testing.T) {
	var opened atomic.Int32
	item := func() *Document {
		return LazyObject(func() string {
			opened.Add(1)
			return `{"ip": "a"}`
		})
	}
	vars := documentVars{"items": LazyList("", func() []*Document { return []*Document{item(), item(), item()} })}
	program := mustCompile(t, "items[1].ip")
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if got, err := program.JSON(vars); got != `"a"` {
				t.Errorf("got %s (%v)", got, err)
			}
		})
	}
	readers.Wait()
	if opened.Load() != 1 {
		t.Errorf("objects were opened %d times, want once", opened.Load())
	}
}

func TestTheLimitsApplyToWhatIsMadeOfADocument(t *testing.T) {
	item := `{"id": 1, "script": "` + strings.Repeat("x", 1<<20) + `"}`
	vars := documentVars{"big": NewDocument(`{"items": [` + strings.Repeat(item+",", 19) + item + `]}`)}
	for _, source := range []string{
		"big['items'][19].id", "big | length", "(big | default({})).get('items') | map(attribute='id') | min",
		"big['items'] | selectattr('id') | list | length - 19", "('items' in big) | int",
	} {
		if got, err := mustCompile(t, source).JSON(vars); got != "1" {
			t.Errorf("%s = %s (%v), want 1", source, got, err)
		}
	}
	for _, source := range []string{"big", "[big] * 1000", "big | to_json"} {
		if _, err := mustCompile(t, source).JSON(vars); !IsLimit(err) {
			t.Errorf("%s: got %v, want an exceeded limit", source, err)
		}
	}
}
