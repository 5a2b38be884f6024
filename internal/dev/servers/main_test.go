//go:build servers

package servers

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

type files = map[string]string

// binary is the program under test, built once.
var binary string

func TestMain(m *testing.M) {
	testenv.Isolate()
	dir, err := os.MkdirTemp("", "tf-inventory-servers")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if binary, err = testenv.Build(dir); err != nil {
		panic(err)
	}
	os.Setenv("HOME", dir)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "XDG_CONFIG_HOME"} {
		os.Unsetenv(name)
		os.Unsetenv(strings.ToLower(name))
	}
	m.Run()
}

// tool fails the test for lack of a program, since these tests are only run on purpose.
func tool(t *testing.T, name string) string {
	t.Helper()
	path := testenv.Find(name)
	if path == "" {
		t.Fatalf("%s is not installed; run `make test-servers`", name)
	}
	return path
}

// start runs a server until the test ends. It returns when ready does not fail.
func start(t *testing.T, ready func() error, env []string, name string, args ...string) {
	t.Helper()
	cmd := exec.Command(tool(t, name), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(append(os.Environ(), "PATH="+filepath.Dir(cmd.Path)+":"+os.Getenv("PATH")), env...)
	testenv.StartServer(t, cmd, syscall.SIGTERM, ready)
}

// ask returns the body of a successful answer.
func ask(client *http.Client, method, address, body string, header http.Header) (string, error) {
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		err = fmt.Errorf("%s %s: %s: %s", method, address, response.Status, answer)
	}
	return string(answer), err
}

func get(t *testing.T, client *http.Client, address string) string {
	t.Helper()
	answer, err := ask(client, http.MethodGet, address, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// run starts the program under test with nothing on PATH.
func run(t *testing.T, dir string, env []string, args ...string) testenv.Result {
	t.Helper()
	return testenv.Try(t, dir, append([]string{"PATH="}, env...), binary, args...)
}

func wantResult(t *testing.T, got testenv.Result, exit int, texts ...string) {
	t.Helper()
	if got.Exit != exit || exit == 1 && got.Stdout != "" {
		t.Errorf("got %+v, want exit %d", got, exit)
	}
	for _, text := range texts {
		if !strings.Contains(got.Stdout+got.Stderr, text) {
			t.Errorf("%q is not in:\n%s%s", text, got.Stdout, got.Stderr)
		}
	}
}
