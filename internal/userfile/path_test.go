package userfile

import (
	"os/user"
	"path/filepath"
	"testing"
)

func TestResolve(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	root, err := user.Lookup("root")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"": "", "/a": "/a", "a": "/dir/a", "a/~": "/dir/a/~", "~": "/home/me", "~/a": "/home/me/a",
		"~root/a": filepath.Join(root.HomeDir, "a"), "~no-such-user/a": "/dir/~no-such-user/a",
	} {
		if got := Resolve("/dir", path); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}
