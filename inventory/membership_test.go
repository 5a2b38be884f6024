package inventory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/state"
)

var labelled = []resources{{
	"vm.a": vm("a", "", "10.0.0.1", `"labels":{"env":"prod","cores":"8"}`, `"tags":["web"]`),
	"vm.b": vm("b", "", "10.0.0.2", `"labels":null`, `"tags":null`),
}}

func TestAConditionThatCannotBeWorkedOutIsAnError(t *testing.T) {
	for condition, want := range map[string]string{
		"lables.env == 'prod'":                       `did you mean "labels"`,
		"lables.env | default('') == 'prod'":         `did you mean "labels"`,
		"tf.lables.env is defined":                   `did you mean "labels"`,
		"labels.evn == 'prod'":                       `did you mean "env"`,
		"labels['Env'] == 'prod'":                    `did you mean "env"`,
		"name == 'a' or tf.region == 'north'":        "reads tf.region, which no machine has",
		"network_interface.0.address == '10.0.0.1'":  "reads network_interface.0.address, which",
		"network_interface.ip_address == '10.0.0.1'": "that is a list",
		"name.startwith('a')":                        "reads name.startwith, which",
		"env == 'prod'":                              "write tf.labels.env",
		"private_ip == '10.0.0.1'":                   "write tf.private_ip",
		"labels.env == prod":                         "text needs quotes",
		"name == tf_outputs.leader":                  "[unknown_variable]",
		"labels.cores > 4":                           "[wrong_type]",
		"labels.cores == 8":                          "write `labels.cores | int`",
		"8 != labels['cores']":                       "[wrong_type]",
		"'web' not in tags":                          "[wrong_type]",
		"'web' in tags or name == 'b'":               "[wrong_type]",
	} {
		for _, config := range []string{"include: [%q]", "exclude: [%q]", "groups: {g: %q}"} {
			runCases(t, []buildCase{{condition, fmt.Sprintf(config, condition), labelled, "error: " + want}})
		}
	}
}

func TestALabelThatSaysNoDoesNotHold(t *testing.T) {
	machines := []resources{{
		"vm.a": vm("a", "", "10.0.0.1", `"labels":{"backup":"daily"}`),
		"vm.b": vm("b", "", "10.0.0.2", `"labels":{"backup":"False","index":"0"}`, `"spot":true`),
	}}
	runCases(t, []buildCase{
		{"a group", "groups: {g: labels.backup}", machines, "a 10.0.0.1 g; b 10.0.0.2"},
		{"exclude", "exclude: [labels.backup]", machines, "b 10.0.0.2"},
		{"zero may be a number", "groups: {g: labels.index}", machines, "error: [wrong_type]"},
		{"a match", `groups: {g: "labels.index | regex_search('0')"}`, machines, "a 10.0.0.1; b 10.0.0.2 g"},
		{"not", "exclude: [not labels.backup]", machines, "error: write `labels.backup | bool`"},
		{"and", "groups: {g: labels.backup and name}", machines, "error: write `labels.backup | bool`"},
		{"a boolean", "exclude: [labels.backup == false]", machines, "error: write `labels.backup | bool`"},
		{"a boolean in quotes", "exclude: [spot == 'true']", machines, "error: write `spot | string | lower`"},
		{"either", "exclude: [labels.backup == false or labels.backup == 'False']", machines, "a 10.0.0.1"},
		{"a guard", "include: [labels.backup and labels.backup != 'False']", machines, "a 10.0.0.1"},
	})
}

func TestALabelThatADotDoesNotReach(t *testing.T) {
	machines := []resources{{"vm.a": vm("a", "", "10.0.0.1", `"labels":{"managed-by":"x","update":"x"}`)}}
	runCases(t, []buildCase{
		{"a dash", "exclude: [labels.managed-by == 'x']", machines, "error: write ['managed-by']"},
		{"a method", "exclude: [tf.labels.update == 'x']", machines, "error: write ['update']"},
		{"in brackets", `groups: {g: "labels['update'] == labels['managed-by']"}`, machines, "a 10.0.0.1 g"},
		{"a call", `groups: {g: "'x' in labels.values()"}`, machines, "a 10.0.0.1 g"},
	})
}

