package fleet

import (
	"fmt"
	"strings"
)

func name(i int) string      { return fmt.Sprintf("%s-%d", roles[i%len(roles)], i) }
func zone(i int) string      { return "ru-central1-" + string("abd"[i%3]) }
func isPublic(i int) bool    { return i%10 != 9 }
func privateIP(i int) string { return fmt.Sprintf("10.%d.%d.%d", i>>16, i>>8&255, i&255) }
func publicIP(i int) string  { return fmt.Sprintf("198.%d.%d.%d", 18+i>>16, i>>8&255, i&255) }

func labels(i int) string {
	return fmt.Sprintf(`{"env":%q,"role":%q,"team":"team-%d"}`, envs[i%len(envs)], roles[i%len(roles)], i%20)
}

func (s Shape) machine(i int) string {
	machineName, natAddress, natVersion := name(i), "", ""
	if s == OneName {
		machineName = "node"
	}
	if isPublic(i) {
		natAddress, natVersion = publicIP(i), "IPV4"
	}
	key := "ssh-ed25519 " + strings.Repeat("A", 68) + " ops@example.com"
	userData := "#cloud-config\nusers:\n  - name: ubuntu\n    groups: sudo\n    shell: /bin/bash\n" +
		"    sudo: 'ALL=(ALL) NOPASSWD:ALL'\n    ssh_authorized_keys:\n      - " + key + "\n"
	return fmt.Sprintf(`{"allow_recreate":null,"allow_stopping_for_update":true,
		"boot_disk":[{"auto_delete":true,"device_name":"fhb%[1]s","disk_id":"fhb%[1]s",
			"initialize_params":[{"block_size":4096,
			"description":"","image_id":"fd800000000000000000","kms_key_id":"",
			"name":"","size":20,"snapshot_id":"","type":"network-ssd"}],"mode":"READ_WRITE"}],
		"created_at":"2026-09-30T12:00:00Z","description":"","filesystem":[],"folder_id":"b1g00000000000000000",
		"fqdn":"%[2]s.ru-central1.internal","gpu_cluster_id":"",
		"hardware_generation":[{"generation2_features":[],"legacy_features":[{"pci_topology":"PCI_TOPOLOGY_V2"}]}],
		"hostname":%[2]q,"id":"fhm%[1]s","labels":%[3]s,"local_disk":[],
		"maintenance_grace_period":"","maintenance_policy":null,
		"metadata":{"ssh-keys":"ubuntu:%[4]s","user-data":%[5]q},
		"metadata_options":[{"aws_v1_http_endpoint":1,"aws_v1_http_token":2,"gce_http_endpoint":1,"gce_http_token":1}],
		"name":%[2]q,"network_acceleration_type":"standard",
		"network_interface":[{"dns_record":[],"index":0,"ip_address":%[6]q,"ipv4":true,"ipv6":false,"ipv6_address":"",
			"ipv6_dns_record":[],"mac_address":"d0:0d:00:%02[7]x:%02[8]x:%02[9]x","nat":%[10]t,"nat_dns_record":[],
			"nat_ip_address":%[11]q,"nat_ip_version":%[12]q,
			"security_group_ids":["enp00000000000000000"],"subnet_id":"e9b%017[13]d"}],
		"placement_policy":[{"host_affinity_rules":[],"placement_group_id":"","placement_group_partition":0}],
		"platform_id":"standard-v3","resources":[{"core_fraction":100,"cores":%[14]d,"gpus":0,"memory":4}],
		"scheduling_policy":[{"preemptible":%[15]t}],
		"secondary_disk":[{"auto_delete":false,"device_name":"data","disk_id":"fhd%[1]s","mode":"READ_WRITE"}],
		"service_account_id":"","status":"running","timeouts":null,"zone":%[16]q}`,
		fmt.Sprintf("%017d", i), machineName, labels(i), key, userData, privateIP(i), i>>16, i>>8&255, i&255,
		isPublic(i), natAddress, natVersion, i%3, 2<<(i%3), i%4 == 0, zone(i))
}

func disk(i int) string {
	return fmt.Sprintf(`{"allow_recreate":null,"block_size":4096,"created_at":"2026-09-30T12:00:00Z","description":"",
		"disk_placement_policy":[{"disk_placement_group_id":""}],"folder_id":"b1g00000000000000000",
		"id":"fhd%017d","image_id":"",
		"labels":{},"name":"data-%d","product_ids":[],"size":100,"snapshot_id":"","status":"ready","timeouts":null,
		"type":"network-ssd","zone":%q}`, i, i, zone(i))
}

func awsInstance(i int) string {
	tags := fmt.Sprintf(`{"Name":%q,%s`, name(i), labels(i)[1:])
	return fmt.Sprintf(`{"ami":"ami-00000000000000000","availability_zone":"eu-west-1a","id":"i-%017x",
		"instance_state":"running","instance_type":"t3.micro","ipv6_addresses":[],"private_ip":%q,
		"public_ip":"192.0.2.1","tags":%[3]s,"tags_all":%[3]s}`, i, privateIP(i), tags)
}

func elasticIP(i int) string {
	return fmt.Sprintf(`{"domain":"vpc","id":"eipalloc-%017[1]x","instance":"i-%017[1]x",
		"private_ip":%[2]q,"public_ip":%[3]q}`, i, privateIP(i), publicIP(i))
}
