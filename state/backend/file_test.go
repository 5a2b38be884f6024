package backend_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"tf-inventory/state"
	"tf-inventory/state/backend"
)

func TestFiles(t *testing.T) {
	dir := tree(
		t,
		files{
			"a.tfstate":   stateOf("a"),
			"p/a.tfstate": stateOf("p"),
			"[x].tfstate": stateOf("literal"),
			"x.tfstate":   stateOf("x"),
		},
	)
	t.Setenv("HOME", dir)
	t.Setenv("TF_WORKSPACE", "ignored")
	if got := wantStates(t, "a", source{Dir: dir, StateFile: "a.tfstate"})[0]; got.Workspace != "" || got.Name != "a" ||
		got.Applying != "" {
		t.Errorf("got %+v", got)
	}
	wantStates(t, "p", source{Dir: dir, ProjectPath: "p", StateFile: "a.tfstate"})
	wantStates(t, "p", source{StateFile: "~/p/a.tfstate"})
	wantStates(t, "literal", source{Dir: dir, StateFile: "[x].tfstate"})

	if err := os.Symlink(filepath.Join(dir, "p"), filepath.Join(dir, "p", "link")); err != nil {
		t.Fatal(err)
	}
	wantStates(t, "a", source{Dir: filepath.Join(dir, "p", "link"), StateFile: "../a.tfstate"})
}

func TestBadFiles(t *testing.T) {
	t.Parallel()
	dir := tree(t, files{
		"ok": stateOf(
			"ok",
		),
		"empty":         "",
		"cut":           stateOf(secret)[:60],
		"text":          secret,
		"docs/readme":   "",
		"infra/main.tf": "",
		"none":          `{"version":4,"serial":0,"lineage":"","outputs":{},"resources":[]}`,
	})
	for name, c := range map[string]struct {
		source source
		opts   options
		want   string
	}{
		"missing":              {source{StateFile: "nope"}, options{}, "nope: no such file"},
		"empty":                {source{StateFile: "empty"}, options{}, "empty: the state is empty"},
		"cut off":              {source{StateFile: "cut"}, options{}, "cut: the state is cut off"},
		"cut off, first apply": {source{StateFile: "cut"}, options{AllowAbsent: true}, "cut off"},
		"no state":             {source{StateFile: "text"}, options{}, "not a Terraform state"},
		"pulled from nothing":  {source{StateFile: "none"}, options{}, "state pull"},
		"directory":            {source{StateFile: "docs"}, options{}, "is a directory"},
		"too large":            {source{StateFile: "ok"}, options{MaxSize: 10}, "--max-state-size"},
		"endless":              {source{StateFile: "/dev/zero"}, options{MaxSize: 1 << 20}, "--max-state-size"},
		"workspace of a file":  {source{StateFile: "ok", Workspace: "prod"}, options{}, `no workspace "prod"`},
		"empty stdin": {
			source{StateFile: "-"}, options{Stdin: strings.NewReader("")}, "standard input: the state is empty",
		},
		"mistyped directory": {source{ProjectPath: "infar"}, options{AllowAbsent: true}, "infar: no such directory"},
		"file in such a one": {source{StateFile: "infar/s"}, options{AllowAbsent: true}, "nor a directory"},
		"no project":         {source{ProjectPath: "docs"}, options{AllowAbsent: true}, "not a Terraform project"},
		"project is below":   {source{}, options{}, `did you mean "` + filepath.Join(dir, "infra")},
		"project is a file":  {source{ProjectPath: "ok"}, options{}, "not a directory"},
		"never applied":      {source{ProjectPath: "infra"}, options{}, "terraform apply"},
		"other scheme":       {source{StateFile: "oss://u:" + secret + "@b/k"}, options{}, "oss://b/k: only s3://"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.source.Dir = dir
			wantError(t, c.opts, c.source, c.want)
		})
	}
}

func TestAllowAbsent(t *testing.T) {
	dir := tree(t, files{"new/main.tf": "", "started/terraform.tfstate": ""})
	snapshots := mustRead(t, options{AllowAbsent: true},
		source{Dir: dir, ProjectPath: "new"}, source{Dir: dir, ProjectPath: "new", Workspace: "qa"},
		source{Dir: dir, ProjectPath: "started"}, source{Dir: dir, StateFile: "later.tfstate"})
	if len(snapshots) != 4 {
		t.Fatalf("got %d snapshots", len(snapshots))
	}
	for _, snapshot := range snapshots {
		if snapshot.State == nil || snapshot.State.Lineage != "" {
			t.Errorf("got %+v", snapshot)
		}
	}
}

func TestRewriteIsOutlasted(t *testing.T) {
	path := filepath.Join(tree(t, files{"s": ""}), "s")
	go func() {
		for _, content := range []string{stateOf("whole")[:30], stateOf("whole")} {
			time.Sleep(50 * time.Millisecond)
			_ = os.WriteFile(path, []byte(content), 0o644)
		}
	}()
	wantStates(t, "whole", source{StateFile: path})
}

func TestStreams(t *testing.T) {
	twice := mustRead(
		t,
		options{Stdin: strings.NewReader(stateOf("in"))},
		source{StateFile: "-"},
		source{StateFile: "-"},
	)
	if len(twice) != 1 || twice[0].State.Lineage != "in" || twice[0].Name != "stdin" {
		t.Errorf("got %+v", twice)
	}

	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(fifo, []byte(stateOf("piped")+strings.Repeat(" ", 1<<20)), 0) }()
	wantStates(t, "piped", source{StateFile: fifo})

	blocked, writer := io.Pipe()
	defer writer.Close()
	err := checkedError(
		t,
		options{Stdin: blocked, Timeout: 20 * time.Millisecond},
		source{StateFile: "-"},
		"timed out after 20ms",
		"--timeout",
	)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := backend.Read(
		ctx,
		[]source{{StateFile: "-"}},
		options{Stdin: blocked, Timeout: time.Hour},
	); !errors.Is(
		err,
		context.Canceled,
	) {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsHeldOnce(t *testing.T) {
	const size = 16 << 20
	content := []byte(stateOf("big") + strings.Repeat(" ", size))
	path := filepath.Join(tree(t, files{"s": string(content)}), "s")
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantStates(t, "big", source{StateFile: path})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > size*11/10 {
		t.Errorf("allocated %d bytes for a state of %d", used, size)
	}
	wantStates(t, "big", source{StateFile: server.URL})
	if err := checkedError(
		t,
		options{MaxSize: size},
		source{StateFile: server.URL},
	); !errors.Is(
		err,
		state.ErrTooLarge,
	) {
		t.Errorf("got %v", err)
	}
}
