package live

import (
	"cmp"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// moveElasticIPs corrects which machine each Elastic IP of the states is attached to. An Elastic IP outranks the
// machine's own address, so a stale attachment would undo the refresh.
func moveElasticIPs(objects []*object, present []ec2Instance, sources []inventory.Source) {
	holders := map[string]string{}
	for _, instance := range present {
		holders[instance.PublicIP] = instance.ID
		for _, nic := range instance.Interfaces {
			for _, address := range nic.PublicIPs {
				holders[address] = instance.ID
			}
		}
	}
	delete(holders, "")
	// An Elastic IP names its machine by the machine's id, or by that of its first interface.
	machineOf := map[string]string{}
	for _, o := range objects {
		machineOf[machineID(o)] = machineID(o)
		machineOf[o.text("primary_network_interface_id")] = machineID(o)
	}
	delete(machineOf, "")
	for _, source := range sources {
		for _, r := range source.State.Resources {
			// Other clouds are refreshing their resources meanwhile, so those must not be touched.
			if r.Type != "aws_eip" && r.Type != "aws_eip_association" {
				continue
			}
			for i := range r.Instances {
				r.Instances[i].Attributes = withPresentHolder(r.Type, r.Instances[i].Attributes, holders, machineOf)
			}
		}
	}
}

func withPresentHolder(resourceType, inState string, holders, machineOf map[string]string) string {
	byMachine, byInterface := "instance", "network_interface"
	if resourceType == "aws_eip_association" {
		byMachine, byInterface = "instance_id", "network_interface_id"
	}
	text := func(name string) string { return rawjson.Text(rawjson.Get(inState, name)) }
	before := cmp.Or(machineOf[text(byMachine)], machineOf[text(byInterface)])
	now := holders[text("public_ip")]
	if before == now {
		return inState
	}
	return attributes{byMachine: quote(now), byInterface: `""`}.over(inState)
}
