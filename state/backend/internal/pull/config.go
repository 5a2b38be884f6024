package pull

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// toHCL writes an object in HCL's native syntax. In the JSON syntax OpenTofu takes "${" for a template and Terraform
// does not, so no one text would suit both.
func toHCL(s *settings.Settings, object cty.Value) ([]byte, error) {
	escapeTemplates := strings.NewReplacer("${", `\u0024{`, "%{", `\u0025{`)
	var text []byte
	for key, value := range object.Elements() {
		name := key.AsString()
		isBlock := s.Schema.Find(name).Block
		if isBlock && value.Type().IsTupleType() && value.LengthInt() == 1 {
			value = value.AsValueSlice()[0]
		}
		if isBlock && value.Type().IsObjectType() && !value.IsNull() {
			members, err := toHCL(s, value)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "%s {\n%s}\n", name, members)
			continue
		}
		literal, err := json.Marshal(ctyjson.SimpleJSONValue{Value: value})
		if err != nil || !hclsyntax.ValidIdentifier(name) {
			return nil, fmt.Errorf("the %s backend cannot take the setting %q\ncheck its name and its value",
				s.Type, name)
		}
		text = fmt.Appendf(text, "%s = %s\n", name, escapeTemplates.Replace(string(literal)))
	}
	return text, nil
}

// portable drops the unset members of a setting, and makes absolute the paths in it that start at dir.
func portable(dir, name string, value cty.Value) cty.Value {
	switch {
	case value.IsNull():
	case value.Type().IsObjectType() || value.Type().IsMapType():
		members := map[string]cty.Value{}
		for key, member := range value.AsValueMap() {
			if !member.IsNull() && !member.RawEquals(cty.EmptyTupleVal) {
				members[key] = portable(dir, key, member)
			}
		}
		return cty.ObjectVal(members)
	case value.CanIterateElements():
		var items []cty.Value
		for _, item := range value.AsValueSlice() {
			items = append(items, portable(dir, name, item))
		}
		return cty.TupleVal(items)
	case value.Type() == cty.String && namesFile(name):
		path := userfile.Resolve(dir, value.AsString())
		if _, err := os.Stat(path); err == nil {
			return cty.StringVal(store.PhysicalPath(path))
		}
	}
	return value
}

// secretsOf collects the values that the schema calls secret, and those whose names suggest a credential.
func secretsOf(s *settings.Settings) []string {
	secrets := secretsIn(cty.ObjectVal(s.Values), false)
	for _, setting := range s.Schema {
		if setting.Secret {
			secrets = append(secrets, s.FromEnvironment(setting.Name))
			secrets = append(secrets, secretsIn(s.Values.Get(setting.Name), true)...)
		}
	}
	return secrets
}

// secretsIn collects all the strings of a secret value, and otherwise those under a name that suggests a credential.
func secretsIn(value cty.Value, isSecret bool) []string {
	var found []string
	switch {
	case value.IsNull() || !value.IsKnown():
	case value.CanIterateElements():
		for key, member := range value.Elements() {
			hasSecretName := key.Type() == cty.String && web.IsSecretName(key.AsString())
			found = append(found, secretsIn(member, isSecret || hasSecretName)...)
		}
	case isSecret && value.Type() == cty.String:
		found = []string{value.AsString()}
	}
	return found
}

func namesFile(setting string) bool {
	setting = strings.TrimSuffix(setting, "s")
	return setting == "credential" || setting == "custom_ca_bundle" ||
		strings.HasSuffix(setting, "_path") || strings.HasSuffix(setting, "_file") ||
		strings.HasSuffix(setting, "_dir")
}
