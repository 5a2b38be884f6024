package main

import (
	"crypto/sha256"
	"debug/elf"
	"errors"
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
	testenv.Tool(t, "goreleaser")
	build := func() (out, sums string) {
		dir := clone(t)
		// The clone shares the programs that are installed already.
		_ = os.Symlink(filepath.Join(testenv.Root(), ".tools"), filepath.Join(dir, ".tools"))
		testenv.Run(t, dir, nil, makeProgram, "dist", "VERSION=1.2.3", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH,
			"DOWNLOAD_URL=https://downloads.example.test/v1.2.3")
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

	t.Run("formula", func(t *testing.T) {
		formula, _ := os.ReadFile(filepath.Join(out, "tf-inventory.rb"))
		sum := fmt.Sprintf("%x", sha256.Sum256(archive))
		for _, part := range []string{"https://downloads.example.test/v1.2.3/" + name, sum} {
			if !strings.Contains(string(formula), part) {
				t.Errorf("no %s in:\n%s", part, formula)
			}
		}
	})

	t.Run("rpm and apk", func(t *testing.T) {
		stem := filepath.Join(out, "tf-inventory_1.2.3_"+runtime.GOARCH)
		for _, listing := range []testenv.Result{
			testenv.Run(t, out, []string{"HOME=" + t.TempDir()}, testenv.Tool(t, "rpm"),
				"--dbpath", t.TempDir(), "-qlp", stem+".rpm"),
			testenv.Run(t, out, nil, testenv.Tool(t, "tar"), "-tzf", stem+".apk"),
		} {
			for _, path := range []string{"usr/bin/tf-inventory\n", "/plugins/inventory/tf-inventory.py\n"} {
				if !strings.Contains(listing.Stdout, path) {
					t.Errorf("no %s in:\n%s", path, listing.Stdout)
				}
			}
		}
	})

	t.Run("collection", func(t *testing.T) {
		file := filepath.Join(
			out,
			fmt.Sprintf("tf_inventory-terraform-1.2.3-%s-%s.tar.gz", runtime.GOOS, runtime.GOARCH),
		)
		testenv.EachAnsible(t, func(t *testing.T, ansible testenv.Ansible) { testCollection(t, ansible, file) })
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
			"zsh/vendor-completions/_tf-inventory", "ansible/plugins/inventory/tf-inventory.py",
		}
		for _, path := range shared {
			if info, err := os.Stat(filepath.Join(dir, "usr/share", path)); err != nil || info.Size() == 0 {
				t.Errorf("%s: %v", path, err)
			}
		}
	})
}

// testCollection installs into an empty home, and runs the example with nothing on PATH.
func testCollection(t *testing.T, ansible testenv.Ansible, file string) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Root(), "examples/yandex"))); err != nil {
		t.Fatal(err)
	}
	dir = filepath.Join(dir, "ansible")
	config := filepath.Join(dir, "inventory.terraform.yml")
	text, _ := os.ReadFile(config)
	named := strings.Replace(string(text), "plugin: tf-inventory", "plugin: tf_inventory.terraform.state", 1)
	if err := errors.Join(os.WriteFile(config, []byte(named), 0o644), os.Chmod(config, 0o644)); err != nil {
		t.Fatal(err)
	}
	env := []string{"HOME=" + t.TempDir(), "PATH=" + t.TempDir(), "ANSIBLE_GALAXY_SERVER=http://127.0.0.1:1"}
	run := func(program string, args ...string) testenv.Result {
		return testenv.Run(t, dir, env, filepath.Join(ansible.Dir, program), args...)
	}
	run("ansible-galaxy", "collection", "install", "--offline", file)
	assertExampleGraph(t, run("ansible-inventory", "--graph"))
	if page := run(
		"ansible-doc",
		"-t",
		"inventory",
		"tf_inventory.terraform.state",
	).Stdout; !strings.Contains(
		page,
		"Runs the program",
	) {
		t.Errorf("ansible-doc shows:\n%s", page)
	}
}
