package expr

import (
	"encoding/json"
	"strings"
)

func jsonFilters() []function {
	const ignored = " allow_nan=true check_circular=true skipkeys=false preprocess_unsafe=true vault_to_text=true"
	return []function{
		{name: "to_json", signature: "a indent=null sort_keys=false ensure_ascii=true separators=null" + ignored, run: toJSON},
		{name: "to_nice_json", run: toJSON,
			signature: `a indent=4 sort_keys=true ensure_ascii=true separators=[",",":\u0020"]` + ignored},
		onPair("tojson", "value indent=null", func(v, indent value) value {
			w := newJSONWriter(indent)
			w.sortKeys, w.asciiOnly = true, true
			w.write(v, 0)
			return markSafe(strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`).Replace(w.String()))
		}),
		onValue("from_json", func(v value) value {
			if !json.Valid([]byte(v.string())) {
				panic(errorf("the text is not valid JSON"))
			}
			return decodeAll(fromJSON(v.str), 0)
		}),
	}
}

func newJSONWriter(indent value) *jsonWriter {
	switch indent.kind {
	case kindNone:
		return &jsonWriter{itemSeparator: ", ", keySeparator: ": "}
	case kindString:
	default:
		indent = str(repeat(" ", indent.int()))
	}
	return &jsonWriter{itemSeparator: ",", keySeparator: ": ", multiline: true, indent: indent.str}
}

func toJSON(c call) value {
	w := newJSONWriter(c.arg("indent"))
	w.sortKeys, w.asciiOnly = c.arg("sort_keys").truth(), c.arg("ensure_ascii").truth()
	if c.arg("separators").kind != kindNone {
		separators := c.arg("separators").items()
		if len(separators) != 2 {
			panic(errorf("separators must be a pair of strings"))
		}
		w.itemSeparator, w.keySeparator = separators[0].string(), separators[1].string()
	}
	w.write(c.subject(), 0)
	return str(w.String())
}

// decodeAll leaves no raw JSON in a value, so that of a repeated key only the last counts.
func decodeAll(v value, depth int) value {
	if !v.isRaw() {
		return v
	}
	checkDepth(depth)
	content := decodeLevel(v)
	for i, item := range content.items {
		content.items[i] = decodeAll(item, depth+1)
	}
	return content.seal(v.kind)
}
