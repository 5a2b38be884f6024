package yamldoc

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// Kind is the type of a scalar.
type Kind int

// The scalar types. A timestamp is a String.
const (
	String Kind = iota
	Null
	Bool
	Int
	Float
)

// The number forms of YAML 1.1: with underscores, binary, octal, hexadecimal and base 60.
var (
	intForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$`)
	})
	floatForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?` +
			`|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$`)
	})
)

// maxNumberLength keeps the conversion of a run of digits quick; a longer one is a string.
const maxNumberLength = 4300

// Scalar returns the type of a scalar node and its value as text: `null`, `true`, `false`, a decimal integer,
// a float that strconv.ParseFloat reads (`+Inf`, `-Inf` and `NaN` included), or the string itself.
func Scalar(node *yaml.Node) (Kind, string) {
	if node.Style&yaml.TaggedStyle == 0 {
		if node.Style != 0 {
			return String, node.Value
		}
		return plain(node.Value)
	}
	switch node.Tag {
	case "!!null", "!!bool", "!!int":
		return plain(node.Value)
	case "!!float":
		if value, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return Float, formatFloat(value)
		}
		return plain(node.Value)
	}
	return String, node.Value
}

// IsNull reports whether a node is the null value.
func IsNull(node *yaml.Node) bool {
	kind, _ := Scalar(node)
	return node.Kind == yaml.ScalarNode && kind == Null
}

// plain reads a scalar that has no quotes and no tag.
func plain(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON":
		return Bool, "true"
	case "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF":
		return Bool, "false"
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return Float, "+Inf"
	case "-.inf", "-.Inf", "-.INF":
		return Float, "-Inf"
	case ".nan", ".NaN", ".NAN":
		return Float, "NaN"
	}
	mayBeNumber := strings.Contains("+-.0123456789", text[:1]) && len(text) <= maxNumberLength
	switch {
	case mayBeNumber && intForm().MatchString(text):
		return Int, parseInt(text).String()
	case mayBeNumber && floatForm().MatchString(text):
		return Float, formatFloat(parseFloat(text))
	}
	return String, text
}

func base60Digits(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimLeft(text, "+-"), "_", ""), ":")
}

func parseInt(text string) *big.Int {
	sum := new(big.Int)
	for i, part := range base60Digits(text) {
		base := 10
		if i == 0 {
			// The prefix of the first part gives its base.
			base = 0
		}
		digit, _ := new(big.Int).SetString(part, base)
		sum.Add(sum.Mul(sum, big.NewInt(60)), digit)
	}
	if text[0] == '-' {
		sum.Neg(sum)
	}
	return sum
}

func parseFloat(text string) float64 {
	sum := 0.0
	for _, part := range base60Digits(text) {
		digit, _ := strconv.ParseFloat(part, 64)
		sum = sum*60 + digit
	}
	if text[0] == '-' {
		return -sum
	}
	return sum
}

// formatFloat keeps a fraction or an exponent, so that the value is read back as a float.
func formatFloat(value float64) string {
	text := strconv.FormatFloat(value, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") && !math.IsInf(value, 0) && !math.IsNaN(value) {
		text += ".0"
	}
	return text
}
