package builtin

import (
	"encoding/json"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func jsonFilters() []lang.Function {
	const ignored = " allow_nan=true check_circular=true skipkeys=false preprocess_unsafe=true vault_to_text=true"
	return []lang.Function{
		{
			Name:      "to_json",
			Signature: "a indent=null sort_keys=false ensure_ascii=true separators=null" + ignored,
			Run:       toJSON,
		},
		{Name: "to_nice_json", Run: toJSON,
			Signature: `a indent=4 sort_keys=true ensure_ascii=true separators=[",",":\u0020"]` + ignored},
		lang.OnPair("tojson", "value indent=null", func(v, indent py.Value) py.Value {
			w := newJSONWriter(indent)
			w.SortKeys, w.ASCIIOnly = true, true
			w.WriteValue(v, 0)
			escapes := strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "'", `\u0027`)
			return py.MarkSafe(escapes.Replace(w.String()))
		}),
		lang.OnValue("from_json", func(v py.Value) py.Value {
			if !json.Valid([]byte(v.AsString())) {
				panic(py.Errorf("the text is not valid JSON"))
			}
			return decodeAll(py.FromJSON(v.Str), 0)
		}),
	}
}

func newJSONWriter(indent py.Value) *py.JSONWriter {
	switch indent.Kind {
	case py.KindNone:
		return &py.JSONWriter{ItemSeparator: ", ", KeySeparator: ": "}
	case py.KindString:
	default:
		indent = py.Str(py.Repeat(" ", indent.AsInt()))
	}
	return &py.JSONWriter{ItemSeparator: ",", KeySeparator: ": ", Multiline: true, Indent: indent.Str}
}

func toJSON(c lang.Call) py.Value {
	w := newJSONWriter(c.Arg("indent"))
	w.SortKeys, w.ASCIIOnly = c.Arg("sort_keys").IsTruthy(), c.Arg("ensure_ascii").IsTruthy()
	if c.Arg("separators").Kind != py.KindNone {
		separators := c.Arg("separators").DefinedElements()
		if len(separators) != 2 {
			panic(py.Errorf("separators must be a pair of strings"))
		}
		w.ItemSeparator, w.KeySeparator = separators[0].AsString(), separators[1].AsString()
	}
	w.WriteValue(c.Subject(), 0)
	return py.Str(w.String())
}

// decodeAll leaves no raw JSON in a value, so that of a repeated key only the last counts.
func decodeAll(v py.Value, depth int) py.Value {
	if !v.IsRawJSON() {
		return v
	}
	py.CheckDepth(depth)
	content := py.DecodeLevel(v)
	for i, item := range content.Items {
		content.Items[i] = decodeAll(item, depth+1)
	}
	return content.ToValue(v.Kind)
}