func TestAValueThatIsMerelyAbsentIsNoFault(t *testing.T) {
	const onlyA, nobody = "a 10.0.0.1 g; b 10.0.0.2", "a 10.0.0.1; b 10.0.0.2"
	for condition, want := range map[string]string{
		"labels.env == 'prod'":                          onlyA,
		"'web' in tags or 'db' in tags":                 onlyA,
		"tf.index > 0":                                  nobody,
		"'web' in tags":                                 onlyA,
		"labels.Env | default(labels.env) == 'prod'":    onlyA,
		"tags_all.Env | default(labels.env) == 'prod'":  onlyA,
		"labels.skip == 'yes'":                          nobody,
		"tf.labels.env2 == 'prod'":                      nobody,
		"network_interface.1.ip_address == '10.0.0.1'":  nobody,
		"tf.public_ip is match('203')":                  nobody,
		"tf.type == 'aws_instance' and ami == 'ami-1'":  nobody,
		"ami is defined and labels.tier == 'expensive'": nobody,
	} {
		runCases(t, []buildCase{{condition, fmt.Sprintf("groups: {g: %q}", condition), labelled, want}})
	}
}

func TestOnlyARuleThatDecidesSomethingStopsARun(t *testing.T) {
	const both = "a 10.0.0.1; b 10.0.0.2"
	runCases(t, []buildCase{
		{"a plain variable", "compose: {env: lables.env}", labelled, both + "; !rule_fails"},
		{"one that a group reads", "compose: {env: lables.env}\ngroups: {g: env == 'x'}", labelled,
			"error: compose.env"},
		{"a port", "compose: {ansible_port: ssh_port}", labelled, "error: compose.ansible_port"},
		{"a slip in a key", "keyed_groups: [{key: lables.env}]", labelled, "error: [unknown_variable]"},
		{"another cloud's key", "keyed_groups: [{key: placement.region}]", labelled, both},
		{"an empty key", "keyed_groups: [{key: tf.public_ip}]", labelled, both},
	})
}

func TestTextIsNeverTakenForAPlansUnknownValue(t *testing.T) {
	spelled := []resources{{"vm.a": vm("a", "", "10.0.0.1", `"labels":{"env":"known_after_apply"}`)}}
	runCases(t, []buildCase{
		{"a condition", "include: [labels.env == 'prod']", spelled, "!no_machines"},
		{"a group", "default_groups: [labels]", spelled, "a 10.0.0.1 env_known_after_apply"},
	})
}

func TestDefaultGroupsAddNobodyToADefinedGroup(t *testing.T) {
	const labels = "default_groups: [labels]\ngroups: {env_prod: "
	runCases(t, []buildCase{
		{"hosts", labels + "{hosts: b}}", labelled, "a 10.0.0.1 cores_8; b 10.0.0.2 env_prod"},
		{"when", labels + "name == 'b'}", labelled, "a 10.0.0.1 cores_8; b 10.0.0.2 env_prod"},
		{"no hosts", labels + "{hosts: []}}", labelled, "a 10.0.0.1 cores_8; b 10.0.0.2"},
		{"a rule that looks for it", labels + `name == 'b', g: "'env_prod' in group_names"}`, labelled,
			"error: lacks the groups of the config"},
		{"only variables", labels + "{vars: {x: 1}}}", labelled, "a 10.0.0.1 cores_8 env_prod; b 10.0.0.2"},
	})
}

