// Package secret answers whether a value may be shown or copied.
//
// [Known.MayShow] is the question of every mode that people read, and of --from. It knows the states' secrets, and
// asks [Without] about names and forms, as tf_outputs does. [MayShowAttribute] is for a provider's attributes, and
// [Selection] is what the user lets through.
package secret

import (
	"encoding/json"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// MayShow reports whether a named JSON value seems to hold no secret.
func MayShow(name, value string) bool { return Without(name, value) == value }

// Without returns a named JSON value without what seems to be a secret, or "" if nothing of it is left.
// A secret shows by its name or by its form, such as a private key or a URL with a password. A value that Ansible's
// vault encrypts is none, and neither is a template that only names another variable.
//
// A map loses only the members that are secret. A list with a secret element is left out as a whole, since the other
// elements would change their positions.
func Without(name, value string) string {
	return kinds{}.without(kindOf(name), value)
}

// kinds remembers the kind of each name, since the objects of a list repeat their keys.
type kinds map[string]nameKind

func (k kinds) of(name string) nameKind {
	kind, isKnown := k[name]
	if !isKnown {
		kind = kindOf(name)
		k[name] = kind
	}
	return kind
}

func (k kinds) without(kind nameKind, value string) string {
	switch {
	case rawjson.IsEmpty(value) || value == "true" || value == "false" || rawjson.Get(value, "__ansible_vault") != "":
		return value
	case rawjson.IsObject(value):
		return k.objectWithout(kind, value)
	case rawjson.IsArray(value):
		return k.listWithout(kind, value)
	case k.isSecret(kind, rawjson.Text(value)):
		return ""
	}
	return value
}

func (k kinds) isSecret(kind nameKind, text string) bool {
	isNamedSecret := kind == secretName || kind == userDataName || kind == keyName && keyBytes().MatchString(text)
	switch {
	case text == rawjson.Unknown || strings.HasPrefix(text, "{{") && reference().MatchString(text):
		return false
	case hasSecretForm(text) || isNamedSecret && !hasHarmlessForm(text):
		return true
	}
	// jsonencode() makes a string of a whole document.
	inner := strings.TrimSpace(text)
	isDocument := (rawjson.IsObject(inner) || rawjson.IsArray(inner)) && json.Valid([]byte(inner))
	return isDocument && k.without(plainName, inner) != inner
}

func (k kinds) listWithout(kind nameKind, list string) string {
	out, isChanged := []byte{'['}, false
	for element := range rawjson.Elements(list) {
		kept := k.without(kind, element)
		if kept == "" {
			return ""
		}
		isChanged = isChanged || kept != element
		out = append(rawjson.AppendComma(out), kept...)
	}
	if !isChanged {
		return list
	}
	return string(out) + "]"
}

func (k kinds) objectWithout(kind nameKind, object string) string {
	out, isChanged := []byte{'{'}, false
	for key, member := range rawjson.Members(object) {
		kept := ""
		if !hasSecretForm(key) {
			kept = k.without(k.ofMember(kind, object, key, member), member)
		}
		isChanged = isChanged || kept != member
		if kept != "" {
			out = rawjson.AppendMember(out, key, kept)
		}
	}
	switch {
	case !isChanged:
		return object
	case len(out) == 1:
		return ""
	}
	return string(out) + "}"
}

// ofMember returns the kind of a member's name, given the kind of the name that its object has.
func (k kinds) ofMember(outer nameKind, object, key, member string) nameKind {
	own := k.of(key)
	switch {
	case key == "__ansible_unsafe":
		return outer
	case outer == secretName && !describesItsObject(key):
		return secretName // passwords = {alice = "..."}
	case outer == referenceName && rawjson.IsString(member):
		return plainName // secret_ids = {db_password = "..."}
	case strings.EqualFold(key, "value"):
		return k.of(nameOfPair(object)) // {name = "DB_PASSWORD", value = "..."}
	case (outer == keyName || outer == userDataName) && own == plainName && !describesItsObject(key):
		return outer
	}
	return own
}

var descriptionKeys = strings.Fields(`id arn name path file version type algorithm description username hostname port
	region url endpoint public_key`)

// describesItsObject reports whether a key, such as id or secret_arn, only tells about the secret in its object.
func describesItsObject(key string) bool {
	return slices.Contains(descriptionKeys, key) || kindOf(key) == referenceName
}

func nameOfPair(object string) string {
	for key, member := range rawjson.Members(object) {
		if strings.EqualFold(key, "name") || strings.EqualFold(key, "key") {
			return rawjson.Text(member)
		}
	}
	return ""
}
