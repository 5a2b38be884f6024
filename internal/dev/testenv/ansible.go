package testenv

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"
)

// Ansible is one installation of Ansible.
type Ansible struct {
	// Dir holds its programs.
	Dir string
	// IsCurrent is set for the one that `make test` installs, whose behaviour counts where versions differ.
	IsCurrent bool
}

// EachAnsible runs a test under the Ansible that `make test` installs and under the system's, which is older on Debian.
func EachAnsible(t *testing.T, test func(t *testing.T, ansible Ansible)) {
	t.Helper()
	current := Tool(t, "ansible-playbook")
	t.Run("current", func(t *testing.T) { test(t, Ansible{Dir: filepath.Dir(current), IsCurrent: true}) })

	system, err := exec.LookPath("/usr/bin/ansible-playbook")
	if err == nil && system != current {
		t.Run("system", func(t *testing.T) { test(t, Ansible{Dir: filepath.Dir(system)}) })
	}
}

// Python returns the interpreter that can import this Ansible.
func (a Ansible) Python(t testing.TB) string {
	t.Helper()
	python, err := exec.LookPath(filepath.Join(a.Dir, "python3"))
	if err != nil {
		return Tool(t, "python3")
	}
	return python
}

// Ask runs a Python script that imports this Ansible, so that one start can answer many questions. The script's
// argument is a file with the question as JSON. It runs in dir, which is also its home, and prints the answer as JSON.
func (a Ansible) Ask(t testing.TB, dir, script string, question, answer any) {
	t.Helper()
	script, err := filepath.Abs(script)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(question)
	if err != nil {
		t.Fatal(err)
	}
	scratch := t.TempDir()
	WriteFiles(t, scratch, map[string]string{"question.json": string(text), "ansible.cfg": ""})
	env := []string{"HOME=" + dir, "ANSIBLE_CONFIG=" + scratch, "PYTHONDONTWRITEBYTECODE=1"}
	result := Run(t, dir, env, a.Python(t), script, filepath.Join(scratch, "question.json"))
	if err := json.Unmarshal([]byte(result.Stdout), answer); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, result.Stderr)
	}
}
