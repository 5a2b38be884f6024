package cli

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tf-inventory/internal/dev/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "tf-inventory" {
		testenv.Isolate()
	}
	args := slices.Clone(os.Args) // testscript drops the directory from the first one
	testscript.Main(m, map[string]func(){"tf-inventory": func() {
		os.Exit(Run(context.Background(), Process{Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			env.Setenv("CHECKPOINT_DISABLE", "1")
			env.Setenv("YC_METADATA_ADDR", "127.0.0.1:1")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("ANSIBLE_CONFIG", filepath.Join(env.WorkDir, "ansible.cfg"))
			for _, name := range []string{"tricky.tfstate", "shop.tfstate"} {
				data, err := os.ReadFile(filepath.Join("testdata", name))
				if err == nil {
					err = os.WriteFile(filepath.Join(env.WorkDir, name), data, 0o644)
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
	})
}

// exits CODE ARGS... runs the program. With code 1, standard output must be empty.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("tf-inventory", args[1:]...)
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		code = exit.ExitCode()
	} else if err != nil {
		ts.Fatalf("the program did not start: %v", err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if code == 1 && ts.ReadFile("stdout") != "" {
		ts.Fatalf("standard output is not empty after an error")
	}
}

// replace FROM TO OLD NEW... copies a file with each OLD replaced. Both may hold \n, \r and \bom.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\bom`, "\ufeff")
	for pairs := args[2:]; len(pairs) > 0; pairs = pairs[2:] {
		old := unescape.Replace(pairs[0])
		if !strings.Contains(text, old) {
			ts.Fatalf("%s has no %q", args[0], old)
		}
		text = strings.ReplaceAll(text, old, unescape.Replace(pairs[1]))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o644))
}
