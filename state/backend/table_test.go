package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// memoryBucket holds a state under each of its keys, whose lineage is that key.
type memoryBucket []string

func (b memoryBucket) List(context.Context, string) ([]string, error) { return b, nil }

func (b memoryBucket) Object(key string) *store.Object {
	return &store.Object{Location: key, ID: key, Fetch: func(context.Context, int64) ([]byte, error) {
		return fmt.Appendf(nil, `{"version":4,"serial":5,"lineage":%q,"resources":[]}`, key), nil
	}}
}

func TestARowIsAllThatABackendNeeds(t *testing.T) {
	original := table
	t.Cleanup(func() { table = original })
	table = append(slices.Clone(table), row{
		name: "memory",
		settings: settings.Schema{
			{Name: "key", Locates: true, Env: []string{"MEMORY_KEY"}},
			{Name: "use_magic", Unsupported: true, Env: []string{"MEMORY_USE_MAGIC"}},
		}.And("bucket"),
		url: &urlForm{schemes: []string{"mem"}},
		layout: func(s *settings.Settings) store.Layout {
			return store.Layout{Default: s.Required("key"), Prefix: s.Required("key") + "-env:"}
		},
		openBucket: func(*settings.Settings, *store.Shared) (store.Bucket, error) {
			return memoryBucket{"app", "app-env:qa", "app-env:qa/.lock", "db"}, nil
		},
		pullWhenUnsure: true,
	})
	t.Setenv("PATH", "")
	t.Setenv("MEMORY_KEY", "app")
	check := func(source Source, want string) {
		t.Helper()
		source.Dir, source.BackendType = t.TempDir(), "memory"
		snapshots, err := Read(t.Context(), []Source{source}, Options{})
		var lineages []string
		for _, snapshot := range snapshots {
			lineages = append(lineages, snapshot.State.Lineage)
		}
		if got := fmt.Sprint(lineages, err); !strings.Contains(got, want) {
			t.Errorf("%+v: got %s, want %s", source, got, want)
		}
	}
	with := func(name, value string) Source {
		return Source{BackendConfig: map[string]json.RawMessage{name: []byte(value)}}
	}
	const pulled = "no terraform or tofu on PATH"

	check(Source{Workspace: "*"}, "[app app-env:qa]")
	check(Source{StateFile: "mem://bucket/d*"}, "[db]")
	check(Source{StateFile: "mem://bucket/app", Workspace: "qa"}, "this is a single state")
	check(with("use_magic", "false"), "[app]")
	check(with("use_magic", "true"), pulled)
	check(with("added_next_year", "1"), pulled)
	check(Source{BinaryPath: "tofu"}, `binary_path "tofu" is not a program`)
	t.Setenv("MEMORY_USE_MAGIC", "1")
	check(Source{}, pulled)
	check(Source{StateFile: "mem://bucket/app"}, "only `state pull` supports")
}
