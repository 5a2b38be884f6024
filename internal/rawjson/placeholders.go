package rawjson

import (
	"crypto/rand"
	"strings"
)

// Unknown is the text of the JSON string that stands for a value which a plan will know only after apply.
// It differs from run to run, so that no text in a state can be taken for it. Show it only through [SpellUnknown].
var Unknown = "unknown" + strings.ToLower(rand.Text())

// SpellUnknown returns a name or a message with words in the place of each [Unknown].
func SpellUnknown(text string) string { return strings.ReplaceAll(text, Unknown, "known_after_apply") }

// Sensitive is the JSON, spelled exactly so, that stands for a sensitive value. Expressions find it undefined.
const Sensitive = `{"__tf_inventory_hidden":true}`
