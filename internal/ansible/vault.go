package ansible

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"tf-inventory/internal/rawjson"
)

// Vault decrypts what ansible-vault has encrypted. It is only for the modes that connect without Ansible, since these
// print no variable. A nil Vault decrypts nothing. It is safe for concurrent use.
type Vault struct {
	passwords func() []string
	// plainTexts has the answer for each encrypted text, since many hosts share one and deriving its key is slow.
	plainTexts sync.Map
}

// Vault returns one with the passwords that Ansible has without asking. They are read when they are first needed.
func (c Config) Vault() *Vault {
	return &Vault{passwords: sync.OnceValue(func() (passwords []string) {
		for _, identity := range c.Get(vaultIdentities).Items {
			label, source, hasLabel := strings.Cut(identity, "@")
			if !hasLabel {
				label, source = "", identity
			}
			passwords = append(passwords, readPassword(resolvePath(source, "."), label))
		}
		return append(passwords, readPassword(c.Get(vaultPasswordFile).Text, ""))
	})}
}

// readPassword runs a file that is executable, as Ansible does. It returns "" if there is no password to be had.
func readPassword(path, label string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Mode()&0o111 == 0 {
		text, _ := os.ReadFile(path)
		return string(bytes.TrimSpace(text))
	}
	var args []string
	if label != "" && strings.HasSuffix(strings.TrimSuffix(path, filepath.Ext(path)), "-client") {
		args = []string{"--vault-id", label}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	script := exec.CommandContext(ctx, path, args...)
	script.WaitDelay = time.Second
	output, _ := script.Output() // A wrong password opens nothing.
	return strings.Trim(string(output), "\r\n")
}

// Text returns the plain text of a variable that is tagged !vault, if a password fits.
func (v *Vault) Text(variable Variable) (string, bool) {
	if !variable.IsVault() {
		return "", false
	}
	return v.open(rawjson.Text(rawjson.Get(variable.JSON, "__ansible_vault")))
}

func (v *Vault) open(encrypted string) (string, bool) {
	if v == nil {
		return "", false
	}
	answer, _ := v.plainTexts.LoadOrStore(encrypted, sync.OnceValues(func() (string, bool) {
		for _, password := range v.passwords() {
			if plain, fits := decrypt(encrypted, password); fits {
				return plain, true
			}
		}
		return "", false
	}))
	return answer.(func() (string, bool))()
}

// decrypt reads the formats 1.1 and 1.2. Below the header is the hex of three lines, which are hex again: the salt, the
// HMAC and the cipher text.
func decrypt(encrypted, password string) (string, bool) {
	const rounds, keySize = 10_000, 32
	_, body, _ := strings.Cut(strings.TrimSpace(encrypted), "\n")
	lines := strings.Fields(string(unhex(strings.Join(strings.Fields(body), ""))))
	if password == "" || len(lines) != 3 {
		return "", false
	}
	salt, signature, text := unhex(lines[0]), unhex(lines[1]), unhex(lines[2])
	keys, err := pbkdf2.Key(sha256.New, password, salt, rounds, 2*keySize+aes.BlockSize)
	if err != nil {
		return "", false
	}
	mac := hmac.New(sha256.New, keys[keySize:2*keySize])
	mac.Write(text)
	block, err := aes.NewCipher(keys[:keySize])
	if err != nil || len(text) == 0 || !hmac.Equal(mac.Sum(nil), signature) {
		return "", false
	}
	cipher.NewCTR(block, keys[2*keySize:]).XORKeyStream(text, text)
	padding := int(text[len(text)-1])
	return string(text[:max(len(text)-padding, 0)]), true
}

// unhex stops at a fault, which the HMAC then shows.
func unhex(text string) []byte {
	data, _ := hex.DecodeString(text)
	return data
}
