package project

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// EncryptionFiles returns the project's encryption blocks, and the variables and locals that they use, as files
// for a scratch project.
func (p *Project) EncryptionFiles() (map[string][]byte, error) {
	blocks, err := p.encryptionBlocks()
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
			name += ".tf"
			text = fmt.Appendf(nil, "terraform {\nencryption %s\n}\n", native.SrcRange.SliceBytes(b.text))
		} else {
			body := gjson.GetBytes(b.text, "[terraform.encryption,terraform.#.encryption].@flatten.0")
			name += ".tf.json"
			text = fmt.Appendf(nil, `{"terraform": {"encryption": %s}}`, body.Raw)
		}
		files[name] = text
		all = append(all, text...)
	}

	s := p.newScope()
	if len(all) > 0 {
		for _, reference := range regexp.MustCompile(`(var|local)\.([\pL\pN_-]+)`).FindAllSubmatch(all, -1) {
			s.resolve(string(reference[1]), string(reference[2]))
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
