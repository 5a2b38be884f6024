package groups_test

import (
	"testing"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
)

type varsWithOutputs struct{ vars }

func (varsWithOutputs) LookupDocument(string) *expr.Document {
	return expr.NewDocument(`{"ips": {"web-1": "10.0.0.1"}}`)
}

func TestRulesSeeAHostsDocuments(t *testing.T) {
	config := groups.Config{Compose: []groups.Rule{{Name: "ip", Expr: "tf_outputs.ips[inventory_hostname]"}}}
	outcomes, err := apply(t, config, groups.Host{Name: "web-1", Vars: varsWithOutputs{}})
	if err != nil || outcomes[0].Value != `"10.0.0.1"` {
		t.Errorf("got %v (%v)", outcomes, err)
	}
}
