package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
)

// Each input would take gigabytes or hours if it were obeyed, and the process may have 300 MiB.
func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	s := newSandbox(t)
	s.install("sh")
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, _ = packer.Write(make([]byte, 1<<20))
	s.must(packer.Close())
	aliases := "vars:\n  a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		aliases += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	const slowSettings = `{"salt":"c2FsdA==","iterations":2000000000,"hash_function":"sha512","key_length":32}`
	slowKey := base64.StdEncoding.EncodeToString([]byte(slowSettings))
	for name, content := range map[string]string{
		"ok.tfstate": `{"version": 4, "resources": [{"mode": "managed", "type": "aws_instance", "name": "a",
			"instances": [{"attributes": {}}]}]}`,
		"huge.tfstate":   "",
		"packed.tfstate": strings.Repeat(member.String(), 1100),
		"deep.tfstate":   `{"version": 4, "outputs": ` + strings.Repeat("[", 5<<20),
		"slow.tfstate": `{"meta": {"key_provider.pbkdf2.main": "` + slowKey + `"},
			"encrypted_data": "AAAA", "encryption_version": "v0"}`,
		"huge.yml":    "",
		"deep.yml":    "vars: " + strings.Repeat("[", 1<<20),
		"aliases.yml": aliases,
		"rule.yml":    "state_file: ok.tfstate\ncompose: {a: \"'x' * 10**12\"}",
		"huge.ini":    "",
		"ranges.ini":  "h[0:99999][0:99999]",
	} {
		s.write(name, content)
		if content == "" {
			s.must(os.Truncate(s.path(name), 3<<30))
		}
	}
	s.setenv(`TF_ENCRYPTION=key_provider "pbkdf2" "main" { passphrase = "correct-horse-battery-staple" }`)
	for args, want := range map[string]string{
		"huge.tfstate":                        "--max-state-size",
		"packed.tfstate":                      "--max-state-size",
		"- --max-state-size=50MiB </dev/zero": "--max-state-size",
		"deep.tfstate":                        "limit of 500 levels",
		"slow.tfstate":                        "limit of 20000000 pbkdf2 iterations",
		"huge.yml":                            "limit of 4 MiB",
		"deep.yml":                            "limit of 200 levels",
		"aliases.yml":                         "limit of 16 MiB",
		"rule.yml":                            "16 MiB",
		"ok.tfstate --diff huge.ini":          "limit of 64 MiB",
		"ok.tfstate --diff ranges.ini":        "limit of 200000 hosts",
	} {
		result := s.try("sh", "-c", "ulimit -d 307200 && exec tf-inventory "+args)
		if result.Exit != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: exit %d, want 1 and %q in:\n%.500s%.500s", args, result.Exit, want, result.Stdout,
				result.Stderr)
		}
	}
}
