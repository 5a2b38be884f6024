package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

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

// Encryption reads the project's encryption blocks with TF_ENCRYPTION merged over them.
// The zero Project has only the latter.
func (p *Project) Encryption() (*Encryption, error) {
	blocks, err := p.blocks("terraform", hcl.BlockHeaderSchema{Type: "encryption"})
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
			return nil, fmt.Errorf("%s\nTF_ENCRYPTION holds the body of an encryption block, not a bare passphrase", firstLine(err))
		}
		bodies = append(bodies, body)
	}

	labels := []string{"type", "name"}
	merged := map[[3]string]hcl.Attributes{}
	for _, body := range bodies {
		parts, err := blocksIn(body, hcl.BlockHeaderSchema{Type: "key_provider", LabelNames: labels}, hcl.BlockHeaderSchema{Type: "method", LabelNames: labels})
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			address := [3]string{part.Type, part.Labels[0], part.Labels[1]}
			if merged[address] == nil {
				merged[address] = hcl.Attributes{}
			}
			maps.Copy(merged[address], attributes(part.Body))
		}
	}
	return p.newScope().keys(merged), nil
}

func (s *scope) keys(parts map[[3]string]hcl.Attributes) *Encryption {
	e := &Encryption{}
	var passphrases []string
	aads := []string{""}
	for _, address := range slices.SortedFunc(maps.Keys(parts), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		kind, passphrase, aad := address[1], parts[address]["passphrase"], parts[address]["aad"]
		switch {
		case kind == "pbkdf2" && passphrase != nil:
			value, reason := s.attribute(passphrase)
			if text, err := convert.Convert(value, cty.String); reason == "" && err == nil && !text.IsNull() {
				passphrases = append(passphrases, text.AsString())
			} else {
				e.NeedsTofu, e.Unknown = true, reason
			}
		case kind == "aes_gcm" && aad != nil:
			value, _ := s.attribute(aad)
			list := settings.Settings{Values: settings.Values{"aad": value}}
			var octets []byte
			for _, item := range list.Strings("aad") {
				octet, err := strconv.ParseUint(item, 10, 8)
				octets, e.NeedsTofu = append(octets, byte(octet)), e.NeedsTofu || err != nil
			}
			aads, e.NeedsTofu = slices.Insert(aads, 0, string(octets)), e.NeedsTofu || list.Err() != nil
		case kind != "aes_gcm" && kind != "unencrypted":
			e.NeedsTofu = true
		}
	}
	for _, passphrase := range passphrases {
		for _, aad := range aads {
			e.Keys = append(e.Keys, state.Key{Passphrase: passphrase, AAD: []byte(aad)})
		}
	}
	return e
}

// EncryptionFiles returns the project's encryption blocks, and the variables and locals that they use, as files
// for a scratch project.
func (p *Project) EncryptionFiles() (map[string][]byte, error) {
	blocks, err := p.blocks("terraform", hcl.BlockHeaderSchema{Type: "encryption"})
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	all := []byte(os.Getenv("TF_ENCRYPTION"))
	for i, b := range blocks {
		name := fmt.Sprintf("encryption%d", i)
		if i > 0 && isOverride(b.DefRange.Filename) {
			name += "_override"
		}
		var text []byte
		if native, ok := b.Body.(*hclsyntax.Body); ok {
			name, text = name+".tf", fmt.Appendf(nil, "terraform {\nencryption %s\n}\n", native.SrcRange.SliceBytes(b.text))
		} else {
			body := gjson.GetBytes(b.text, "[terraform.encryption,terraform.#.encryption].@flatten.0")
			name, text = name+".tf.json", fmt.Appendf(nil, `{"terraform": {"encryption": %s}}`, body.Raw)
		}
		files[name], all = text, append(all, text...)
	}

	s := p.newScope()
	for _, kind := range []string{"var", "local"} {
		for _, rest := range bytes.Split(all, []byte(kind+"."))[1:] {
			if end := bytes.IndexFunc(rest, func(r rune) bool { return !hclsyntax.ValidIdentifier("a" + string(r)) }); end > 0 {
				s.resolve(kind, string(rest[:end]))
			}
		}
	}
	if len(s.values["var"])+len(s.values["local"]) > 0 {
		files["values.tf.json"], err = s.valuesFile()
	}
	return files, err
}

// valuesFile declares what the scope has evaluated. A variable with no value is left for OpenTofu to report.
func (s *scope) valuesFile() ([]byte, error) {
	type variable struct {
		Default   *ctyjson.SimpleJSONValue `json:"default,omitempty"`
		Sensitive bool                     `json:"sensitive"`
	}
	variables, locals := map[string]variable{}, map[string]string{}
	declare := func(name string, value cty.Value) {
		declaration := variable{Sensitive: true}
		if value.IsWhollyKnown() {
			declaration.Default = &ctyjson.SimpleJSONValue{Value: value}
		}
		variables[name] = declaration
	}
	for name, value := range s.values["var"] {
		declare(name, value)
	}
	// A local goes through a variable, whose default is never taken for a template.
	for name, value := range s.values["local"] {
		declare("local_"+name, value)
		locals[name] = "${var.local_" + name + "}"
	}
	return json.Marshal(struct {
		Variables map[string]variable `json:"variable"`
		Locals    map[string]string   `json:"locals"`
	}{variables, locals})
}
