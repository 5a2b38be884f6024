package state

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"tf-inventory/internal/rawjson"
)

// Index tells the instances of a resource or module apart: a number for count, a string for for_each.
// The zero Index is that of a block with neither.
type Index struct {
	kind   indexKind
	number int
	key    string
}

type indexKind uint8

const (
	noIndex indexKind = iota
	countIndex
	keyIndex
)

func byCount(n int) Index    { return Index{kind: countIndex, number: n} }
func byKey(key string) Index { return Index{kind: keyIndex, key: key} }

func indexFromJSON(raw string) (Index, bool) {
	switch {
	case raw == "" || raw == "null":
		return Index{}, true
	case rawjson.IsString(raw):
		return byKey(rawjson.Unquote(raw)), true
	}
	n, err := strconv.Atoi(raw)
	return byCount(n), err == nil
}

// Text returns the bare number or key, or "" for the zero Index.
func (i Index) Text() string {
	if i.kind == countIndex {
		return strconv.Itoa(i.number)
	}
	return i.key
}

// JSON returns the index as a JSON number, string or null.
func (i Index) JSON() string {
	switch i.kind {
	case countIndex:
		return i.Text()
	case keyIndex:
		return rawjson.Quote(i.key)
	}
	return "null"
}

// String returns the index as it ends an address: `[0]`, `["a"]` or nothing.
func (i Index) String() string {
	switch i.kind {
	case countIndex:
		return "[" + i.Text() + "]"
	case keyIndex:
		return "[" + quoteHCL(i.key) + "]"
	}
	return ""
}

func (i Index) compare(other Index) int {
	return cmp.Or(cmp.Compare(i.kind, other.kind), cmp.Compare(i.number, other.number), cmp.Compare(i.key, other.key))
}

// Module is the path from the root module, which is the empty Module.
type Module []ModuleCall

// ModuleCall is one step of a Module.
type ModuleCall struct {
	Name  string
	Index Index
}

// String returns the module's address, such as `module.a["x"].module.b`.
func (m Module) String() string {
	parts := make([]string, len(m))
	for i, call := range m {
		parts[i] = "module." + call.Name + call.Index.String()
	}
	return strings.Join(parts, ".")
}

func compareCalls(a, b ModuleCall) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), a.Index.compare(b.Index))
}

func parseModule(address string) (Module, bool) {
	steps, ok := splitAddress(address)
	module, rest := cutModule(steps)
	return module, ok && len(rest) == 0
}

// ParseAddress reads the address of a resource or of one of its instances.
func ParseAddress(address string) (Resource, Index, bool) {
	steps, ok := splitAddress(address)
	var r Resource
	r.Module, steps = cutModule(steps)
	if len(steps) == 3 && steps[0] == (ModuleCall{Name: "data"}) {
		r.Data, steps = true, steps[1:]
	}
	if !ok || len(steps) != 2 || steps[0].Index != (Index{}) || steps[0].Name == "data" {
		return Resource{}, Index{}, false
	}
	r.Type, r.Name = steps[0].Name, steps[1].Name
	return r, steps[1].Index, true
}

func cutModule(steps []ModuleCall) (Module, []ModuleCall) {
	var module Module
	for len(steps) >= 2 && steps[0] == (ModuleCall{Name: "module"}) {
		module, steps = append(module, steps[1]), steps[2:]
	}
	return module, steps
}

// splitAddress splits at the dots that are not inside a key.
func splitAddress(address string) (steps []ModuleCall, ok bool) {
	for address != "" {
		end := strings.IndexAny(address, ".[")
		if end < 0 {
			end = len(address)
		}
		step := ModuleCall{Name: address[:end]}
		step.Index, address, ok = cutIndex(address[end:])
		if !ok || step.Name == "" {
			return nil, false
		}
		steps = append(steps, step)
		if address == "" {
			break
		}
		address, ok = strings.CutPrefix(address, ".")
		if !ok || address == "" {
			return nil, false
		}
	}
	return steps, true
}

func cutIndex(text string) (index Index, rest string, ok bool) {
	text, ok = strings.CutPrefix(text, "[")
	if !ok {
		return Index{}, text, true
	}
	if quoted, err := strconv.QuotedPrefix(text); err == nil && quoted[0] == '"' {
		key, _ := strconv.Unquote(quoted)
		rest, ok = strings.CutPrefix(text[len(quoted):], "]")
		return byKey(strings.ReplaceAll(strings.ReplaceAll(key, "$${", "${"), "%%{", "%{")), rest, ok
	}
	digits, rest, ok := strings.Cut(text, "]")
	n, err := strconv.Atoi(digits)
	return byCount(n), rest, ok && err == nil
}

// quoteHCL writes a key as Terraform does, so that an address can be pasted into its commands.
func quoteHCL(key string) string {
	out := append(make([]byte, 0, len(key)+2), '"')
	for i, r := range key {
		escape := strings.IndexRune("\"\\\n\r\t", r)
		switch {
		case escape >= 0:
			out = append(out, '\\', `"\nrt`[escape])
		case (r == '$' || r == '%') && strings.HasPrefix(key[i+1:], "{"):
			out = append(out, byte(r), byte(r))
		case unicode.IsPrint(r):
			out = append(out, string(r)...)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, '"'))
}
