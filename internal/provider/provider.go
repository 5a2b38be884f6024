// Package provider holds the habits of Terraform providers that apply to every resource, not just to machines.
// Package state needs them to read attributes safely. What a provider does with its machines is in the machine table,
// inventory/internal/machine/table.
package provider

import (
	"slices"
	"strings"
)

// OriginalOf names the attribute of which providers keep a copy under the given name, or returns "".
// Such a copy lacks the original's sensitive marks.
func OriginalOf(attribute string) string {
	switch attribute {
	case "output": // terraform_data
		return "input"
	case "tags_all", "all_tags": // AWS, OpenStack
		return "tags"
	case "effective_labels", "terraform_labels": // Google
		return "labels"
	case "all_metadata": // OpenStack
		return "metadata"
	}
	return ""
}

var textWords = []string{
	"id", "name", "hostname", "label", "description", "zone", "version", "tag", "tags", "key", "value", "password",
	"image",
}

// HoldsText reports whether providers use an attribute of this name for strings, even when they look like numbers.
func HoldsText(attribute string) bool {
	lastWord := attribute[strings.LastIndexByte(attribute, '_')+1:]
	return slices.Contains(textWords, lastWord)
}
