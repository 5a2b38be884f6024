package secret

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// standing is what the states say about a text. Of several places that have it, the highest standing counts.
type standing int

const (
	// hidden is a text in a sensitive place, or one that seems to be a secret.
	hidden standing = iota + 1
	// open is a text in a plain place. It outranks hidden, since a sensitive output may repeat a machine's zone.
	open
	// surelySecret is a text that is both sensitive and named like a secret. A plain copy does not make it open.
	surelySecret
)

// Older versions of Terraform do not store the marks that a provider sets by itself. So in a resource whose type is
// named like a secret, such as random_password or local_sensitive_file, these attributes count as marked.
var (
	payloadAttributes = strings.Fields(`result content content_base64 data data_json value text_value payload plaintext
		hex base64`)
	otherSecretTypes = strings.Fields("local_sensitive_file random_bytes")
	fileAttributes   = strings.Fields("content sensitive_content content_base64")
)

// collector makes a Known.
type collector struct {
	Known
	letThrough Selection
	// opensLetThrough takes what is let through for plain text.
	opensLetThrough bool
	kinds           kinds
}

func (c collector) collect(states []*state.State) Known {
	c.kinds = kinds{}
	c.Known = Known{
		standings: map[string]standing{}, byStart: map[string][]string{},
		files: map[string]bool{}, readable: map[string]bool{}, derived: map[string]bool{},
		containers: map[string]bool{},
	}
	for _, s := range states {
		for i := range s.Resources {
			for j := range s.Resources[i].Instances {
				c.addInstance(&s.Resources[i], &s.Resources[i].Instances[j])
			}
		}
		for _, output := range s.Outputs {
			c.addOutput(output)
		}
	}
	// A test database's password may be the name of its resource, which is in every address and in a group's name.
	for _, s := range states {
		for i := range s.Resources {
			c.standings[s.Resources[i].Name] = open
		}
	}
	c.indexSecrets()
	return c.Known
}

func (c collector) addInstance(r *state.Resource, instance *state.Instance) {
	isLetThrough := c.letThrough.HasInstance(r, instance.Index)
	isSecretType := c.kinds.of(r.Type) == secretName || slices.Contains(otherSecretTypes, r.Type)
	isMarkedAt := leftOut(instance.Attributes, instance.Redacted("null"))
	rawjson.Leaves(instance.Attributes, func(path []rawjson.Step, json string) {
		key := rawjson.LastKey(path)
		isMarked := isMarkedAt(path)
		isPayload := isSecretType && len(path) > 0 && slices.Contains(payloadAttributes, path[0].Key)
		standing := c.standingOf(c.kinds.of(key), json, isMarked)
		if isPayload {
			standing = surelySecret
		}
		if standing != open && (isLetThrough || !isMarked) {
			c.readable[key] = true
		}
		if isLetThrough && (isMarked || isPayload) {
			c.containers[r.Type+"."+r.Name] = true
		}
		if (isMarked || isPayload || key == "sensitive_content") && slices.Contains(fileAttributes, key) {
			c.addFile(key, rawjson.Text(json))
		}
		c.add(json, standing, isLetThrough)
		if isMarked {
			c.addKeys(path, isLetThrough)
		}
	})
}

// leftOut returns a test of whether a leaf of a whole JSON value is missing from the part that was kept of it.
func leftOut(whole, kept string) func(path []rawjson.Step) bool {
	if whole == kept {
		return func([]rawjson.Step) bool { return false }
	}
	isKept := map[string]bool{}
	rawjson.Leaves(kept, func(path []rawjson.Step, _ string) { isKept[fmt.Sprint(path)] = true })
	return func(path []rawjson.Step) bool { return !isKept[fmt.Sprint(path)] }
}

func (c collector) addOutput(output state.Output) {
	isLetThrough := c.letThrough.HasOutput(output.Name)
	kept := Without(output.Name, output.Value)
	if output.Sensitive && isLetThrough || !output.Sensitive && kept != output.Value {
		c.readable[output.Name] = true
	}
	if output.Sensitive && isLetThrough {
		c.derived[output.Name] = true // Its value may be too short to be known again.
		c.containers["tf_outputs"] = true
	}
	isWithheldAt := leftOut(output.Value, kept)
	rawjson.Leaves(output.Value, func(path []rawjson.Step, json string) {
		kind := plainName
		if isWithheldAt(path) {
			kind = secretName
		}
		c.add(json, c.standingOf(kind, json, output.Sensitive), isLetThrough)
		if output.Sensitive {
			c.addKeys(path, isLetThrough)
		}
	})
}

// addKeys takes the way to a sensitive value. Most keys on it are plain names, but a map may have tokens as its keys.
func (c collector) addKeys(path []rawjson.Step, isLetThrough bool) {
	for _, step := range path {
		if !step.IsPosition && looksRandom(step.Key) {
			c.add(rawjson.Quote(step.Key), hidden, isLetThrough)
		}
	}
}

func (c collector) standingOf(kind nameKind, json string, isMarked bool) standing {
	text := rawjson.Text(json)
	switch {
	case !isMarked && kind == plainName && c.standings[text] == open:
		return open // Most texts repeat, and looking at their form is slow.
	case !isDistinctive(json):
		return open
	}
	seemsSecret := c.kinds.isSecret(kind, text)
	switch {
	case isMarked && seemsSecret:
		return surelySecret
	case isMarked || seemsSecret:
		return hidden
	}
	return open
}

// isDistinctive is false for a boolean or a small number, which any value may equal by chance.
func isDistinctive(json string) bool {
	return rawjson.IsString(json) || len(json) > 3 && json != "true" && json != "false"
}

func (c collector) add(json string, standing standing, isLetThrough bool) {
	if isLetThrough && c.opensLetThrough {
		c.standings[rawjson.Text(json)] = open
	} else if isDistinctive(json) {
		c.standings[rawjson.Text(json)] = max(c.standings[rawjson.Text(json)], standing)
	}
}

func (c collector) addFile(attribute, text string) {
	if attribute == "content_base64" {
		decoded, _ := base64.StdEncoding.DecodeString(text)
		text = string(decoded)
	}
	c.files[text] = true
}
