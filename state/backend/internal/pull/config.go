package pull

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// body writes an object in HCL's native syntax. In the JSON syntax OpenTofu takes "${" for a template and Terraform
// does not, so no one text would suit both.
func (t *terraform) body(object cty.Value) (text []byte, err error) {
	for key, value := range object.Elements() {
		name := key.AsString()
		isBlock := name == "exec" || name == "workspaces" || name == "assume_role" && t.backendType != "s3"
		if isBlock && value.Type().IsTupleType() && value.LengthInt() == 1 {
			value = value.AsValueSlice()[0]
		}
		if isBlock && value.Type().IsObjectType() && !value.IsNull() {
			members, err := t.body(value)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "%s {\n%s}\n", name, members)
			continue
		}
		literal, err := json.Marshal(ctyjson.SimpleJSONValue{Value: value})
		if err != nil || !hclsyntax.ValidIdentifier(name) {
			return nil, fmt.Errorf("the %s backend cannot take the setting %q\ncheck its name and its value", t.backendType, name)
		}
		text = fmt.Appendf(text, "%s = %s\n", name, strings.NewReplacer("${", `\u0024{`, "%{", `\u0025{`).Replace(string(literal)))
	}
	return text, nil
}

// portable drops unset members and makes paths absolute.
func (t *terraform) portable(name string, value cty.Value) cty.Value {
	switch {
	case value.IsNull():
	case value.Type().IsObjectType() || value.Type().IsMapType():
		members := map[string]cty.Value{}
		for key, member := range value.AsValueMap() {
			if !member.IsNull() && !member.RawEquals(cty.EmptyTupleVal) {
				members[key] = t.portable(key, member)
			}
		}
		return cty.ObjectVal(members)
	case value.CanIterateElements():
		var items []cty.Value
		for _, item := range value.AsValueSlice() {
			items = append(items, t.portable(name, item))
		}
		return cty.TupleVal(items)
	case value.Type() == cty.String:
		if path := settings.Path(t.project.Dir, value.AsString()); namesFile(name) {
			if _, err := os.Stat(path); err == nil {
				return cty.StringVal(store.PhysicalPath(path))
			}
		}
	}
	return value
}

// secretsIn collects the strings that stand under a name which suggests a credential.
func secretsIn(value cty.Value, secret bool) (found []string) {
	switch {
	case value.IsNull() || !value.IsKnown():
	case value.CanIterateElements():
		for key, member := range value.Elements() {
			named := key.Type() == cty.String && (redact.IsSecretName(key.AsString()) || key.AsString() == "headers")
			found = append(found, secretsIn(member, secret || named)...)
		}
	case secret && value.Type() == cty.String:
		found = []string{value.AsString()}
	}
	return found
}

func namesFile(setting string) bool {
	setting = strings.TrimSuffix(setting, "s")
	return setting == "credential" || setting == "custom_ca_bundle" ||
		strings.HasSuffix(setting, "_path") || strings.HasSuffix(setting, "_file") || strings.HasSuffix(setting, "_dir")
}
