// Package table says where each provider keeps the facts of its machines. It holds only data: package machine
// does the finding.
//
// A new cloud is a Row in one of these files, a case in ../testdata and a line in docs/machines.md.
// If its provider copies an attribute without its sensitive marks, name the copy in state/providers.go too.
package table

import "slices"

// Rows holds every built-in machine type.
var Rows = slices.Concat(yandexRows, awsRows, googleRows, azureRows, openStackRows, hostingRows, cloudRows,
	proxmoxRows, onPremisesRows)

// Find returns the row of a resource type, or nil.
func Find(resourceType string) *Row {
	for i := range Rows {
		if slices.Contains(Rows[i].Types, resourceType) {
			return &Rows[i]
		}
	}
	return nil
}

// ScalingGroups are resources whose machines the cloud creates, so that the state does not list them.
var ScalingGroups = []string{
	"aws_autoscaling_group", "aws_eks_node_group", "aws_ec2_fleet", "aws_spot_fleet_request",
	"azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set",
	"azurerm_orchestrated_virtual_machine_scale_set", "azurerm_virtual_machine_scale_set",
	"azurerm_kubernetes_cluster_node_pool", "google_compute_instance_group_manager",
	"google_compute_region_instance_group_manager", "google_container_node_pool", "yandex_kubernetes_node_group",
	"vkcs_kubernetes_node_group", "openstack_containerinfra_nodegroup_v1", "twc_k8s_node_group",
	"digitalocean_droplet_autoscale", "digitalocean_kubernetes_node_pool", "scaleway_k8s_pool",
	"exoscale_sks_nodepool", "oci_core_instance_pool", "alicloud_ess_scaling_group", "ibm_is_instance_group",
	"ionoscloud_autoscaling_group", "cloudstack_autoscale_vm_group", "huaweicloud_as_group", "sbercloud_as_group",
	"opentelekomcloud_as_group_v1",
}