func TestASlipInAPatternIsAnError(t *testing.T) {
	const labels = "default_groups: [labels]\n"
	runCases(t, []buildCase{
		{"a group", labels + "groups: {g: {hosts: 'all:!env_pord'}}", labelled, "error: [misspelt_name]"},
		{"the hosts behind a bastion", labels + "bastion: {host: 203.0.113.1, for: env_pord}", labelled,
			"error: [misspelt_name]"},
		{"a dash", labels + "groups: {g: {hosts: 'all:!env-prod'}}", labelled, "error: [misspelt_name]"},
		{"a host's variables", "hosts: {B: {ansible_port: 2222}}", labelled, "error: [misspelt_name]"},
		{"an empty default group", "bastion: {host: 203.0.113.1, for: 'a:!status_stopped'}", labelled,
			"a 10.0.0.1 >203.0.113.1; b 10.0.0.2"},
	})
}

func TestALabelWithheldOnOneMachine(t *testing.T) {
	hidden := withSecret(t, "aws_instance", `{"private_ip":"10.0.0.9","tags":{"env":"hunter2","x":"y"}}`, "tags.env")
	for _, c := range []struct {
		config, otherLabels string
		fails               bool
	}{
		{"", `{"env":"dev"}`, true},
		{"", `{"role":"db"}`, false},
		{"default_groups: [zone]", `{"env":"dev"}`, false},
		{"include_sensitive: true", `{"env":"dev"}`, false},
	} {
		other := resources{"vm.b": vm("b", "", "10.0.0.1", `"labels":`+c.otherLabels)}
		_, err := build(t, c.config, hidden, other.state(t))
		got := fmt.Sprint(err)
		if strings.Contains(got, "withheld_label") != c.fails || strings.Contains(got, "hunter2") {
			t.Errorf("%q beside %s: got %v", c.config, c.otherLabels, err)
		}
	}
}

func TestAZoneWithheldOnOneMachine(t *testing.T) {
	const attributes = `{"private_ip":"10.0.0.9","availability_zone":"hunter2"}`
	hidden := withSecret(t, "aws_instance", attributes, "availability_zone")
	other := resources{"aws_instance.b": `{"private_ip":"10.0.0.1","availability_zone":"eu-1a"}`}.state(t)
	if _, err := build(t, "", hidden, other); !strings.Contains(fmt.Sprint(err), "withheld_label") {
		t.Errorf("beside a machine with a zone: got %v", err)
	}
	if _, err := build(t, "default_groups: [labels]", hidden, other); err != nil {
		t.Errorf("with no groups for zones: got %v", err)
	}
	if _, err := build(t, "", hidden); err != nil {
		t.Errorf("alone: got %v", err)
	}
}

func TestTheEntryThatAMessageProposesLetsTheValueThrough(t *testing.T) {
	s := withSecret(t, "aws_instance", `{"private_ip":"10.0.0.9","tags":{"env":"hunter2"}}`, "tags.env")
	s.Outputs = []state.Output{{Name: "stage", Value: `"prod"`, Sensitive: true}}
	for condition, entry := range map[string]string{
		"tags.env == 'x'":                                "aws_instance.a",
		"tf_outputs.stage == 'prod'":                     "output.stage",
		"tf_resources.aws_instance.a.tags['env'] == 'x'": "aws_instance.a",
	} {
		config, remedy := fmt.Sprintf("groups: {g: %q}\n", condition), "include_sensitive: ["+entry+"]"
		if _, err := build(t, config, s); !strings.Contains(fmt.Sprint(err), remedy) {
			t.Errorf("%s: got %v, want %s", condition, err, remedy)
		}
		if _, err := build(t, config+remedy, s); err != nil {
			t.Errorf("%s with %s: %v", condition, remedy, err)
		}
	}
}

