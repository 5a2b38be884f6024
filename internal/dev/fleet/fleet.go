// Package fleet makes up large states for the benchmarks.
package fleet

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Shape is a kind of fleet.
type Shape int

// The shapes.
const (
	// Plain has Yandex Cloud machines with the provider's full attributes and a disk each. Every tenth is private.
	Plain Shape = iota
	// OneName is Plain with the same name for every machine.
	OneName
	// Joined has AWS instances that each get their address from an Elastic IP.
	Joined
)

var (
	roles = []string{"web", "database", "worker", "cache", "balancer"}
	envs  = []string{"production", "staging", "dev"}
)

// Config returns the four rules that the benchmarks run.
func (s Shape) Config() string {
	public, private, labels := "network_interface.0.nat_ip_address", "network_interface.0.ip_address", "labels"
	if s == Joined {
		public, private, labels = "tf.public_ip", "private_ip", "tags"
	}
	return fmt.Sprintf(`compose:
  ansible_host: %s
  internal_ip: %s
keyed_groups:
  - {key: %s.role, prefix: role}
  - {key: %[3]s.env, prefix: env}
`, public, private, labels)
}

type resourceType struct {
	name, provider string
	attributes     func(i int) string
}

func (s Shape) types() []resourceType {
	const yandex, aws = "registry.terraform.io/yandex-cloud/yandex", "registry.terraform.io/hashicorp/aws"
	if s == Joined {
		return []resourceType{{"aws_eip", aws, elasticIP}, {"aws_instance", aws, awsInstance}}
	}
	return []resourceType{{"yandex_compute_disk", yandex, disk}, {"yandex_compute_instance", yandex, s.machine}}
}

// State returns a version 4 state with n machines, indented as Terraform writes it.
func State(n int, shape Shape) []byte {
	var out bytes.Buffer
	_ = WriteState(&out, n, shape) // a Buffer cannot fail
	return out.Bytes()
}

const resourceStart = `%s
    {
      "mode": "managed",
      "type": %q,
      "name": %q,
      "provider": %q,
      "instances": [`

// WriteState is State for one that is too large to hold twice.
func WriteState(to io.Writer, n int, shape Shape) error {
	w := bufio.NewWriter(to)
	fmt.Fprint(w, "{\n  \"version\": 4,\n  \"terraform_version\": \"1.15.5\",\n  \"serial\": 1,\n"+
		"  \"lineage\": \"00000000-0000-4000-8000-000000000000\",\n  \"outputs\": {},\n  \"resources\": [")
	separator := ""
	var indented bytes.Buffer
	for _, t := range shape.types() {
		for r, role := range roles[:min(n, len(roles))] {
			fmt.Fprintf(w, resourceStart, separator, t.name, role, `provider["`+t.provider+`"]`)
			separator = ""
			for i := r; i < n; i += len(roles) {
				instance := fmt.Appendf(nil,
					`{"index_key":%d,"schema_version":1,"attributes":%s,"sensitive_attributes":[],"private":%q}`,
					i/len(roles), t.attributes(i), strings.Repeat("ZXhhbXBsZQ", 20))
				indented.Reset()
				if err := json.Indent(&indented, instance, "        ", "  "); err != nil {
					return err
				}
				fmt.Fprintf(w, "%s\n        %s", separator, indented.Bytes())
				separator = ","
			}
			fmt.Fprint(w, "\n      ]\n    }")
		}
	}
	fmt.Fprint(w, "\n  ],\n  \"check_results\": null\n}\n")
	return w.Flush()
}

const shownResource = `{"address":"%[1]s.%[2]s[%[3]d]","mode":"managed","type":%[1]q,"name":%[2]q,"index":%[3]d,` +
	`"provider_name":%[4]q,"schema_version":1,"values":%[5]s,"sensitive_values":{}}`

// Shown returns the Plain fleet as `terraform show -json` prints it.
func Shown(n int) []byte {
	oneLine := strings.NewReplacer("\n", "", "\t", "")
	var resources []string
	for _, t := range Plain.types() {
		for r, role := range roles {
			for i := r; i < n; i += len(roles) {
				values := oneLine.Replace(t.attributes(i))
				resource := fmt.Sprintf(shownResource, t.name, role, i/len(roles), t.provider, values)
				resources = append(resources, resource)
			}
		}
	}
	return []byte(`{"format_version":"1.0","terraform_version":"1.15.5","values":{"root_module":{"resources":[` +
		strings.Join(resources, ",") + `]}}}`)
}

// HostsINI returns the static inventory that a team would keep for the Plain fleet: what the four rules give.
func HostsINI(n int) []byte {
	var out bytes.Buffer
	for r, role := range roles {
		fmt.Fprintf(&out, "[role_%s]\n", role)
		for i := r; i < n; i += len(roles) {
			address := publicIP(i)
			if !isPublic(i) {
				address = privateIP(i)
			}
			fmt.Fprintf(&out, "%s ansible_host=%s internal_ip=%s\n", name(i), address, privateIP(i))
		}
	}
	for e, env := range envs {
		fmt.Fprintf(&out, "[env_%s]\n", env)
		for i := e; i < n; i += len(envs) {
			fmt.Fprintln(&out, name(i))
		}
	}
	return out.Bytes()
}
