package backend_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tf-inventory/state/backend"
)

// fakeTool is a project on a backend that needs a program, with a script as that program.
func fakeTool(t *testing.T, script string) source {
	return source{BinaryPath: "./tool", Dir: tree(t, files{
		"main.tf":  block("oss", "config_path = \"key.json\"\ntoken = \""+secret+"\""),
		"key.json": "{}", "tool": "#!/bin/sh\n" + script,
	})}
}

func TestChildren(t *testing.T) {
	scratch := t.TempDir()
	setenv(
		t,
		files{"TMPDIR": scratch, "TF_LOG": "trace", "TF_CLI_ARGS_init": "-force-copy", "ARM_CLIENT_SECRET": "from-env"},
	)
	const ifPull = `[ "$*" = "state pull" ] || exit 0; `

	wantStates(
		t,
		"pulled",
		fakeTool(t, `[ -z "$TF_LOG$TF_CLI_ARGS_init" ] && grep -q '"/.*/key.json"' settings.tfbackend || exit 1; `+
			ifPull+"echo '"+stateOf("pulled")+"'"),
	)
	err := checkedError(t, options{}, fakeTool(t, ifPull+`echo "state-content"; cat >&2 <<-END
		Error: token `+secret+` and from-env were refused by https://me:in-url@host/path?in-query

		  on main.tf line 3:
		   3:   other = "in-snippet"
		    var.x is "in-snippet"

		Try again.
	END
	exit 3`), "`tool state pull` failed: exit status 3",
		"were refused by https://host/path", "main.tf line 3", "Try again.")
	for _, leak := range []string{"from-env", "in-url", "in-query", "in-snippet", "state-content"} {
		if strings.Contains(err.Error(), leak) {
			t.Errorf("the error shows %s:\n%v", leak, err)
		}
	}
	for _, nothing := range []string{
		"",
		`{"version":4,"serial":0,"lineage":"","resources":[]}`,
		`{"version":4,"serial":1,"lineage":"new","resources":[]}`,
	} {
		s := fakeTool(t, "echo '"+nothing+"'")
		wantError(t, options{}, s, "no state")
		mustRead(t, options{AllowAbsent: true}, s)
	}
	wantError(t, options{MaxSize: 1 << 20}, fakeTool(t, ifPull+"yes"), "--max-state-size")
	wantError(t, options{Timeout: 100 * time.Millisecond}, fakeTool(t, "trap '' INT; sleep 1000"), "timed out")

	missing := fakeTool(t, "")
	missing.BinaryPath = "./nope"
	wantError(t, options{}, missing, "binary_path")
	t.Setenv("PATH", "")
	missing.BinaryPath = ""
	wantError(t, options{}, missing, "no terraform or tofu on PATH")
	wantError(t, options{}, source{Dir: tree(t, files{"terragrunt.hcl": ""})}, "no terragrunt on PATH")

	if left, _ := filepath.Glob(filepath.Join(scratch, "tf-inventory-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestCancellingInterruptsChildren(t *testing.T) {
	s := fakeTool(
		t,
		`cd "$(dirname "$0")"; trap 'echo >interrupted; exit 1' INT; echo >started; while :; do sleep 0.05; done`,
	)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for !exists(s.Dir+"/started") && ctx.Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		cancel()
	}()
	if _, err := backend.Read(ctx, []source{s}, options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(s.Dir + "/interrupted"); err != nil {
		t.Error("the child was not interrupted")
	}
}

func TestOldTerragruntIsNotInitialised(t *testing.T) {
	s := source{BinaryPath: "./terragrunt", Dir: tree(t, files{"terragrunt.hcl": "", "terragrunt": `#!/bin/sh
		case "$* $TERRAGRUNT_AUTO_INIT" in
		--version*) echo terragrunt version v0.55.1;;
		"state pull false") echo '` + stateOf("old") + `';;
		*) touch changed;;
		esac`})}
	before := fingerprint(t, s.Dir)
	if wantStates(t, "old", s); fingerprint(t, s.Dir) != before {
		t.Error("the unit changed")
	}
}

// Four times as many states as there are turns: together they take longer than the timeout, and each one less.
func TestWaitingForATurnIsNotTimed(t *testing.T) {
	var sources []source
	for i := range 32 {
		s := fakeTool(t, `[ "$*" = "state pull" ] || exit 0; sleep 2; echo '`+stateOf("pulled")+`'`)
		s.Name, s.BackendConfig = fmt.Sprint(i), config(`{"prefix":"%d"}`, i)
		sources = append(sources, s)
	}
	if got := mustRead(t, options{Timeout: 7 * time.Second}, sources...); len(got) != len(sources) {
		t.Errorf("got %d states", len(got))
	}
}
