package main

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

// clone returns a fresh clone of the last commit.
func clone(t *testing.T) string {
	t.Helper()
	if _, err := os.Stat(filepath.Join(testenv.Root(), ".git")); err != nil {
		testenv.Missing(t, "a git checkout")
	}
	dir := filepath.Join(t.TempDir(), "clone")
	testenv.Run(t, "", nil, testenv.Tool(t, "git"), "clone", "--quiet", testenv.Root(), dir)
	return dir
}

func assertExampleGraph(t *testing.T, graph testenv.Result) {
	t.Helper()
	if !strings.Contains(graph.Stdout, "@role_web:\n  |  |--frontend-proxy\n") || graph.Stderr != "" {
		t.Errorf("got:\n%s%s", graph.Stdout, graph.Stderr)
	}
}

func TestInstallFromAClone(t *testing.T) {
	dir, bin := clone(t), t.TempDir()
	testenv.Run(t, dir, []string{"GOBIN=" + bin}, "go", "install", ".")
	assertExampleGraph(t, testenv.Run(t, dir, nil, filepath.Join(bin, "tf-inventory"),
		"examples/yandex/ansible/inventory.terraform.yml", "--graph"))
}

func TestRelease(t *testing.T) {
	makeProgram := testenv.Tool(t, "make")
	build := func() (out, sums string) {
		dir := clone(t)
		testenv.Run(t, dir, nil, makeProgram, "dist", "VERSION=1.2.3", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
		data, err := os.ReadFile(filepath.Join(dir, "dist", "SHA256SUMS"))
		if err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, "dist"), string(data)
	}
	out, sums := build()
	if _, again := build(); again != sums {
		t.Errorf("two clones give different files:\n%s\n%s", sums, again)
	}
	name := fmt.Sprintf("tf-inventory_1.2.3_%s_%s", runtime.GOOS, runtime.GOARCH)
	archive, _ := os.ReadFile(filepath.Join(out, name+".tar.gz"))
	if line := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), name); !strings.Contains(sums, line) {
		t.Errorf("SHA256SUMS lacks %s", line)
	}

	t.Run("archive", func(t *testing.T) {
		dir := t.TempDir()
		testenv.Run(t, dir, nil, testenv.Tool(t, "tar"), "-xzf", filepath.Join(out, name+".tar.gz"))
		dir = filepath.Join(dir, name)
		if got := testenv.Run(t, dir, nil, "./tf-inventory", "--version").Stdout; got != "tf-inventory 1.2.3\n" {
			t.Errorf("--version prints %q", got)
		}
		if binary, err := elf.Open(filepath.Join(dir, "tf-inventory")); err == nil {
			defer binary.Close()
			if binary.Section(".interp") != nil {
				t.Error("the binary is not static")
			}
		}
		env := []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
		assertExampleGraph(t, testenv.Run(t, filepath.Join(dir, "examples/yandex/ansible"), env,
			testenv.Tool(t, "ansible-inventory"), "--graph"))
	})

	t.Run("deb", func(t *testing.T) {
		dpkg, dir := testenv.Tool(t, "dpkg-deb"), t.TempDir()
		deb := filepath.Join(out, "tf-inventory_1.2.3_"+runtime.GOARCH+".deb")
		if got := testenv.Run(t, dir, nil, dpkg, "--field", deb, "Version").Stdout; got != "1.2.3\n" {
			t.Errorf("the version is %q", got)
		}
		testenv.Run(t, dir, nil, dpkg, "--extract", deb, ".")
		assertExampleGraph(t, testenv.Run(t, dir, nil, "usr/bin/tf-inventory",
			"usr/share/doc/tf-inventory/examples/yandex/ansible/inventory.terraform.yml", "--graph"))
		shared := []string{
			"man/man1/tf-inventory.1.gz", "bash-completion/completions/tf-inventory",
			"zsh/vendor-completions/_tf-inventory",
		}
		for _, path := range shared {
			if info, err := os.Stat(filepath.Join(dir, "usr/share", path)); err != nil || info.Size() == 0 {
				t.Errorf("%s: %v", path, err)
			}
		}
	})
}
