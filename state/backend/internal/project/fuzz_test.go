package project

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/settings"
)

// FuzzMayHold checks that the quick look at a file never misses a block that the parser finds.
func FuzzMayHold(f *testing.F) {
	for _, seed := range []string{
		"terraform {\n backend \"s3\" {}\n}",
		"terraform{\r\ncloud{}\n}",
		"terraform /**/ {\n# x\n\tbackend\ts3 {}\n}",
		"terraform {\n// x\nbackend\"a\"{}\n}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		text = userfile.UTF8(text)
		body, err := parse(text, "main.tf")
		native, ok := body.(*hclsyntax.Body)
		if err != nil || !ok {
			return
		}
		for _, outer := range native.Blocks {
			for _, b := range append(outer.Body.Blocks, outer) {
				if !mayHold(text, b.Type, len(b.Labels) > 0) {
					t.Errorf("missed the block %s in %q", b.Type, text)
				}
			}
		}
	})
}

// FuzzProject checks that no configuration or record makes the package panic.
func FuzzProject(f *testing.F) {
	f.Add(
		"terraform {\nbackend \"s3\" {\nkey = \"${local.a}\"\n"+
			"endpoints = {s3 = 1}\ntags = {a = null}\n}\n}\nlocals { a = var.b }",
		`{"version":3,"backend":{"type":"s3","config":{"key":"k","endpoints":{"s3":null},
		"tags":{},"exec":[{"a":1e999}]},"hash":1}}`,
	)
	f.Add(
		`{"terraform":{"cloud":{"workspaces":[{"name":"a"}]},
		"encryption":{"key_provider":{"pbkdf2":{"k":{"passphrase":"${var.p}"}}}}}}`,
		"",
	)
	f.Add("terraform {\nencryption {\nmethod \"aes_gcm\" \"m\" { aad = [1, \"2\", local.x] }\n}\n}", `{"version":3}`)
	f.Fuzz(func(t *testing.T, code, record string) {
		if strings.Contains(code, "file") {
			t.Skip("would read outside the test's directory")
		}
		dir := t.TempDir()
		testenv.WriteFiles(t, dir, map[string]string{"main.tf": code, ".terraform/terraform.tfstate": record})
		p, err := Load(dir, "")
		if err != nil {
			return
		}
		if b, err := p.Backend(func(string) settings.Schema { return nil }, ""); err == nil {
			for name := range b.Values {
				_, _, _ = b.String(name+".s3"), b.Strings(name), b.Map(name)
			}
		}
		_, _ = p.Encryption()
		_, _ = p.RefusesPlainState()
		_, _ = p.EncryptionFiles()
	})
}
