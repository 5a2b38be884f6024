package live

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yandex"
)

// This file spells the API's answers as the Terraform provider does, so that one set of rules serves both.

func number(n json.Number) string { return cmp.Or(n.String(), "0") }

// interfacesOver returns a machine's present interfaces, each with the other attributes that the state has for it.
func interfacesOver(inState string, instance yandex.Instance) string {
	byIndex := map[string]string{}
	for position, nic := range slices.Collect(rawjson.Elements(inState)) {
		byIndex[cmp.Or(rawjson.Text(rawjson.Get(nic, "index")), strconv.Itoa(position))] = nic
	}
	var interfaces []string
	for _, nic := range instance.NetworkInterfaces {
		v4, v6 := nic.PrimaryV4Address, nic.PrimaryV6Address
		present := attributes{
			"ip_address": quote(v4.Address), "ipv6_address": quote(v6.Address),
			"nat": strconv.FormatBool(v4.OneToOneNAT != nil), "nat_ip_address": `""`,
		}
		before, isInState := byIndex[number(nic.Index)]
		if !isInState {
			before = attributes{
				"index": number(nic.Index), "mac_address": quote(nic.MACAddress), "subnet_id": quote(nic.SubnetID),
				"security_group_ids": textList(nic.SecurityGroupIDs), "nat_ip_version": `""`,
				"ipv4": strconv.FormatBool(v4.Address != ""), "ipv6": strconv.FormatBool(v6.Address != ""),
			}.json()
		}
		if nat := v4.OneToOneNAT; nat != nil {
			present["nat_ip_address"], present["nat_ip_version"] = quote(nat.Address), quote(nat.IPVersion)
		}
		interfaces = append(interfaces, present.over(before))
	}
	return list(interfaces...)
}

// memberOver returns a member of a group. Unlike a machine's, its status is in upper case.
func memberOver(inState string, member yandex.Instance) string {
	return attributes{
		"instance_id": quote(member.InstanceID), "instance_tag": quote(member.InstanceTag), "name": quote(member.Name),
		"fqdn": quote(member.FQDN), "zone_id": quote(member.ZoneID), "status": quote(member.Status),
		"network_interface": interfacesOver(rawjson.Get(inState, "network_interface"), member),
	}.over(inState)
}

// wholeInstance returns a machine that no state has.
func wholeInstance(instance yandex.Instance, filter labelFilter) string {
	const gigabyte = 1 << 30
	bytes, _ := instance.Resources.Memory.Float64()
	resources := attributes{
		"cores": number(instance.Resources.Cores), "core_fraction": number(instance.Resources.CoreFraction),
		"gpus": number(instance.Resources.GPUs), "memory": strconv.FormatFloat(bytes/gigabyte, 'f', -1, 64),
	}
	policy := attributes{"preemptible": strconv.FormatBool(instance.SchedulingPolicy.Preemptible)}
	return attributes{
		"id": quote(instance.ID), "name": quote(instance.Name), "description": quote(instance.Description),
		"folder_id": quote(instance.FolderID), "zone": quote(instance.ZoneID),
		"labels":      textMap(filter.visible(instance.Labels)),
		"platform_id": quote(instance.PlatformID), "service_account_id": quote(instance.ServiceAccountID),
		"created_at": quote(instance.CreatedAt), "status": quote(strings.ToLower(instance.Status)),
		"fqdn": quote(instance.FQDN), "hostname": quote(hostnameIn(instance.FQDN)),
		"resources": list(resources.json()), "scheduling_policy": list(policy.json()),
		"network_interface": interfacesOver("", instance),
	}.json()
}

func hostnameIn(fqdn string) string {
	first, _, hasDot := strings.Cut(fqdn, ".")
	switch {
	case fqdn == "" || strings.HasSuffix(fqdn, ".auto.internal"):
		return ""
	case strings.HasSuffix(fqdn, ".internal"):
		return first
	case !hasDot:
		return fqdn + "."
	}
	return fqdn
}
