package state

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Key opens a state that OpenTofu encrypted with the pbkdf2 key provider and the aes_gcm method.
type Key struct {
	Passphrase string
	// AAD is the method's `aad`, which the state does not record.
	AAD []byte
}

// maxIterations bounds the work that a file can ask for, over all its keys. OpenTofu's default is 600,000.
const maxIterations = 20_000_000

type derivation struct {
	Salt         []byte `json:"salt"`
	Iterations   int    `json:"iterations"`
	HashFunction string `json:"hash_function"`
	KeyLength    int    `json:"key_length"`
}

func decrypt(doc *document, keys []Key) ([]byte, error) {
	var envelope struct {
		Meta map[string][]byte `json:"meta"`
		Data []byte            `json:"encrypted_data"`
	}
	if json.Unmarshal(doc.text, &envelope) != nil {
		return nil, damaged("its encrypted parts are not base64")
	}
	derivations, err := readDerivations(envelope.Meta)
	switch {
	case err != nil:
		return nil, err
	case len(derivations) == 0 || doc.members["encryption_version"] != `"v0"`:
		return nil, fmt.Errorf("%w, and not with a passphrase\n"+
			"name the project's directory, or pipe `tofu state pull` in", ErrEncrypted)
	case len(keys) == 0:
		return nil, fmt.Errorf("%w\nset TF_ENCRYPTION as for OpenTofu, "+
			"or name the project whose encryption block has the passphrase", ErrEncrypted)
	}
	for _, d := range derivations {
		for _, key := range keys {
			if plain, err := d.open(envelope.Data, key); err == nil {
				return plain, nil
			}
		}
	}
	return nil, fmt.Errorf("%w: the passphrase or the aad is wrong\n"+
		"check TF_ENCRYPTION and the project's encryption block", ErrWrongKey)
}

// readDerivations knows a pbkdf2 entry by its content, since an alias can replace its whole name.
func readDerivations(meta map[string][]byte) ([]derivation, error) {
	var found []derivation
	budget := maxIterations
	for _, name := range slices.Sorted(maps.Keys(meta)) {
		var d derivation
		if json.Unmarshal(meta[name], &d) != nil || len(d.Salt) == 0 || d.Iterations < 1 {
			continue
		}
		budget -= d.Iterations
		if budget < 0 {
			return nil, fmt.Errorf("the state's key takes more than the limit of %d pbkdf2 iterations\n"+
				"pipe `tofu state pull` in instead", maxIterations)
		}
		// A key of another length, or with another hash, feeds some other key provider.
		fitsAES := slices.Contains([]int{16, 24, 32}, d.KeyLength)
		if fitsAES && (d.HashFunction == "sha256" || d.HashFunction == "sha512") {
			found = append(found, d)
		}
	}
	return found, nil
}

func (d derivation) open(sealed []byte, key Key) ([]byte, error) {
	hash := sha512.New
	if d.HashFunction == "sha256" {
		hash = sha256.New
	}
	secret, err := pbkdf2.Key(hash, key.Passphrase, d.Salt, d.Iterations, d.KeyLength)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block) // expects the nonce in front, as OpenTofu stores it
	if err != nil {
		return nil, err
	}
	return gcm.Open(nil, nil, sealed, key.AAD)
}
