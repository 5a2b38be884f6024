package live

import (
	"encoding/json"
	"encoding/xml"
	"testing"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yandex"
)

// Whatever a cloud answers and a state holds, the patched attributes are a JSON object.
func FuzzPatchedAttributes(f *testing.F) {
	f.Add(`{"network_interface":[{"nat":true,"ip_address":"10.0.0.1"}]}`, `{"id":"1","fqdn":"a.b","labels":{"k":"v"},
		"resources":{"cores":"2"},"networkInterfaces":[{"index":"0","primaryV4Address":{"address":"10.0.0.2"}}]}`)
	f.Add(
		`{"public_ip":null}`,
		`<item><ipAddress>1</ipAddress><networkInterfaceSet><item/></networkInterfaceSet></item>`,
	)
	f.Fuzz(func(t *testing.T, inState, answer string) {
		if !rawjson.IsObject(inState) || !json.Valid([]byte(inState)) {
			return
		}
		var results []string
		if machine := (yandex.Instance{}); json.Unmarshal([]byte(answer), &machine) == nil {
			results = append(results, wholeInstance(machine, labelFilter{}), memberOver(inState, machine))
		}
		if machine := (ec2Instance{}); xml.Unmarshal([]byte(answer), &machine) == nil {
			results = append(results, whereItIs(machine, inState).over(inState))
		}
		for _, result := range results {
			if !rawjson.IsObject(result) || !json.Valid([]byte(result)) {
				t.Errorf("got %s", result)
			}
		}
	})
}
