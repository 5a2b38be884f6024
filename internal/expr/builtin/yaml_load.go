package builtin

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/yamldoc"
)

// loadYAML reads every document of a YAML text.
func loadYAML(text string) []py.Value {
	roots, err := yamldoc.ParseAll([]byte(text))
	if err != nil {
		// The parser's error is not passed on, since it can quote the text, which may be a secret.
		panic(py.Errorf("the text is not valid YAML, or is past the limits on nesting and aliases"))
	}
	return py.Each(roots, fromYAML)
}

func fromYAML(node *yaml.Node) py.Value {
	switch node.ShortTag() {
	case "!!map":
		entries := &py.Collection{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			entries.Set(fromYAML(node.Content[i]), fromYAML(node.Content[i+1]))
		}
		return entries.ToValue(py.KindMap)
	case "!!seq":
		return py.List(py.Each(node.Content, fromYAML))
	case "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp":
		return yamlScalar(node)
	}
	panic(py.Errorf("the text has a YAML tag that is not supported"))
}

func yamlScalar(node *yaml.Node) py.Value {
	switch kind, text := yamldoc.Scalar(node); kind {
	case yamldoc.String:
		parts := yamlTimestamp().FindStringSubmatch(text)
		if parts != nil && (node.Style == 0 || node.Tag == "!!timestamp") {
			return timestampValue(parts[1:])
		}
		return py.Str(text)
	case yamldoc.Float:
		f, _ := strconv.ParseFloat(text, 64)
		return py.Float(f)
	default:
		return py.FromJSON(text)
	}
}

// yamlTimestamp captures a whole date alone, or else a date, a time, a fraction and an offset.
var yamlTimestamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\d{4}-\d\d-\d\d)|` +
		`(\d{4}-\d\d?-\d\d?)(?:[Tt]|[ \t]+)(\d\d?:\d\d:\d\d)(?:\.(\d*))?[ \t]*(Z|[-+]\d\d?(?::\d\d)?)?)$`)
})

func timestampValue(parts []string) py.Value {
	if parts[0] != "" {
		return py.DayOf(py.ParseTime(parts[0], "%Y-%m-%d"))
	}
	text, format := parts[1]+" "+parts[2]+"."+(parts[3] + "000000")[:6], "%Y-%m-%d %H:%M:%S.%f"
	if offset := parts[4]; offset != "" {
		if hours, minutes, _ := strings.Cut(offset[1:], ":"); offset != "Z" {
			offset = offset[:1] + ("0" + hours)[len(hours)-1:] + (minutes + "00")[:2]
		}
		text, format = text+offset, format+"%z"
	}
	return py.ParseTime(text, format)
}
