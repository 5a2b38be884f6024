package state

import (
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
)

func oneInstance(t *testing.T, body string) Instance {
	t.Helper()
	text := `{"version":4,"resources":[{"mode":"managed","type":"a","name":"b","instances":[{` + body + `}]}]}`
	return mustParse(t, []byte(text)).Resources[0].Instances[0]
}

func TestRedacted(t *testing.T) {
	attr := func(name string) string { return `{"type":"get_attr","value":"` + name + `"}` }
	index := func(key string) string { return `{"type":"index","value":{"value":` + key + `,"type":"string"}}` }
	for _, c := range []struct{ attributes, path, want string }{
		{`{"a":1,"pw":"s"}`, attr("pw"), `{"a":1}`},
		{`{"l":["a","s","c"]}`, attr("l") + "," + index("1"), `{"l":["a","?","c"]}`},
		{`{"l":[{"a":1,"pw":"s"}]}`, attr("l") + "," + index("0") + "," + attr("pw"), `{"l":[{"a":1}]}`},
		{`{"m":{"a.b":"s","a":1}}`, attr("m") + "," + index(`"a.b"`), `{"m":{"a":1}}`},
		{`{"set":["s","t"]}`, attr("set") + "," + index(`"s"`), `{}`},
		{`{"set":[{"pw":"s"}]}`, attr("set") + "," + index(`{"pw":"s"}`) + "," + attr("pw"), `{}`},
		{`{"json":"s"}`, attr("json") + "," + attr("inner"), `{}`},
		{`{"tags":{"k":"s"},"tags_all":{"k":"s","x":"y"}}`, attr("tags") + "," + index(`"k"`),
			`{"tags":{},"tags_all":{"x":"y"}}`},
		{`{"input":{"value":{"pw":"s","n":9007199254740993},"type":["object",{}]},
			"output":{"value":{"pw":"s"},"type":["object",{}]}}`,
			attr("input") + "," + attr("pw"), `{"input":{"n":9007199254740993},"output":{}}`},
		{`{"a":"s"}`, ``, `{}`},
	} {
		instance := oneInstance(t, `"attributes":`+c.attributes+`,"sensitive_attributes":[[`+c.path+`]]`)
		if got := instance.Redacted(`"?"`); got != c.want {
			t.Errorf("%s without %s: got %s, want %s", c.attributes, c.path, got, c.want)
		}
	}
}

func TestOrdinaryObjectsAreNotUnwrapped(t *testing.T) {
	const attributes = `{"a":{"type":"string","value":"x"},"b":{"value":"x","type":"A"}}`
	if got := oneInstance(t, `"attributes":`+attributes).Attributes; got != attributes {
		t.Errorf("got %s", got)
	}
}

func TestUnflatten(t *testing.T) {
	for flat, want := range map[string]string{
		`{"l.#":"3","l.10":"c","l.2":"b","l.0":"1"}`: `{"l":["1","b","c"]}`,
		`{"nic.#":"1","nic.0.nat":"false","nic.0.index":"0","nic.0.l.#":"0"}`: `{"nic":[{"index":0,"l":[],` +
			`"nat":false}]}`,

		`{"id":"42","name":"7","size":"7.5","code":"007"}`:           `{"code":"007","id":"42","name":"7","size":7.5}`,
		`{"tags.%":"3","tags.a":"true","tags.a.b":"1","tags.0":"z"}`: `{"tags":{"0":"z","a":"true","a.b":"1"}}`,
		`{"tags.#":"1","tags.Name":"web","empty.%":"0"}`:             `{"empty":{},"tags":{"Name":"web"}}`,
		`{"m.%":"1","m.k.#":"1","m.k.0":"v"}`:                        `{"m":{"k":["v"]}}`,
	} {
		if got := oneInstance(t, `"attributes_flat":`+flat).Attributes; got != want {
			t.Errorf("%s: got %s, want %s", flat, got, want)
		}
	}
}

func TestOverlay(t *testing.T) {
	base := mustParse(t, []byte(`{"version":4,"resources":[
		{"mode":"managed","type":"vm","name":"kept","instances":[{"attributes":{"id":"k"}}]},
		{"mode":"managed","type":"vm","name":"web","instances":[
			{"index_key":0,"attributes":{"id":"old"},"sensitive_attributes":[[{"type":"get_attr","value":"pw"}]]},
			{"index_key":1,"attributes":{"id":"gone"}}]}]}`))
	before := describe(base)
	next, err := base.Overlay(` {"vm.web": [{"id":"w","pw":"s"}], "module.m[\"a.b\"].vm.db": {"id": {"id":"d"}},
		"vm.one": {"labels":{},"id":"o"}, "vm.part[3]": {"id":"p"}, "vm.none": {}}`)
	if err != nil {
		t.Fatal(err)
	}
	assertLines(t, describe(next), []string{
		`vm.kept tainted=false deposed=false {"id":"k"}`,
		`vm.one tainted=false deposed=false {"labels":{},"id":"o"}`,
		`vm.part[3] tainted=false deposed=false {"id":"p"}`,
		`vm.web[0] tainted=false deposed=false {"id":"w"}`,
		`module.m["a.b"].vm.db["id"] tainted=false deposed=false {"id":"d"}`,
	})
	assertLines(t, describe(base), before)

	for _, bad := range []string{
		`["secret"]`, `{"vm.a":"secret"}`, `{"vm.a":["secret"]}`, `{"vm":{}}`, `{"vm.a":{"secret`,
		`{"vm.a":[{}],"vm.a[0]":{}}`,
	} {
		if _, err := base.Overlay(bad); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func FuzzAddress(f *testing.F) {
	f.Add(`module.a["x.y"].module.b[0].data.t.n["\"q\""]`, "a ${b} %{c} $${d} \n\u0085\\ é")
	f.Add(`t.n[`, `"]`)
	f.Fuzz(func(t *testing.T, address, key string) {
		if r, index, ok := ParseAddress(address); ok {
			if _, _, ok := ParseAddress(r.Address(index)); !ok {
				t.Fatalf("%q is read as %q, which cannot be read", address, r.Address(index))
			}
		}
		key = rawjson.Unquote(rawjson.Quote(key)) // as a state can hold it
		r := Resource{Module: Module{{"m", byKey(key)}}, Type: "t", Name: "n"}
		got, index, ok := ParseAddress(r.Address(byKey(key)))
		if !ok || index.key != key || got.Module[0].Index.key != key {
			t.Fatalf("the key %q does not survive %s", key, r.Address(byKey(key)))
		}
	})
}

func TestDynamicValuesInBlocksAreUnwrapped(t *testing.T) {
	const want = `{"store":{"input":null,"output":{"own":{"type":"string","value":"x"}}}}`
	for _, c := range []struct{ resourceType, output string }{
		{"terraform_data", `{"value":{"own":{"type":"string","value":"x"}},"type":["object",{}]}`},
		{"terraform_data", `{"type":["object",{}],"value":{"own":{"type":"string","value":"x"}}}`},
		{"acme_thing", `{"value":{"own":{"type":"string","value":"x"}},"type":["object",{}]}`},
	} {
		s := mustParse(t, []byte(`{"version":4,"resources":[{"mode":"managed","type":"`+c.resourceType+`","name":"a",
			"instances":[{"attributes":{"store":{"input":null,"output":`+c.output+`}}}]}]}`))
		if got := s.Resources[0].Instances[0].Attributes; got != want {
			t.Errorf("%s with %s: got %s", c.resourceType, c.output, got)
		}
	}
}
