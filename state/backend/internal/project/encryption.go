package project

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/settings"
)

// Encryption is what a project and TF_ENCRYPTION say about state encryption.
type Encryption struct {
	// Keys pairs every passphrase with every aad, since a state does not say which method wrote it.
	Keys []state.Key
	// NeedsTofu is set when a key provider or method is beyond this package.
	NeedsTofu bool
	// Unknown says why a passphrase could not be worked out, or is "".
	Unknown string
}

func (p *Project) encryptionBlocks() ([]block, error) {
	return p.blocks("terraform", hcl.BlockHeaderSchema{Type: "encryption"})
}

// encryptionBodies returns the project's encryption blocks and then TF_ENCRYPTION. Each is merged over those before it.
func (p *Project) encryptionBodies() ([]hcl.Body, error) {
	blocks, err := p.encryptionBlocks()
	if err != nil {
		return nil, err
	}
	var bodies []hcl.Body
	for _, b := range blocks {
		bodies = append(bodies, b.Body)
	}
	if text := os.Getenv("TF_ENCRYPTION"); text != "" {
		body, err := parse([]byte(text), "TF_ENCRYPTION")
		if err != nil {
			return nil, fmt.Errorf("%s\nTF_ENCRYPTION holds the body of an encryption block, not a bare passphrase",
				firstLine(err))
		}
		bodies = append(bodies, body)
	}
	return bodies, nil
}

// encryptionPart names a key_provider or a method block.
type encryptionPart struct{ blockType, kind, name string }

func compareParts(a, b encryptionPart) int {
	return cmp.Or(cmp.Compare(a.blockType, b.blockType), cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
}

// Encryption reads the project's encryption blocks with TF_ENCRYPTION merged over them.
// The zero Project has only the latter.
func (p *Project) Encryption() (*Encryption, error) {
	bodies, err := p.encryptionBodies()
	if err != nil {
		return nil, err
	}
	labels := []string{"type", "name"}
	parts := map[encryptionPart]hcl.Attributes{}
	for _, body := range bodies {
		blocks, err := blocksIn(body,
			hcl.BlockHeaderSchema{Type: "key_provider", LabelNames: labels},
			hcl.BlockHeaderSchema{Type: "method", LabelNames: labels})
		if err != nil {
			return nil, err
		}
		for _, b := range blocks {
			part := encryptionPart{b.Type, b.Labels[0], b.Labels[1]}
			if parts[part] == nil {
				parts[part] = hcl.Attributes{}
			}
			maps.Copy(parts[part], attributes(b.Body))
		}
	}
	return p.newScope().keys(parts), nil
}

func (s *scope) keys(parts map[encryptionPart]hcl.Attributes) *Encryption {
	e := &Encryption{}
	var passphrases []string
	aads := [][]byte{nil}
	for _, part := range slices.SortedFunc(maps.Keys(parts), compareParts) {
		passphrase, aad := parts[part]["passphrase"], parts[part]["aad"]
		switch {
		case part.kind == "pbkdf2" && passphrase != nil:
			value, reason := s.attribute(passphrase)
			if text, err := convert.Convert(value, cty.String); reason == "" && err == nil && !text.IsNull() {
				passphrases = append(passphrases, text.AsString())
			} else {
				e.NeedsTofu, e.Unknown = true, reason
			}
		case part.kind == "aes_gcm" && aad != nil:
			if octets, ok := toBytes(s.evaluate(aad.Expr)); ok {
				aads = slices.Insert(aads, 0, octets)
			} else {
				e.NeedsTofu = true
			}
		case part.kind != "aes_gcm" && part.kind != "unencrypted":
			e.NeedsTofu = true
		}
	}
	for _, passphrase := range passphrases {
		for _, aad := range aads {
			e.Keys = append(e.Keys, state.Key{Passphrase: passphrase, AAD: aad})
		}
	}
	return e
}

// toBytes reads a list of numbers.
func toBytes(value cty.Value) (octets []byte, ok bool) {
	list := settings.Settings{Values: settings.Values{"list": value}}
	for _, item := range list.Strings("list") {
		octet, err := strconv.ParseUint(item, 10, 8)
		if err != nil {
			return nil, false
		}
		octets = append(octets, byte(octet))
	}
	return octets, list.Err() == nil
}
