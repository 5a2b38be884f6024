package resources

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/secret"
	"tf-inventory/state"
)

const sample = `{"version": 4, "serial": 1, "lineage": "x", "resources": [
{"mode": "managed", "type": "db_cluster", "name": "main", "instances": [
	{"attributes": {"host": [{"fqdn": "db.example"}], "password": "hunter2", "users": ["a", "hunter2"],
		"login": {"hunter2": 1}},
	 "sensitive_attributes": [[{"type": "get_attr", "value": "password"}], [{"type": "get_attr", "value": "login"}],
		[{"type": "get_attr", "value": "users"}, {"type": "index", "value": {"value": 1, "type": "number"}}]]},
	{"deposed": "00000001", "attributes": {"host": []}}]},
{"mode": "managed", "type": "db_cluster", "name": "old", "instances": [{"deposed": "00000002", "attributes": {}}]},
{"mode": "managed", "type": "aws_eip", "name": "web", "instances": [
	{"index_key": 0, "attributes": {"ip": "a"}}, {"index_key": 2, "attributes": {"ip": "c"}}]},
{"mode": "managed", "type": "aws_eip", "name": "named", "instances": [
	{"index_key": "x", "attributes": {"ip": "d"}}, {"index_key": "0", "attributes": {"ip": "e"}}]},
{"mode": "managed", "type": "aws_eip", "name": "my-lb", "instances": [{"attributes": {"ip": "f"}}]},
{"mode": "data", "type": "aws_ami", "name": "base", "instances": [{"attributes": {"id": "ami-1"}}]},
{"module": "module.net[1].module.zone[\"a\"]", "mode": "managed", "type": "subnet", "name": "this",
	"instances": [{"attributes": {"id": "s-1"}}]},
{"module": "module.queue", "mode": "managed", "type": "broker", "name": "this",
	"instances": [{"attributes": {"id": "b-1"}}]}
]}`

// vars offers tf_resources, its members, and a machine's index.
type vars struct {
	root  *expr.Document
	index int
}

func (v vars) Lookup(name string) (string, bool) { return strconv.Itoa(v.index), name == "index" }

func (v vars) LookupDocument(name string) *expr.Document {
	if name == "tf_resources" {
		return v.root
	}
	return v.root.Member(name)
}

