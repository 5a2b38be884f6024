package secretname

import "testing"

func TestIsIn(t *testing.T) {
	for _, c := range []struct {
		name, json string
		want       bool
	}{
		{"database_password", `"x"`, true},
		{"adminPass", `1234`, true},
		{"ansible_become_pass", `"x"`, true},
		{"db", `{"user":"app","api_key":"x"}`, true},
		{"users", `[{"token":"x"}]`, true},
		{"pem", `"-----BEGIN OPENSSH PRIVATE KEY-----"`, true},
		{"dsn", `"postgres://app:x@db/app"`, true},
		{"site", `"https://example.test:8443/a@b"`, false},
		{"ansible_ssh_private_key_file", `"~/.ssh/id"`, false},
		{"secret_id", `"e6q"`, false},
		{"bypass", `"x"`, false},
		{"password", `""`, false},
		{"use_password", `true`, false},
		{"password", `{"__ansible_vault":"$ANSIBLE_VAULT;1.1"}`, false},
	} {
		if got := IsIn(c.name, c.json); got != c.want {
			t.Errorf("IsIn(%q, %s) = %v", c.name, c.json, got)
		}
	}
}
