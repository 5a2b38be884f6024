package groups_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"tf-inventory/groups"
	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	time.Local = time.UTC // as in the runs of Ansible
	os.Exit(m.Run())
}

func readJSON(t testing.TB, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func marshal(v any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

// testVars returns the variables that the test data speaks of: those of the samples and of the probes.
func testVars(t testing.TB) map[string]json.RawMessage {
	var file struct{ Vars map[string]json.RawMessage }
	readJSON(t, "testdata/samples.json", &file)
	readJSON(t, "testdata/rule-probes.json", &file)
	return file.Vars
}

func testHost(t testing.TB) groups.Host {
	host := vars{}
	for name, raw := range testVars(t) {
		host[name] = string(raw)
	}
	return groups.Host{Name: "h", Vars: host}
}

// fails is the answer of an expression that gives no value.
const fails = "fails"

// canonical spells JSON so that equal values are equal text. An integer and a float stay apart.
func canonical(t testing.TB, text string) string {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return marshal(normalized(v))
}

func normalized(v any) any {
	switch v := v.(type) {
	case json.Number:
		if f, _ := v.Float64(); strings.ContainsAny(v.String(), ".eE") {
			text := strconv.FormatFloat(f, 'g', -1, 64)
			if !strings.ContainsAny(text, ".e") {
				text += ".0"
			}
			return json.Number(text)
		}
	case []any:
		for i := range v {
			v[i] = normalized(v[i])
		}
	case map[string]any:
		if text, ok := v["__ansible_unsafe"]; ok {
			return text
		}
		for key := range v {
			v[key] = normalized(v[key])
		}
	}
	return v
}

// compose returns the canonical result of one expression, or fails with the reason.
func compose(t testing.TB, host groups.Host, expression string) (string, error) {
	t.Helper()
	rules, err := groups.Compile(groups.Config{Compose: []groups.Rule{{Name: "result", Expr: expression}}})
	if err != nil {
		return fails, err
	}
	outcomes, err := rules.Apply(host)
	if err != nil {
		return fails, err
	}
	if outcomes[0].Value == "" {
		return fails, outcomes[0].Err
	}
	return canonical(t, outcomes[0].Value), nil
}

func checkExpression(t *testing.T, host groups.Host, expression, want string) {
	t.Helper()
	if got, err := compose(t, host, expression); got != want {
		t.Errorf("%s\n\tgot  %s (%v)\n\twant %s", expression, got, err, want)
	}
}

// readLines returns the lines of a file without blank ones and comments.
func readLines(t testing.TB, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}
