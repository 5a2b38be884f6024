package groups_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

var (
	record = flag.Bool("record", false, "write Ansible's answers to testdata/answers")
	seed   = flag.Uint64("seed", 1, "the seed of the generated rules")
	count  = flag.Int("generate", 1500, "how many expressions to generate")
)

const (
	recordedExpressions = "testdata/answers/expressions.txt"
	recordedConfigs     = "testdata/answers/configs.jsonl"
	// arrow stands between an expression and its answer.
	arrow = "  =>  "
)

type configAnswer struct {
	Rules  constructed `json:"rules"`
	Result result      `json:"result"`
}

func TestSamples(t *testing.T) {
	var samples struct {
		Cases []struct {
			Expr  string
			Value json.RawMessage
			Fails bool
		}
	}
	readJSON(t, "testdata/samples.json", &samples)
	host := testHost(t)
	for _, sample := range samples.Cases {
		want := fails
		if !sample.Fails {
			want = canonical(t, string(sample.Value))
		}
		checkExpression(t, host, sample.Expr, want)
	}
}

func TestProbes(t *testing.T) {
	// The differences that docs/rules.md lists.
	ours := map[string]string{
		"compose non-string": `{"new_vars": {"b": true, "i": 22, "gn": [], "ih": "h", "ml": "WEB-01",
			"tp": "{{ 1+1 }}", "tq": "{{ nm }}"}}`,
		"groups nonbool": `{"groups": ["a_b", "andv", "br", "bs1", "bs2", "i", "li",
			"ok", "s", "sm", "yi", "yt"]}`,
		"groups nonbool strict": `{"groups": ["s"]}`,
		"key int":               `{"groups": ["k_4", "next_after"]}`,
		"key zero":              `{"groups": ["k_0", "next_after"]}`,
		"key true":              `{"groups": ["k_True", "next_after"]}`,
		// The same as Ansible's, with the parent written as a link.
		"noprefix": `{"groups": ["_a", "_web_01", "web_01/x_p", "x_p"]}`,
	}
	var file struct {
		Probes map[string]struct {
			Rules   constructed
			Ansible json.RawMessage `json:"2.20"`
		}
	}
	readJSON(t, "testdata/rule-probes.json", &file)
	for name, probe := range file.Probes {
		if listed, ok := ours[name]; ok {
			probe.Ansible = json.RawMessage(listed)
		}
		var want result
		if err := json.Unmarshal(probe.Ansible, &want); err != nil {
			t.Fatal(err)
		}
		checkResult(t, name, probe.Rules.ours(testHost(t)), want)
	}
}

// differences returns our answer for each expression on which we differ on purpose.
func differences(t *testing.T) (expressions []string, ours map[string]string) {
	ours = map[string]string{}
	for _, line := range readLines(t, "testdata/differences.txt") {
		expression, answer, _ := strings.Cut(line, arrow)
		expressions, ours[expression] = append(expressions, expression), answer
	}
	return expressions, ours
}

// checkAnswers compares this engine with lines of an expression and Ansible's answer.
func checkAnswers(t *testing.T, lines []string) {
	host := testHost(t)
	_, listed := differences(t)
	for _, line := range lines {
		expression, want, _ := strings.Cut(line, arrow)
		if ours, ok := listed[expression]; ok {
			if ours == want {
				t.Errorf("%s is listed as a difference, but Ansible agrees", expression)
			}
			want = ours
		}
		checkExpression(t, host, expression, want)
	}
}

func corpus(t *testing.T) []string {
	expressions, _ := differences(t)
	files, _ := filepath.Glob("testdata/corpus/*.txt")
	for _, file := range files {
		expressions = append(expressions, readLines(t, file)...)
	}
	return expressions
}

func TestRecordedExpressions(t *testing.T) {
	lines := readLines(t, recordedExpressions)
	checkAnswers(t, lines)
	recorded := map[string]bool{}
	for _, line := range lines {
		expression, _, _ := strings.Cut(line, arrow)
		recorded[expression] = true
	}
	for _, expression := range corpus(t) {
		if !recorded[expression] {
			t.Errorf("%s has no recorded answer; run go test ./groups -run Ansible -record", expression)
		}
	}
}

func TestRecordedConfigs(t *testing.T) {
	for i, line := range readLines(t, recordedConfigs) {
		var answer configAnswer
		if err := json.Unmarshal([]byte(line), &answer); err != nil {
			t.Fatal(err)
		}
		checkResult(t, fmt.Sprint("config ", i+1), answer.Rules.ours(testHost(t)), answer.Result)
	}
}

func needAnsible(t *testing.T) {
	t.Helper()
	inventory := testenv.Tool(t, "ansible-inventory")
	version := testenv.Run(t, "", []string{"ANSIBLE_HOME=" + t.TempDir()}, inventory, "--version")
	if !strings.Contains(version.Stdout, "core 2.20.") {
		testenv.Missing(t, "ansible-core 2.20")
	}
}

func save(t *testing.T, path string, lines []string) {
	if !*record {
		return
	}
	const header = "# The answers of ansible-core 2.20, written by: go test ./groups -run Ansible -record\n"
	if err := os.WriteFile(path, []byte(header+strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestExpressionsAgainstAnsible(t *testing.T) {
	needAnsible(t)
	expressions, generator := corpus(t), newGenerator(t, *seed)
	for range *count {
		expressions = append(expressions, generator.expression("any", 3))
	}
	config := constructed{Compose: map[string]json.RawMessage{}}
	for i, expression := range expressions {
		config.Compose[fmt.Sprint("r", i)] = json.RawMessage(marshal(expression))
	}
	answers := config.ansible(t).NewVars
	if answers == nil {
		t.Fatal("Ansible refused the config")
	}
	var lines []string
	for i, expression := range expressions {
		answer := fails
		if raw, ok := answers[fmt.Sprint("r", i)]; ok {
			answer = canonical(t, string(raw))
		}
		lines = append(lines, expression+arrow+answer)
	}
	save(t, recordedExpressions, lines)
	checkAnswers(t, lines)
}

func TestConfigsAgainstAnsible(t *testing.T) {
	needAnsible(t)
	var configs []constructed
	readJSON(t, "testdata/corpus/configs.json", &configs)
	generator := newGenerator(t, *seed)
	for _, leadingSeparator := range []bool{true, false} {
		config := constructed{LeadingSeparator: &leadingSeparator}
		for i := range *count / 10 {
			config.KeyedGroups = append(config.KeyedGroups, generator.keyedEntry(i))
		}
		configs = append(configs, config)
	}
	var lines []string
	for i, config := range configs {
		want := config.ansible(t)
		checkResult(t, fmt.Sprint("config ", i+1), config.ours(testHost(t)), want)
		lines = append(lines, marshal(configAnswer{config, want}))
	}
	save(t, recordedConfigs, lines)
}
