package fleet

import (
	"bytes"
	"fmt"
	"strings"
)

const plannedChange = `{"address":"%[1]s.%[2]s[%[3]d]","mode":"managed","type":%[1]q,"name":%[2]q,"index":%[3]d,` +
	`"provider_name":%[4]q,"change":{"actions":%[5]s,"before":%[6]s,"after":%[7]s,"after_unknown":%[8]s,` +
	`"before_sensitive":{},"after_sensitive":{}}}`

// Plan returns, as `terraform show -json` prints it, a plan that has replaced every seventh machine of the Plain fleet.
// Like a real one it holds each resource four times: in the prior state, the planned values, and twice in its change.
func Plan(n int) []byte {
	oneLine := strings.NewReplacer("\n", "", "\t", "")
	var prior, planned, changes []string
	for _, t := range Plain.types() {
		for r, role := range roles {
			for i := r; i < n; i += len(roles) {
				after := oneLine.Replace(t.attributes(i))
				before, actions, unknown := after, `["no-op"]`, `{}`
				if i%7 == 0 {
					before = strings.Replace(after, `"id":"`, `"id":"old`, 1)
					actions, unknown = `["delete","create"]`, `{"id":true}`
				}
				index := i / len(roles)
				prior = append(prior, fmt.Sprintf(shownResource, t.name, role, index, t.provider, before))
				planned = append(planned, fmt.Sprintf(shownResource, t.name, role, index, t.provider, after))
				changes = append(changes,
					fmt.Sprintf(plannedChange, t.name, role, index, t.provider, actions, before, after, unknown))
			}
		}
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, `{"format_version":"1.2","planned_values":{"root_module":{"resources":[%s]}},`+
		`"resource_changes":[%s],"prior_state":{"values":{"root_module":{"resources":[%s]}}}}`,
		strings.Join(planned, ","), strings.Join(changes, ","), strings.Join(prior, ","))
	return out.Bytes()
}
