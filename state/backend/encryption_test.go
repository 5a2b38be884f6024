package backend_test

import (
	"testing"
)

const (
	encryptionMethods = `key_provider "pbkdf2" "k" { passphrase = "correct-horse-battery-staple" }
		method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
		method "unencrypted" "u" {}
	`
	encryptedOnly = "state { method = method.aes_gcm.m }"
	withFallback  = "state {\nmethod = method.aes_gcm.m\nfallback { method = method.unencrypted.u }\n}"
	plainRefused  = "the state is not encrypted"
)

// plainStateCases are projects whose state is not encrypted. A test with the real OpenTofu checks them too.
var plainStateCases = map[string]struct {
	block, variable string
	refused         bool
}{
	"no state block": {block: "plan { method = method.aes_gcm.m }"},
	"method":         {block: encryptedOnly, refused: true},
	"fallback":       {block: withFallback},
	"decrypting":     {block: "state {\nmethod = method.unencrypted.u\nfallback { method = method.aes_gcm.m }\n}"},
	"variable only":  {variable: encryptedOnly, refused: true},
	"fallback added": {block: encryptedOnly, variable: withFallback},
	"fallback in JSON": {
		variable: `{"state":{"method":"method.aes_gcm.m","fallback":{"method":"method.unencrypted.u"}}}`,
	},
	"enforced": {block: "state { enforced = true }", variable: withFallback, refused: true},
	"nested fallback": {block: "state {\nmethod = method.aes_gcm.m\n" +
		"fallback {\nmethod = method.aes_gcm.m\nfallback { method = method.unencrypted.u }\n}\n}"},
}

func encryptionBlock(body string) string {
	return "terraform {\nencryption {\n" + encryptionMethods + body + "\n}\n}\n"
}

func TestPlainStateWhereEncryptionIsSetUp(t *testing.T) {
	for name, c := range plainStateCases {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TF_ENCRYPTION", c.variable)
			dir := projectWith(t, files{"main.tf": encryptionBlock(c.block)})
			for _, s := range []source{
				{Dir: dir, Workspace: "qa"}, {Dir: dir, StateFile: "terraform.tfstate.d/qa/terraform.tfstate"},
			} {
				if c.refused {
					wantError(t, options{AllowAbsent: true}, s, plainRefused)
				} else {
					wantStates(t, "qa", s)
				}
			}
			wantStates(t, "a", source{Dir: dir, StateFile: "a"}) // as `state pull` saved it
		})
	}
}

func TestWhoseStateMustBeEncrypted(t *testing.T) {
	inBucket := s3Source(serve(t, answer(200, stateOf("s3"))).URL, "k", "")
	inBucket.Dir = tree(t, files{"main.tf": encryptionBlock(encryptedOnly)})
	wantStates(t, "s3", inBucket)

	t.Setenv("TF_ENCRYPTION", encryptionMethods+encryptedOnly)
	wantError(t, options{}, inBucket, plainRefused)
	wantError(t, options{}, source{Dir: projectWith(t, nil)}, plainRefused)
	wantStates(t, "default", source{Dir: projectWith(t, nil), BinaryPath: "terraform"})
}
