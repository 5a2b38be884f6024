package rawjson

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var samples = []string{
	`{}`, `[]`, ` { "a" : [ 1 , -2.5e+3 , true , null ] ,"b":{"c":"d"} } `,
	`"a long string that spans several words \" \\ \u00e9 é"`,
	"{\r\n\t\"a\":\n                    1\n}", `{"\u003ckey":1,"key":2}`, `0`, `-0`, `01`, `1.`, `.5`, `1e`, `-`, `tru`,
	`nul`, `[1,]`,
	`{"a":1,}`, `{,}`, `{"a" 1}`, `{"a":}`, `[1 2]`, `[1}`, `{"a":1]`, `"\x"`, `"\u12"`, "\"a\tb\"",
	"\"twelve bytes\nhere\"", `{} {}`, ``, `{1:2}`,
	"{\"a key\": 1,\n\"another\": [\n2,\n3\n]\n}", "[1,\n]", "{\"a long key\": 1,\n}", `{"a long key": }`,
	`{"":"," , "a":{"b":1}	,"ab":[] ,"\u0061c":2 }`,
}

func decode(t *testing.T, raw string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%q: %v", raw, err)
	}
	return value
}

// walk consumes a value through the callbacks, which are a second path through the grammar.
func walk(s *Scanner, depth int) {
	switch {
	case depth < 5 && s.Peek() == '{':
		s.Object(func(string) { walk(s, depth+1) })
	case depth < 5:
		s.Array(func() { walk(s, depth+1) })
	default:
		s.Raw()
	}
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth {
			t.Skip()
		}
		valid, s := json.Valid([]byte(text)), NewScanner(text)
		walk(s, 0)
		if (Validate(text) == nil) != valid || (s.Finish() == nil) != valid {
			t.Fatalf("%q: Validate gives %v and walking %v, but valid is %v", text, Validate(text), s.Finish(), valid)
		}
		if !valid || !utf8.ValidString(text) || strings.Contains(strings.ToLower(text), `\ud`) {
			return
		}
		raw, want := strings.TrimSpace(text), decode(t, text)
		if got := decode(t, Compact(raw)); !reflect.DeepEqual(got, want) {
			t.Fatalf("Compact(%q) = %s", raw, Compact(raw))
		}
		cut := len(raw) / 2
		head, tail := Dedent([]byte(raw[:cut]), true), Dedent([]byte(raw[cut:]), cut > 0 && raw[cut-1] == '\n')
		if !reflect.DeepEqual(decode(t, string(head)+string(tail)), want) {
			t.Fatalf("Dedent changes %q", raw)
		}
		elements := slices.Collect(Elements(raw))
		if _, ok := want.([]any); ok && !reflect.DeepEqual(decode(t, "["+strings.Join(elements, ",")+"]"), want) {
			t.Fatalf("Elements(%q) = %q", raw, elements)
		}
		object, _ := want.(map[string]any)
		members, index := maps.Collect(Members(raw)), NewIndex(raw)
		for key, value := range object {
			indexed, _ := index.Lookup(key)
			if indexed != Get(raw, key) || !reflect.DeepEqual(decode(t, members[key]), value) {
				t.Fatalf("%q: member %q is %q, and %q in the index", raw, key, members[key], indexed)
			}
		}
		if _, found := index.Lookup(raw); found {
			t.Fatalf("%q is a key of itself", raw)
		}
	})
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	const text = `{"a": [1.5e3, true, null, "x\u00e9\n"], "b": {"c": false}}`
	for end := 1; end < len(text); end++ {
		var fault *SyntaxError
		if !errors.As(Validate(text[:end]), &fault) || !fault.CutOff {
			t.Errorf("%q: got %v", text[:end], fault)
		}
	}
}

func TestFaultsHaveAPlaceAndNoText(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": secret}":         "invalid JSON at line 2",
		`{"a": secret}`:             "invalid JSON at column 7",
		strings.Repeat("[", 10_000): "the JSON is nested deeper than the limit of 500 levels, at column 501",
	} {
		if err := Validate(text); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestQuoteIsSafeOnATerminal(t *testing.T) {
	if got, want := Quote("é\x1b[2J\u009b\u202e\xff\"\n"), `"é\u001b[2J\u009b\u202e`+"\ufffd"+`\"\n"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIsPrintableASCII(t *testing.T) {
	for c := range 256 {
		for place := range 10 {
			text := []byte("~ ~ ~ ~ ~ ")
			text[place] = byte(c)
			if got := IsPrintableASCII(string(text)); got != (c >= ' ' && c <= '~') {
				t.Fatalf("%q gives %v", text, got)
			}
		}
	}
}

func TestDedent(t *testing.T) {
	line := `"a": "  kept  ` + strings.Repeat("x", 50)
	text, want := "", ""
	for i := range 40 {
		text += strings.Repeat(" ", i) + line[:i+20] + "\r\n"
		want += line[:i+20] + "\r\n"
	}
	if got := string(Dedent([]byte(text), true)); got != want {
		t.Errorf("got %q", got)
	}
}

func TestGetIsNotMisledByAKeysText(t *testing.T) {
	for _, c := range []struct{ object, key, want string }{
		{`{"a": "k", "k": 1}`, "k", "1"},
		{`{"a": ["k"], "b": 2}`, "k", ""},
		{`{"a": {"k": 1}, "k": 2}`, "k", "2"},
		{`{"a": [{"k": 1}]}`, "k", ""},
		{`{"a\"k": 1, "k": 2}`, "k", "2"},
		{`{"\u006b": 1, "k": 2}`, "k", "1"},
		{`{"a": "b", ":": 1}`, ", ", ""},
		{`{"a\\n": 1, "a\n": 2}`, `a\n`, "1"},
		{`{"a\n": 2}`, `a\n`, ""},
		{`{"k" : [1, {}]}`, "k", "[1, {}]"},
		{`["k", {"k": 1}]`, "k", ""},
		{`"k"`, "k", ""},
	} {
		if got := Get(c.object, c.key); got != c.want {
			t.Errorf("Get(%s, %q) = %q, want %q", c.object, c.key, got, c.want)
		}
	}
}

func TestElementsOfOneObject(t *testing.T) {
	for array, want := range map[string][]string{
		"[\n {\"a\": \"}]\"}\n]": {`{"a": "}]"}`}, `[{}, {}]`: {`{}`, `{}`}, `[{}, "}"]`: {`{}`, `"}"`},
		`[{"a": {}}]`: {`{"a": {}}`}, `[[{}]]`: {`[{}]`}, `[1, {}]`: {"1", `{}`},
	} {
		if got := slices.Collect(Elements(array)); !slices.Equal(got, want) {
			t.Errorf("Elements(%s) = %q, want %q", array, got, want)
		}
	}
}

func TestFollow(t *testing.T) {
	var got []string
	const list = `[{"a": [1, 2], "b": 0}, {"a": "?"}, {"a": [3, [4]]}, {}]`
	Follow(list, []string{"#", "a", "1"}, func(raw string, early bool) {
		got = append(got, fmt.Sprint(raw, " ", early))
	})
	if want := []string{"2 false", `"?" true`, "[4] false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
