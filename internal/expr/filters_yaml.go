package expr

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/yamldoc"
)

func yamlFilters() []function {
	const options = " width=80 sort_keys=true explicit_start=false explicit_end=false"
	return []function{
		{name: "to_yaml", signature: "a indent=2 default_flow_style=null" + options, run: toYAML},
		{name: "to_nice_yaml", signature: "a indent=4 default_flow_style=false" + options, run: toYAML},
		onValue("from_yaml", func(v value) value {
			if v.kind != kindString {
				return v
			}
			documents := yamlDocuments(v.str)
			if len(documents) > 1 {
				panic(errorf("the text has several documents; use from_yaml_all"))
			}
			document, _ := nth(documents, 0)
			return document
		}),
		onValue("from_yaml_all", func(v value) value {
			if v.kind != kindString && v.kind != kindNone {
				return v
			}
			return list(yamlDocuments(v.str))
		}),
	}
}

func toYAML(c call) value {
	return str(Dump(c.subject(), DumpOptions{
		Indent:        c.arg("indent").intOr(2),
		Width:         c.arg("width").intOr(80),
		FlowStyle:     c.arg("default_flow_style"),
		SortKeys:      c.arg("sort_keys").truth(),
		ExplicitStart: c.arg("explicit_start").truth(),
		ExplicitEnd:   c.arg("explicit_end").truth(),
	}))
}

// yamlDocuments reads every document of a YAML text.
func yamlDocuments(text string) []value {
	roots, err := yamldoc.ParseAll([]byte(text))
	if err != nil {
		// The parser's own words can quote the text.
		panic(errorf("the text is not valid YAML, or is past the limits on nesting and aliases"))
	}
	return each(roots, fromYAML)
}

func fromYAML(node *yaml.Node) value {
	switch node.ShortTag() {
	case "!!map":
		entries := &collection{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			entries.set(fromYAML(node.Content[i]), fromYAML(node.Content[i+1]))
		}
		return entries.seal(kindMap)
	case "!!seq":
		return list(each(node.Content, fromYAML))
	case "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp":
		return yamlScalar(node)
	}
	panic(errorf("the text has a YAML tag that is not supported"))
}

func yamlScalar(node *yaml.Node) value {
	switch kind, text := yamldoc.Scalar(node); kind {
	case yamldoc.String:
		parts := yamlTimestamp().FindStringSubmatch(text)
		if parts != nil && (node.Style == 0 || node.Tag == "!!timestamp") {
			return timestampValue(parts[1:])
		}
		return str(text)
	case yamldoc.Float:
		f, _ := strconv.ParseFloat(text, 64)
		return float(f)
	default:
		return fromJSON(text)
	}
}

// yamlTimestamp captures a whole date alone, or else a date, a time, a fraction and an offset.
var yamlTimestamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\d{4}-\d\d-\d\d)|` +
		`(\d{4}-\d\d?-\d\d?)(?:[Tt]|[ \t]+)(\d\d?:\d\d:\d\d)(?:\.(\d*))?[ \t]*(Z|[-+]\d\d?(?::\d\d)?)?)$`)
})

func timestampValue(parts []string) value {
	if parts[0] != "" {
		return dayOf(parseTime(parts[0], "%Y-%m-%d"))
	}
	text, format := parts[1]+" "+parts[2]+"."+(parts[3] + "000000")[:6], "%Y-%m-%d %H:%M:%S.%f"
	if offset := parts[4]; offset != "" {
		if hours, minutes, _ := strings.Cut(offset[1:], ":"); offset != "Z" {
			offset = offset[:1] + ("0" + hours)[len(hours)-1:] + (minutes + "00")[:2]
		}
		text, format = text+offset, format+"%z"
	}
	return parseTime(text, format)
}

// dayOf drops the time of day.
func dayOf(v value) value {
	year, month, day := v.time().Date()
	return value{kind: kindTime, flavor: date, ref: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)}
}