func parse(t testing.TB, text string) *state.State {
	t.Helper()
	parsed, err := state.Parse([]byte(text), state.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func compile(t testing.TB, source string) *expr.Program {
	t.Helper()
	program, err := expr.Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestTreeFollowsTerraformsAddresses(t *testing.T) {
	root := Tree(parse(t, sample), secret.Selection{})
	for source, want := range map[string]string{
		"tf_resources | list":                            `["aws_eip","db_cluster","data","module"]`,
		"db_cluster | list":                              `["main"]`,
		"db_cluster.main.host[0].fqdn":                   `"db.example"`,
		"db_cluster.main.password is defined":            `false`,
		"db_cluster.main.users[0]":                       `"a"`,
		"[aws_eip.web[2].ip, aws_eip.web[1] is defined]": `["c",false]`,
		"aws_eip.web | select('defined') | list":         `[{"ip":"a"},{"ip":"c"}]`,
		"aws_eip.named":                                  `{"0":{"ip":"e"},"x":{"ip":"d"}}`,
		"data.aws_ami.base.id":                           `"ami-1"`,
		"module.net[1].module.zone.a.subnet.this.id":     `"s-1"`,
		"module.net[0] is defined":                       `false`,
		"module.queue.broker.this.id":                    `"b-1"`,
	} {
		got, err := compile(t, source).JSON(vars{root: root})
		if got != want || err != nil {
			t.Errorf("%s = %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestSensitiveValuesNeedIncludeSensitive(t *testing.T) {
	parsed := parse(t, sample)
	program := compile(t, "db_cluster | to_json")
	if got, _ := program.JSON(vars{root: Tree(parsed, secret.Selection{})}); strings.Contains(got, "hunter2") {
		t.Errorf("a sensitive value is in %s", got)
	}
	revealed := Tree(parsed, secret.Selection{All: true})
	if got, err := program.JSON(vars{root: revealed}); !strings.Contains(got, "hunter2") {
		t.Errorf("got %s, %v; want the sensitive value", got, err)
	}
}

func TestExplain(t *testing.T) {
	parsed := parse(t, sample)
	root, revealed := Tree(parsed, secret.Selection{}), Tree(parsed, secret.Selection{All: true})
	for _, c := range []struct{ source, want string }{
		{"db_cluster.mian.host", "db_cluster.mian does not exist; did you mean db_cluster.main?"},
		{"db_cluster.production.host", "did you mean db_cluster.main?"},
		{"db_clustr.main", "db_clustr does not exist; did you mean db_cluster?"},
		{"tf_resources['db_clustr']", "did you mean tf_resources.db_cluster?"},
		{"db_cluster.main.host[0].fqnd", "did you mean db_cluster.main.host[0].fqdn?"},
		{"db_cluster.main.host | map(attribute='fqnd') | list", "did you mean fqdn?"},
		{"module.queu.broker", "did you mean module.queue?"},
		{"broker.this.id", "did you mean module.queue.broker?"},
		{"aws_ami.base.id", "did you mean data.aws_ami?"},
		{"aws_eip.my-lb.ip", "did you mean aws_eip['my-lb']?"},
		{"aws_eip.web.ip", "aws_eip.web is a list (count), so add an index, as in aws_eip.web[0].ip"},
		{"aws_eip.web[7].ip", "aws_eip.web[7] does not exist; the last index is 2"},
		{"aws_eip.web[1].ip", "aws_eip.web[1] does not exist; the last index is 2"},
		{"aws_eip.web", "the list has a gap, where the state has no instance"},
		{"aws_eip.named.ip", "aws_eip.named is a map (for_each), so name a key, as in aws_eip.named['0']"},
		{"aws_eip.named[0]", "it is a map (for_each), with keys such as '0'"},
		{"db_cluster.main[0]", "it is not a list, so leave out the index"},
		{"db_cluster.main.password", "db_cluster.main.password is sensitive"},
		{"db_cluster.main.login.hunter", "db_cluster.main.login is sensitive"},
		{"db_cluster.main.users", "the value is sensitive"},
		{"nothing_like_it", "nothing_like_it does not exist"},
	} {
		program := compile(t, c.source)
		_, err := program.JSON(vars{root: root})
		_, revealedErr := program.JSON(vars{root: revealed})
		if err == nil {
			t.Fatalf("%s is defined", c.source)
		}
		got := Explain(root, err, revealedErr)
		if !strings.HasSuffix(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want it to end in %q", c.source, got, c.want)
		}
	}
}

func TestExplainNamesTheSource(t *testing.T) {
	root := BySource([]string{"empty", "eu-1"}, []*expr.Document{
		Tree(&state.State{}, secret.Selection{}), Tree(parse(t, sample), secret.Selection{}),
	})
	_, err := compile(t, "db_cluster.main").JSON(vars{root: root})
	want := "db_cluster does not exist; did you mean tf_resources['eu-1'].db_cluster?"
	if got := Explain(root, err, err); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// BenchmarkLookUpForEachMachine takes about the same time for each machine at both sizes.
func BenchmarkLookUpForEachMachine(b *testing.B) {
	program := compile(b, "tf_resources.aws_eip.web[index].ip")
	for _, machines := range []int{1000, 10_000} {
		instances := make([]string, machines)
		for i := range instances {
			instances[i] = fmt.Sprintf(`{"index_key": %d, "attributes": {"ip": "ip-%[1]d", "tags": {"a": "b"}}}`, i)
		}
		parsed := parse(b, `{"version": 4, "resources": [{"mode": "managed", "type": "aws_eip", "name": "web",
			"instances": [`+strings.Join(instances, ",")+`]}]}`)
		b.Run(strconv.Itoa(machines), func(b *testing.B) {
			for b.Loop() {
				root := Tree(parsed, secret.Selection{})
				for i := range machines {
					if _, err := program.JSON(vars{root, i}); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*machines), "ns/machine")
		})
	}
}
