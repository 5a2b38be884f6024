package inventory_test

import (
	"strings"
	"testing"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/report"
	"tf-inventory/state"
)

func messages(findings finding.List) string {
	var text strings.Builder
	for _, f := range findings {
		text.WriteString(f.Code.Name + ": " + f.Message + "\n")
	}
	return text.String()
}

func TestSensitiveLabelsAreReported(t *testing.T) {
	const attributes = `{"private_ip":"10.0.0.1","tags":{"role":"hunter2","env":"prod"}}`
	for path, want := range map[string]struct{ warns, advises bool }{
		"tags": {true, true}, "tags.role": {false, true}, "private_ip": {},
	} {
		inv, err := build(t, "", withSecret(t, "aws_instance", attributes, path))
		if err != nil {
			t.Fatal(err)
		}
		warnings, all := messages(inv.Warnings), messages(inv.Check())
		if strings.Contains(warnings, "no_visible_labels") != want.warns ||
			strings.Contains(all, "_labels") != want.advises ||
			strings.Contains(all, "hunter2") {
			t.Errorf("%s: the warnings are %q, the check %q", path, warnings, all)
		}
		if reason := report.Verdicts(inv.Inventory)[0].Reason; strings.Contains(reason, "sensitive") != want.advises {
			t.Errorf("%s: the verdict is %q", path, reason)
		}
	}
}

func TestNestedCopyOfASensitiveValueIsHidden(t *testing.T) {
	inv, err := build(
		t,
		"attributes: all",
		withSecret(
			t,
			"aws_instance",
			`{"root_block_device":[{"tags":{"k":"hunter2"},"tags_all":{"k":"hunter2","l":"shown"}}]}`,
			"root_block_device.0.tags.k",
		),
	)
	if err != nil {
		t.Fatal(err)
	}
	if tf := inv.Lookup("a", "tf"); strings.Contains(tf.JSON, "hunter2") ||
		!strings.Contains(tf.JSON, "shown") {
		t.Errorf("got %s", tf.JSON)
	}
}

func TestOnlyAnOutputWithAnAddressIsSuggested(t *testing.T) {
	inv, _ := build(
		t,
		"",
		&state.State{
			Outputs: []state.Output{
				{Name: "password", Value: `"x"`, Sensitive: true},
				{Name: "web", Value: `"10.0.0.1"`},
			},
		},
	)
	if got := messages(inv.Warnings); !strings.Contains(got, "{output: web}") {
		t.Errorf("got %s", got)
	}
}

func TestAdviceOnTheConfig(t *testing.T) {
	gate, inner := resources{
		"vm.gate": vm("gate", "203.0.113.1", "10.0.0.1"),
	}, resources{
		"vm.db": vm("db", "", "10.0.0.3"),
	}
	for config, want := range map[string]string{
		"resource_types: {yandex_compute_instnace: false}": `did you mean "yandex_compute_instance"`,
		"attributes: [network_interfaces]":                 `did you mean "network_interface"`,
		"bastion: gate":                                    "source b has no bastion",
		"attributes: [all, name]":                          "",
	} {
		inv, err := build(t, config, gate.state(t), inner.state(t))
		if got := messages(inv.Check()); err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %s, %v; want %q", config, got, err, want)
		}
	}
}

func TestWhatAPlanDoesNotKnowDecidesNothing(t *testing.T) {
	unknown := `"` + rawjson.Unknown + `"`
	replaced := []resources{{"vm.a": vm("a", "", "10.0.0.1", `"status":`+unknown, `"labels":{"env":"dev"}`)}}
	runCases(t, []buildCase{
		{"include", "include: [tf.status == 'running']", replaced, "a 10.0.0.1"},
		{"exclude", "exclude: [status != 'running']", replaced, "a 10.0.0.1"},
		{"what it knows does", "include: [labels.env == 'prod' and tf.status == 'running']", replaced, "!no_machines"},
		{
			"a part of it",
			"resource_types: {x_box: {private_ip: output.ip, labels: output.labels}}\n" +
				"keyed_groups: [{key: tf.labels.role, prefix: role}]",
			[]resources{{"x_box.a": `{"output":` + unknown + `}`}},
			"a " + rawjson.Unknown,
		},
	})
	inv, err := build(t, "hostnames: [tf.status]", replaced[0].state(t))
	if err != nil || !inv.Inventory.Hosts[0].Machine.HasProvisionalName {
		t.Errorf("the name is not provisional: %v", err)
	}
}
