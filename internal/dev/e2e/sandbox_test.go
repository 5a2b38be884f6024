package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// sandbox is one user's machine: a project folder, an empty home, and a PATH with only the programs that a test asks
// for.
type sandbox struct {
	*testing.T
	dir, home, bin string
	env            []string
	// sockets is the directory of Ansible's shared connections.
	sockets string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	t.Parallel()
	root := t.TempDir()
	s := &sandbox{
		T: t, dir: filepath.Join(root, "project"), home: filepath.Join(root, "home"), bin: filepath.Join(root, "bin"),
	}
	for _, dir := range []string{s.dir, s.home, s.bin} {
		s.must(os.Mkdir(dir, 0o755))
	}
	s.setenv("HOME="+s.home, "PATH="+s.bin, "TERM=xterm", "SHELL=/bin/sh",
		"ANSIBLE_HOME="+filepath.Join(s.home, ".ansible"))
	s.link("tf-inventory", binary)
	return s
}

// eachAnsible runs a test under the Ansible that `make test` installs and under the system's, which is older on Debian.
func eachAnsible(t *testing.T, test func(s *sandbox)) {
	t.Helper()
	t.Parallel()
	testenv.EachAnsible(t, func(t *testing.T, ansible testenv.Ansible) {
		s := newSandbox(t)
		s.installAnsibleFrom(ansible.Dir)
		test(s)
	})
}

// eachWayIn also runs a test through the plugin. Ansible's `script` is off then, so the run bit plays no part.
func eachWayIn(t *testing.T, test func(s *sandbox)) {
	t.Helper()
	t.Parallel()
	t.Run("script", func(t *testing.T) { eachAnsible(t, test) })
	t.Run("plugin", func(t *testing.T) {
		eachAnsible(t, func(s *sandbox) {
			s.run("tf-inventory", "--install-plugin")
			s.setenv("ANSIBLE_INVENTORY_ENABLED=auto,yaml,ini")
			test(s)
		})
	})
}

func (s *sandbox) installAnsibleFrom(dir string) {
	for _, name := range []string{"ansible", "ansible-inventory", "ansible-playbook", "ansible-vault", "ansible-doc",
		"ansible-galaxy"} {
		s.link(name, filepath.Join(dir, name))
	}
	// Each Ansible's modules run on its own Python.
	python := testenv.Ansible{Dir: dir}.Python(s)
	s.setenv("ANSIBLE_PYTHON_INTERPRETER="+python, "ANSIBLE_REMOTE_TMP="+filepath.Join(s.home, "remote"))
	// The path of the sandbox's home is too long for a socket.
	sockets, err := os.MkdirTemp("/tmp", "cp")
	s.must(err)
	s.sockets = sockets
	s.setenv("ANSIBLE_PIPELINING=true", "ANSIBLE_SSH_CONTROL_PATH_DIR="+sockets)
	s.Cleanup(func() {
		s.hangUp()
		os.RemoveAll(sockets)
	})
}

// hangUp closes the connections that Ansible has left open.
func (s *sandbox) hangUp() {
	for _, socket := range s.openSockets() {
		_ = exec.Command("ssh", "-F", os.DevNull, "-S", socket, "-O", "exit", "127.0.0.1").Run()
	}
}

func (s *sandbox) openSockets() (paths []string) {
	for _, dir := range []string{s.sockets, filepath.Join(s.home, ".ansible/cp")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type() == os.ModeSocket {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

func (s *sandbox) installAnsible() {
	s.installAnsibleFrom(filepath.Dir(testenv.Tool(s, "ansible-playbook")))
}

// install puts programs on the sandbox's PATH, or skips the test for lack of one.
func (s *sandbox) install(names ...string) {
	s.Helper()
	for _, name := range names {
		s.link(name, testenv.Tool(s, name))
	}
}

func (s *sandbox) link(name, program string) {
	s.Helper()
	_ = os.Remove(filepath.Join(s.bin, name))
	s.must(os.Symlink(program, filepath.Join(s.bin, name)))
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) setenv(entries ...string) { s.env = append(s.env, entries...) }

// in returns the same sandbox with another working directory.
func (s *sandbox) in(dir string) *sandbox {
	inner := s.with()
	inner.dir = s.path(dir)
	return inner
}

// with returns the same sandbox with further environment entries.
func (s *sandbox) with(entries ...string) *sandbox {
	inner := *s
	inner.env = append(append([]string{}, s.env...), entries...)
	return &inner
}

func (s *sandbox) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// try runs a program from the sandbox's PATH, whatever its exit code.
func (s *sandbox) try(program string, args ...string) testenv.Result {
	s.Helper()
	return testenv.Try(s, s.dir, s.env, filepath.Join(s.bin, program), args...)
}

// exits runs a program that must end with a certain code, and returns both of its streams.
func (s *sandbox) exits(code int, program string, args ...string) string {
	s.Helper()
	result := s.try(program, args...)
	if result.Exit != code {
		s.Fatalf("%s %q: exit %d, want %d\n%s%s", program, args, result.Exit, code, result.Stdout, result.Stderr)
	}
	return result.Stdout + result.Stderr
}

// run returns the output of a program that must succeed with nothing on standard error, where warnings go.
func (s *sandbox) run(program string, args ...string) string {
	s.Helper()
	result := s.try(program, args...)
	if result.Exit != 0 || result.Stderr != "" {
		s.Fatalf("%s %q: exit %d\n%s\nstandard error:\n%s", program, args, result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// copyExample lays a folder of examples/ over the working directory.
func (s *sandbox) copyExample(name string) {
	s.Helper()
	_ = os.Remove(s.path("README.md"))
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join(testenv.Root(), "examples", name))))
}

func (s *sandbox) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

func (s *sandbox) write(name, content string) {
	s.Helper()
	testenv.WriteFiles(s, "/", map[string]string{s.path(name): content})
}

// replace edits a file, given pairs of old and new text. Each old text must be there.
func (s *sandbox) replace(name string, pairs ...string) {
	s.Helper()
	content := s.read(name)
	for i := 0; i < len(pairs); i += 2 {
		s.contains(content, pairs[i])
	}
	s.write(name, strings.NewReplacer(pairs...).Replace(content))
}

func (s *sandbox) contains(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func (s *sandbox) lacks(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.Fatalf("unwanted %q in:\n%s", part, text)
		}
	}
}

func equal[T any](s *sandbox, what string, got, want T) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// oneLine undoes the wrapping of Ansible's messages.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
