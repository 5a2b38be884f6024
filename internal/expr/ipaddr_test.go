package expr

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// Each line has a value and what filters of ansible.utils 6.0.1 made of it in the constructed plugin.
func TestIPFiltersGiveTheCollectionsAnswers(t *testing.T) {
	data, err := os.ReadFile("testdata/ipaddr.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var row struct {
			Value   string
			Answers map[string]json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil || len(row.Answers) == 0 {
			t.Fatalf("%s: %v", line, err)
		}
		for filter, want := range row.Answers {
			source := row.Value + " | ansible.utils." + filter
			got, err := evaluate(source)
			if err != nil {
				got = `"fails"`
			}
			if got != string(want) {
				t.Errorf("%s = %s (%v), want %s", source, got, err, want)
			}
		}
	}
}

func TestIPFiltersOnLists(t *testing.T) {
	const mixed = "['8.8.8.8', 'db.example', '::1', '10.8.0.0/22', true, '', none, '10.8.1.9/22']"
	checkResults(t, map[string]string{
		mixed + " | ipaddr":                     `["8.8.8.8","::1","10.8.0.0/22","10.8.1.9/22"]`,
		mixed + " | ansible.netcommon.ipv6":     `["::1"]`,
		mixed + " | ipv4('address')":            `["8.8.8.8","10.8.1.9"]`,
		mixed + " | ipaddr('private')":          `["::1","10.8.0.0/22","10.8.1.9/22"]`,
		mixed + " | ipaddr('net') | ipaddr(-2)": `["10.8.3.254/22"]`,
		mixed + " | ipwrap": `["8.8.8.8","db.example","[::1]","10.8.0.0/22",` +
			`true,"",null,"10.8.1.9/22"]`,
		"['10.0.0.9/0.0.0.255'] | ipaddr('cidr')": `["10.0.0.9/24"]`,
		"['10.0.0.1/255.0.255.0'] | ipaddr":       `[]`,
	})
}
