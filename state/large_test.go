package state

import (
	"fmt"
	"strings"
	"testing"

	"tf-inventory/internal/dev/fleet"
	"tf-inventory/internal/rawjson"
)

// A state of several megabytes is read on all cores, from guesses at where its instances start.
// Without the key that the guesses go by, it is read from start to end.
func withoutReadingAhead(text string) []byte {
	return []byte(strings.ReplaceAll(text, `"`+earlyKey+`"`, `"`+strings.ToUpper(earlyKey)+`"`))
}

// misleading has instances whose keys and attributes look like the start of another instance.
func misleading(count int) string {
	decoy := `{"index_key":"decoy","schema_version":1,"attributes":{"id":"decoy"}}`
	instances := make([]string, count)
	for i := range instances {
		instances[i] = fmt.Sprintf(`{"index_key":"%s%05d","schema_version":1,"status":%q,"attributes":`+
			`{"id":"i-%d","password":"secret","dynamic":{"value":%s,"type":["map","string"]},"list":[%s],"text":%q},`+
			`"sensitive_attributes":[[{"type":"get_attr","value":"password"}]]}`,
			[]string{"", "{", "{}"}[i%3], i, []string{"", "tainted"}[i%2], i, decoy,
			strings.Repeat(decoy+",", i%20)+decoy, decoy)
	}
	return `{"version":4,"outputs":{"o":{"value":` + decoy + `}},"resources":[` +
		`{"mode":"managed","type":"a","name":"b","instances":[` + strings.Join(instances, ",") + `]}]}`
}

func TestLargeStatesAreReadWhole(t *testing.T) {
	for name, text := range map[string]string{
		"indented": string(fleet.State(1500, fleet.Plain)), "misleading": misleading(3000),
	} {
		got := describe(mustParse(t, []byte(text)))
		want := describe(mustParse(t, withoutReadingAhead(text)))
		if len(got) < 3000 || len(got) != len(want) {
			t.Fatalf("%s: got %d lines, want %d", name, len(got), len(want))
		}
		for i := range got {
			if !strings.EqualFold(got[i], want[i]) || strings.Contains(got[i], "secret") {
				t.Fatalf("%s: got %s, want %s", name, got[i], want[i])
			}
		}
	}
}

func TestAFaultDeepInALargeStateIsFound(t *testing.T) {
	raw, shown := string(fleet.State(1500, fleet.Plain)), string(fleet.Shown(1500))
	for _, damage := range []struct{ text, old, new, want string }{
		{raw, `"hostname": "web-1000"`, `"hostname": web-1000"`, "invalid JSON at line"},
		{raw, `"index_key": 250,`, `"index_key": 2.5,`, "invalid `index_key`"},
		{raw, `"index_key": 250,`, `"index_key": 251,`, "twice"},
		{shown, `"index":250,`, `"index":250,"tainted":"yes",`, "`tainted` has the wrong type"},
		{shown, `"index":250,`, `"index":250,,`, "invalid JSON at column"},
	} {
		text := strings.Replace(damage.text, damage.old, damage.new, 1)
		_, err := Parse([]byte(text), Options{})
		_, wantErr := Parse(withoutReadingAhead(text), Options{})
		if err == nil || !strings.Contains(err.Error(), damage.want) || err.Error() != fmt.Sprint(wantErr) {
			t.Errorf("%s: got %v, want %v", damage.new, err, wantErr)
		}
	}
}

func TestTheIndexFollowsChangedAttributes(t *testing.T) {
	machine := mustParse(t, fleet.State(1, fleet.Plain)).Resources[1].Instances[0]
	for _, name := range []string{"web-0", "web-9", "a-longer-name"} {
		machine.Attributes = strings.ReplaceAll(
			machine.Attributes,
			rawjson.Get(machine.Attributes, "name"),
			`"`+name+`"`,
		)
		index := machine.AttributeIndex()
		if got, _ := index.Lookup("name"); got != `"`+name+`"` {
			t.Errorf("got %s, want %s", got, name)
		}
	}
}
