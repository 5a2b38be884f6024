package live_test

import (
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func declaredAt(name, address string) object {
	attributes := object{"name": name, "groups": []string{"app"}}
	if address != "" {
		attributes["variables"] = object{"ansible_host": address}
	}
	return resource("ansible_host", "h"+name[:1], attributes)
}

// swappedProject has three machines. a has moved from .1 to .9, b has got a's old address, and c is gone.
func swappedProject(t *testing.T) (cloudProject, []object) {
	p := newCloudProject(t, vmInCloud("a", "f1", "203.0.113.9"), vmInCloud("b", "f1", "203.0.113.1"))
	return p, []object{
		vmInState("a", "f1", "203.0.113.1"), vmInState("b", "f1", "203.0.113.2"), vmInState("c", "f1", "203.0.113.3"),
	}
}

func TestADeclaredHostFollowsItsMachine(t *testing.T) {
	for name, c := range map[string]struct {
		config, host, address string
		want                  []string
	}{
		"of the same name": {"", "a", "203.0.113.1", []string{"a\t203.0.113.9\tapp resource_a"}},
		"of another name":  {"", "front", "203.0.113.1", []string{"front\t203.0.113.9\tapp"}},
		"named by address": {"", "203.0.113.1", "", []string{"203.0.113.1\t203.0.113.9\tapp"}},
		"of no machine":    {"", "far", "198.51.100.1", []string{"far\t198.51.100.1\tapp"}},
		"gone":             {"", "front", "203.0.113.3", []string{"not front\t", "(ansible_host.hf) is left out"}},
		"gone, by name":    {"", "c", "", []string{"not \nc\t", "c (ansible_host.hc) is left out"}},
		"excluded":         {"exclude: [\"tf.name == 'a'\"]", "front", "203.0.113.1", []string{"not front"}},
		"not excluded":     {"exclude: [\"tf.name == 'b'\"]", "front", "203.0.113.1", []string{"front\t203.0.113.9"}},
		"naming the machine": {
			"plugin: cloud.terraform.terraform_provider\nstate_file: terraform.tfstate", "front", "203.0.113.1",
			[]string{"front\t203.0.113.9"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, machines := swappedProject(t)
			p.write(c.config, append(machines, declaredAt(c.host, c.address))...)
			p.expect("--live", 0, c.want...)
		})
	}
}

func TestAHostFromAnOutputFollowsItsMachine(t *testing.T) {
	p, machines := swappedProject(t)
	p.write("output_hosts: [{output: nodes}]\ninclude: [\"tf.type == 'output'\"]\n")
	nodes := object{
		"first": object{"public_ip": "203.0.113.1"}, "second": "203.0.113.2", "third": "203.0.113.3",
		"far": "198.51.100.1",
	}
	state := object{"version": 4, "resources": machines, "outputs": object{"nodes": object{"value": nodes}}}
	testenv.WriteFiles(t, ".", map[string]string{"terraform.tfstate": encode(state)})
	p.expect("", 0, "first\t203.0.113.1", "second\t203.0.113.2", "third\t203.0.113.3")
	p.expect("--live", 0, "first\t203.0.113.9", "second\t203.0.113.1", "not third\t", "far\t198.51.100.1")
	p.expect("--drift", 2, "- third removed", "203.0.113.1 -> 203.0.113.9", "not ~ far")
}

func TestADeclaredHostFollowsAMachineOfAnotherState(t *testing.T) {
	p, machines := swappedProject(t)
	p.write("sources: [{state_file: terraform.tfstate}, {state_file: app.tfstate}]", machines...)
	// The private address is that of all three machines, but in another state it may be another network's.
	declared := []object{declaredAt("front", "203.0.113.1"), declaredAt("inner", "10.0.0.1")}
	testenv.WriteFiles(t, ".", map[string]string{"app.tfstate": encode(object{"version": 4, "resources": declared})})
	p.expect("--live", 0, "front\t203.0.113.9", "inner\t10.0.0.1")
}

func TestADeclaredHostFollowsAnElasticIPsMachine(t *testing.T) {
	// The state has the machine at its Elastic IP. That was detached, and the cloud gave it 203.0.113.1.
	p := newAWSProject(t, "i-db")
	elasticIP := resource("aws_eip", "db", object{"instance": "i-db", "public_ip": "198.51.100.7"})
	p.write("", ec2InState("db", ourAccount), elasticIP, declaredAt("front", "198.51.100.7"))
	p.expect("--live", 0, "front\t203.0.113.1", "not 198.51.100.7")
}

func TestADeclaredHostFollowsAnAddressThatTheConfigChose(t *testing.T) {
	p := newCloudProject(t, vmInCloud("a", "f1", "203.0.113.9"))
	p.write("resource_types: {yandex_compute_instance: {public_ip: fqdn}}",
		resource("yandex_compute_instance", "a", object{"id": "id-a", "folder_id": "f1", "fqdn": "old.example.test"}),
		declaredAt("front", "old.example.test"))
	p.expect("--live", 0, "front\ta.ru-central1.internal")
}

func TestAReleasedAddressIsRenewedInOutputsAndVariables(t *testing.T) {
	p, machines := swappedProject(t)
	p.write("")
	jump := object{"name": "app", "variables": object{"jump": "-J admin@203.0.113.1:22"}}
	reserved := object{"external_ipv4_address": []object{{"address": "203.0.113.4"}}}
	machines = append(machines, declaredAt("front", "203.0.113.1"), resource("ansible_group", "app", jump),
		vmInState("d", "f1", "203.0.113.4"), resource("yandex_vpc_address", "d", reserved))
	texts := []string{
		"http://203.0.113.1/", "ec2-203-0-113-2.example.test", "gone:203.0.113.3", "203.0.113.4", "203.0.113.10",
	}
	state := object{"version": 4, "resources": machines, "outputs": object{"texts": object{"value": texts}}}
	testenv.WriteFiles(t, ".", map[string]string{"terraform.tfstate": encode(state)})
	p.expect("--list", 0, append(texts, "admin@203.0.113.1:22")...)
	p.expect("--list --live", 0, "http://203.0.113.9/", "ec2-203-0-113-1.example.test", `"gone:"`, "203.0.113.4",
		"203.0.113.10", "admin@203.0.113.9:22")
	p.expect("--live", 0, "front\t203.0.113.9")
}

func TestTheCloudOutranksAnAssociationOfAnotherState(t *testing.T) {
	p := newAWSProject(t, "i-db")
	p.write("sources: [{state_file: terraform.tfstate}, {state_file: net.tfstate}]", ec2InState("db", ourAccount))
	net := []object{resource("aws_eip_association", "db", object{"instance_id": "i-db", "public_ip": "198.51.100.7"})}
	testenv.WriteFiles(t, ".", map[string]string{"net.tfstate": encode(object{"version": 4, "resources": net})})
	p.expect("", 0, "db\t198.51.100.7")
	p.expect("--live", 0, "db\t203.0.113.1")
}