func TestMachinesAtOneAddress(t *testing.T) {
	twins := func(more ...string) []resources {
		return []resources{{"vm.a": vm("a", "", "10.0.0.1"), "vm.b": vm("b", "", "10.0.0.1", more...)}}
	}
	const both, refused = "a 10.0.0.1; b 10.0.0.1", "error: [shared_address]"
	declaredTwice := func(address string) []resources {
		return []resources{{"ansible_host.a": declared("a", address)}, {"ansible_host.b": declared("b", address)}}
	}
	runCases(t, []buildCase{
		{"running", "", twins(), refused},
		{"allowed", "allow: [shared_address]", twins(), both},
		{"one is stopped", "", twins(`"status":"stopped"`), both + "; !stale_address"},
		{"one is stopped, and no route can be closed", "vars: {ansible_connection: winrm}",
			twins(`"status":"stopped"`), refused},
		{"two ports", "hosts: {b: {ansible_port: 2222}}", twins(), both},
		{"the default port", "hosts: {b: {ansible_port: 22}}", twins(), refused},
		{"two proxies", "hosts: {b: {ansible_ssh_common_args: -J gate}}", twins(), both},
		{"one proxy", "vars: {ansible_ssh_common_args: -J gate}", twins(), refused},
		{"an option that is no route", "hosts: {b: {ansible_ssh_common_args: -C}}", twins(), refused},
		{"no connection", "vars: {ansible_connection: local}", twins(), both},
		{"a second name", "",
			[]resources{{"vm.a": vm("a", "", "10.0.0.1"), "ansible_host.b": declared("b", "10.0.0.1")}},
			"b 10.0.0.1; a 10.0.0.1"},
		{"declared in two networks", "", declaredTwice("10.0.0.1"), refused},
		{"declared at a public address", "", declaredTwice("203.0.113.1"), "a 203.0.113.1; b 203.0.113.1"},
	})
}

func TestANameThatAClashTakesAway(t *testing.T) {
	clash := []resources{{"vm.main": vm("db", "", "10.0.0.1"), "vm.db_canary": vm("db", "", "10.0.0.2")}}
	const both, refused = "db_canary 10.0.0.2; main 10.0.0.1", "error: counts on the host name db,"
	runCases(t, []buildCase{
		{"nothing uses it", "", clash, both},
		{"hosts", "hosts: {db: {note: primary}}", clash, refused},
		{"a pattern", "groups: {g: {hosts: 'all:!db'}}", clash, refused},
		{"a wildcard", "groups: {g: {hosts: 'db*'}}", clash, refused},
		{"a rule", "groups: {g: inventory_hostname == 'db'}", clash, refused},
		{"a regular expression", `groups: {g: "inventory_hostname is match('^db$')"}`, clash, refused},
		{"the hosts behind a bastion", "bastion: {host: 203.0.113.1, for: db}", clash, refused},
		{"a group of that name", "groups: {db: {hosts: main}, g: {hosts: db}}", clash, both + " db g"},
	})

	t.Chdir(t.TempDir())
	if err := os.Mkdir("host_vars", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join("host_vars", "db.yml"), []byte("note: primary\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	runCases(t, []buildCase{{"host_vars", "", clash, "error: host_vars/db counts on"}})
}

func TestMachinesOfAnUnknownType(t *testing.T) {
	unknown := resources{"acme_server.x": `{"name":"x","ip_address":"10.0.0.9"}`}
	known := resources{"vm.a": vm("a", "", "10.0.0.1")}
	service := resources{"aws_sfn_state_machine.x": `{"name":"x"}`, "aws_eip.x": `{"public_ip":"203.0.113.1"}`}
	runCases(t, []buildCase{
		{"alone", "", []resources{unknown}, "error: [unknown_machines]"},
		{"with no address", "", []resources{{"acme_virtual_machine.x": `{"name":"x"}`}}, "error: [unknown_machines]"},
		{"in one of two states", "", []resources{known, unknown}, "error: [unknown_machines]"},
		{"beside known ones", "", []resources{{"vm.a": known["vm.a"], "acme_server.x": unknown["acme_server.x"]}},
			"a 10.0.0.1; !maybe_machines"},
		{"dropped", "resource_types: {acme_server: false}", []resources{known, unknown}, "a 10.0.0.1"},
		{"only named like one", "", []resources{service}, "!no_machines"},
	})
	if inv, err := build(t, "", new(state.State)); err != nil || len(inv.Findings) > 0 {
		t.Errorf("a destroyed state gives %v", inv.Findings)
	}
}
