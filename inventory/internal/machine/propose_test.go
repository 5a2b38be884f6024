package machine

import (
	"testing"

	"tf-inventory/internal/secret"
	"tf-inventory/internal/yamldoc"
)

// paste reads a proposal as the config does.
func paste(t *testing.T, resourceType, entry string) *Catalog {
	t.Helper()
	root, err := yamldoc.Parse([]byte(entry))
	if err != nil {
		t.Fatalf("%s: %v", entry, err)
	}
	var pairs []string
	for _, node := range root.Content {
		pairs = append(pairs, node.Value)
	}
	return catalog(t, Override{Type: resourceType, Facts: rules(pairs...)})
}

func TestAProposalWorksWhenPasted(t *testing.T) {
	const private, public = "10.0.0.1", "203.0.113.1"
	for _, c := range []struct {
		address, attributes string
		want                facts
	}{
		{"acme_server.a", `{"title":"a","lan":[{"addr":"10.0.0.1"}]}`, facts{Name: "a", PrivateIP: private}},
		{"data.acme_vm_v2.a", `{"ip":"203.0.113.1"}`, facts{PublicIP: public}},
		{
			"acme_node.a",
			`{"dns":["10.0.0.53"],"gateway":"10.0.0.254","cidr":"10.0.0.0/24","ips":["fe80::1","10.0.0.1/24"]}`,
			facts{PrivateIP: private},
		},
		{
			"acme_vps.a", `{"net":{"eth-0":{"items":"10.0.0.1"},"eth.1":{"v6":"2001:db8::1"}},"on":"203.0.113.1"}`,
			facts{PublicIP: public, PrivateIP: private, IPv6: "2001:db8::1"},
		},
		{
			"acme_vm.a", `{"floating_ip":"10.0.0.1","name":"","hostname":"a","region":"r","state":"ON","tags":["x"]}`,
			facts{Name: "a", Zone: "r", PublicIP: private, Tags: []string{"x"}, Status: "running"},
		},
		{
			"acme_vm.a", `{"a-b":"10.0.0.9","nics":{"it's":"10.0.0.8","ok":"10.0.0.1"},"tags":{"k":"v"}}`,
			facts{PrivateIP: private, Labels: map[string]string{"k": "v"}},
		},
	} {
		s := stateOf(t, resource(c.address, c.attributes))
		entry, ok := Propose(&s.Resources[0])
		if !ok {
			t.Errorf("nothing is proposed for %s", c.attributes)
			continue
		}
		machines := paste(t, TypeOf(&s.Resources[0]), entry).Find(s, secret.Selection{})
		checkFacts(t, machines, c.want)
		if errs := FailingRules([]*Machine{&machines[0]}); len(errs) > 0 {
			t.Errorf("%s: %v", entry, errs)
		}
	}
}

func TestNothingIsProposedForWhatIsNoMachine(t *testing.T) {
	const withAddress = `{"name":"a","value":"10.0.0.1"}`
	resources := []string{
		resource("acme_server.a", `{"name":"a","gateway":"10.0.0.254"}`),
		resource("acme_server.a", `{"nics":{"secret-key":"10.0.0.1"}}`, "nics"),
	}
	for _, name := range []string{
		"local_file", "null_resource", "terraform_data", "aws_eip", "aws_route53_record", "cloudflare_record",
		"aws_db_instance", "google_sql_database_instance", "hcloud_load_balancer", "aws_nat_gateway", "data.http",
		"azurerm_network_interface", "hcloud_server_network", "docker_container", "data.aws_instance",
	} {
		resources = append(resources, resource(name+".a", withAddress))
	}
	for _, text := range resources {
		if entry, ok := Propose(&stateOf(t, text).Resources[0]); ok {
			t.Errorf("%s: got %s", text, entry)
		}
	}
}

func TestTypeNames(t *testing.T) {
	for name, want := range map[string]bool{
		"acme_server": true, "acme_instance_v2": true, "aws_autoscaling_group": true, "docker_container": true,
		"aws_db_instance": false, "data.acme_server": false, "local_file": false,
	} {
		if LooksLikeMachines(name) != want {
			t.Errorf("%s: looks like machines %t", name, LooksLikeMachines(name))
		}
	}
}
