package output

import (
	"bufio"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/sample"
	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/terminal"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/")

func TestMain(m *testing.M) {
	testenv.Isolate()
	m.Run()
}

// expect compares what a function writes with a file in testdata/.
func expect(t *testing.T, name string, write func(w *bufio.Writer)) {
	t.Helper()
	var got strings.Builder
	w := bufio.NewWriter(&got)
	write(w)
	w.Flush()
	path := filepath.Join("testdata", name+".txt")
	if *update {
		testenv.WriteFiles(t, ".", map[string]string{path: got.String()})
	}
	if want, _ := os.ReadFile(path); got.String() != string(want) {
		t.Errorf("%s differs from:\n%s", path, &got)
	}
}

const rules = `default_groups: []
vars: {ansible_user: ubuntu, greeting: "{{ inventory_hostname }}"}
keyed_groups: [{key: labels.role, prefix: role, parent_group: shop}]
`

// oddState has a label that looks like a template, and one that looks like a number.
var oddState = sample.ShopWith(`"port": "22"`, `"note": "{{ 6 * 7 }}", "rack": "007"`)

func TestExports(t *testing.T) {
	for name, c := range map[string]struct{ rules, leftOut string }{
		"yaml":        {rules: rules},
		"ini":         {rules: rules, leftOut: "web: tf.labels.note"},
		"ssh-config":  {rules: rules + "bastion: web"},
		"etc-hosts":   {rules: rules + "hosts: {nas: {ansible_host: nas.example.com}}", leftOut: "nas"},
		"known-hosts": {rules: rules, leftOut: "db"},
	} {
		built := sample.Build(t, c.rules, oddState)
		expect(t, name, func(w *bufio.Writer) {
			leftOut := ""
			for _, f := range FormatNamed(name).Write(w, built.Inventory, built.Connections) {
				leftOut += f.Subject
			}
			if leftOut != c.leftOut {
				t.Errorf("%s leaves out %q first, want %q", name, leftOut, c.leftOut)
			}
		})
	}
}

func TestLostVariables(t *testing.T) {
	for rules, want := range map[string][]string{
		"":                             nil,
		"compose: {note: labels.note}": {"web: note"},
		"vars: {key: !vault '$ANSIBLE_VAULT;1.1;AES256'}": {"all: key"},
		"groups: {a: {vars: {b: {c: !unsafe '{{'}}}}":     {"a: b.c"},
	} {
		inv := sample.Build(t, rules, oddState).Inventory
		var got []string
		for _, f := range slices.Concat(FormatNamed("ini").Check(inv), FormatNamed("yaml").Check(inv)) {
			got = append(got, f.Subject)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", rules, got, want)
		}
	}
}

func TestOnlyTheUsersTextIsATemplateInTheList(t *testing.T) {
	built := sample.Build(t, rules, oddState)
	expect(t, "list", func(w *bufio.Writer) { List(w, built.Inventory) })
}

func TestTableAndGraph(t *testing.T) {
	stopped := sample.ShopWith(`"db", "status": "running"`, `"db", "status": "stopped"`)
	built := sample.Build(t, rules+"bastion: web", stopped)
	expect(t, "table", func(w *bufio.Writer) {
		Table(w, terminal.Style{}, built.Inventory, built.Connections)
		Table(w, terminal.Style{IsTerminal: true}, built.Inventory, built.Connections)
		Graph(w, terminal.Style{}, built.Inventory)
	})
}

func TestComparison(t *testing.T) {
	c := Comparison{Differs: true, Before: "a.tfstate", After: "plan.json", Changes: []diff.Change{
		{Host: "db", Kind: diff.Removed, Fields: []diff.Field{{Name: "ansible_host", Before: "10.0.0.20"}},
			Left: []string{"a", "b"}},
		{Host: "web", Kind: diff.Recreated, Fields: []diff.Field{{Name: "port", Before: "22", Unknown: true}}},
		{Host: "web-2", Kind: diff.Added, Fields: []diff.Field{{Name: "ansible_host", After: "10.0.0.11"}},
			Joined: []string{"a"}},
		{Group: "all", Kind: diff.Changed, Fields: []diff.Field{
			{Name: "motd", After: "\"\x1b[2J\""},
			{Name: "note", Before: `"{{ a }}"`, After: `"{{ a }}"`, IsTemplateOnOneSide: true},
		}},
	}}
	expect(t, "comparison", func(w *bufio.Writer) {
		c.Write(w, terminal.Style{})
		if err := JSON(w, c); err != nil {
			t.Error(err)
		}
	})
}

func TestAdviceDoesNotFailAReport(t *testing.T) {
	advice := finding.New(finding.Tainted, "db", "db is tainted")
	if !NewReport(1, finding.List{advice}).OK {
		t.Error("advice fails the check")
	}
	report := NewReport(2, finding.List{advice, finding.New(finding.NotExecutable, "a.yml", "no run bit", "chmod it")})
	expect(t, "report", func(w *bufio.Writer) { report.Write(w, terminal.Style{}) })
}
