package store

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func FuzzReadCLIConfig(f *testing.F) {
	f.Add(`credentials "example.test" { token = "t" } credentials_helper "h" { args = ["a"] }`)
	f.Add(`{"host": {"example.test": {"services": {"tfe.v2": "/api"}}}}`)
	path := filepath.Join(f.TempDir(), "rc")
	quotesNothing := regexp.MustCompile(`/rc(:\d+)?: invalid syntax$`)
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		content, err := readCLIConfig(path)
		if err == nil {
			(&cliHost{name: "example.test"}).add(content)
		} else if !quotesNothing.MatchString(err.Error()) {
			t.Errorf("got %v", err)
		}
	})
}
