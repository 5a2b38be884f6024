package state

import (
	"slices"
	"strings"
)

// This file holds the habits of providers that apply to every resource. What a provider does with its machines is in
// the table of machine types, under inventory/internal/machine.

// originalOf names the attribute of which providers keep a copy under the given name, or returns "".
// Such a copy lacks the original's sensitive marks.
func originalOf(attribute string) string {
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

// holdsText reports whether providers use an attribute of this name for strings, even when they look like numbers.
func holdsText(attribute string) bool {
	lastWord := attribute[strings.LastIndexByte(attribute, '_')+1:]
	return slices.Contains(textWords, lastWord)
}
