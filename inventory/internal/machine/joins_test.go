package machine

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/state"
)

func TestOriginNamesTheResourceThatGaveTheAddress(t *testing.T) {
	m := find(t, resource("aws_instance.a",
		`{"id":"i-1","public_ip":"203.0.113.1","private_ip":"10.0.0.1","tags":{"Name":"a"}}`),
		resource("aws_eip.a", `{"instance":"i-1","public_ip":"203.0.113.2"}`))[0]
	for fact, want := range map[Fact]string{Name: "tags.Name", PublicIP: "aws_eip", PrivateIP: "private_ip", IPv6: ""} {
		if got := m.Origin(fact); got != want {
			t.Errorf("%s came from %q, want %q", FactNames[fact], got, want)
		}
	}
}

func TestDeposedObjectsGiveNeitherMachinesNorAddresses(t *testing.T) {
	deposed := func(text string) string {
		return strings.Replace(text, `{"attributes"`, `{"deposed":"00000001","attributes"`, 1)
	}
	checkFacts(t, find(t, resource("aws_instance.a", `{"id":"i-1"}`),
		deposed(resource("aws_instance.b", `{"id":"i-2"}`)),
		deposed(resource("aws_eip.a", `{"instance":"i-1","public_ip":"203.0.113.2"}`))), facts{ID: "i-1"})
}

func TestPlannedValues(t *testing.T) {
	planned := func(address, attributes string) string {
		return resource(address, strings.ReplaceAll(attributes, "?", unknownJSON))
	}
	checkFacts(t, find(t,
		planned("aws_instance.gets_address", `{"id":"i-1","public_ip":"203.0.113.1"}`),
		planned("aws_eip.new", `{"instance":"i-1","public_ip":?}`),
		planned("aws_instance.new", `{"id":?,"public_ip":?,"tags_all":?,"tags":{"role":"web"}}`),
		planned("aws_eip.old", `{"instance":?,"public_ip":"203.0.113.2"}`),
		planned("openstack_compute_instance_v2.new", `{"network":?,"all_tags":?,"tags":["a"]}`),
		planned("proxmox_virtual_environment_vm.dhcp", `{"ipv4_addresses":?}`),
		planned("proxmox_virtual_environment_vm.static",
			`{"ipv4_addresses":?,"initialization":[{"ip_config":[{"ipv4":[{"address":"10.0.0.1/8"}]}]}]}`),
	),
		facts{ID: "i-1", PublicIP: rawjson.Unknown},
		facts{ID: rawjson.Unknown, Name: rawjson.Unknown, PublicIP: rawjson.Unknown,
			Labels: map[string]string{"role": "web"}},
		facts{PublicIP: rawjson.Unknown, PrivateIP: rawjson.Unknown, Tags: []string{"a"}},
		facts{PrivateIP: rawjson.Unknown},
		facts{PrivateIP: "10.0.0.1"},
	)
}

// azureFleet has machines that reach their address in two hops. With shared keys, all point at all.
func azureFleet(count int, sharedKeys bool) *state.State {
	s := &state.State{}
	for _, shape := range [][2]string{
		{"azurerm_network_interface", `{"id":"nic-KEY","ip_configuration":[{"public_ip_address_id":"ip-KEY"}]}`},
		{"azurerm_public_ip", `{"id":"IP-KEY","ip_address":"ADDRESS"}`},
		{"azurerm_virtual_machine", `{"network_interface_ids":["NIC-KEY"]}`},
	} {
		r := state.Resource{Type: shape[0], Name: "fleet"}
		for i := range count {
			key := strconv.Itoa(i)
			if sharedKeys {
				key = "same"
			}
			attributes := strings.NewReplacer("KEY", key, "ADDRESS", fleetAddress(i)).Replace(shape[1])
			r.Instances = append(r.Instances, state.Instance{Attributes: attributes})
		}
		s.Resources = append(s.Resources, r)
	}
	return s
}

func fleetAddress(i int) string { return fmt.Sprintf("198.18.%d.%d", i/256, i%256) }

func TestEachMachineOfAFleetGetsItsOwnAddress(t *testing.T) {
	machines := catalog(t).Find(azureFleet(2000, false), secret.Selection{})
	if len(machines) != 2000 {
		t.Fatalf("%d machines", len(machines))
	}
	for i := range machines {
		if got := machines[i].PublicIP; got != fleetAddress(i) {
			t.Fatalf("machine %d has %q", i, got)
		}
	}
}

func TestSharedKeysGiveABoundedNumberOfValues(t *testing.T) {
	s, index := azureFleet(2000, true), joinIndex{}
	m := catalog(t).Find(s, secret.Selection{})[0]
	index.add(s, m.kind, secret.Selection{})
	if got := len(index.follow(&m.kind.joins[1], &m.Attributes)); got == 0 || got > 2*maxJoined {
		t.Errorf("%d values", got)
	}
}

// BenchmarkJoins shows that the time for a machine does not grow with the fleet.
func BenchmarkJoins(b *testing.B) {
	for _, sharedKeys := range []bool{false, true} {
		for _, count := range []int{500, 5000, 50000} {
			b.Run(fmt.Sprintf("shared=%t/machines=%d", sharedKeys, count), func(b *testing.B) {
				s, c := azureFleet(count, sharedKeys), catalog(b)
				for b.Loop() {
					c.Find(s, secret.Selection{})
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/machine")
			})
		}
	}
}
