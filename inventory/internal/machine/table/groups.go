package table

import "slices"

// ScalingGroup describes resources whose machines the cloud creates.
type ScalingGroup struct {
	Types []string
	// Size leads to numbers. A group has no members if it gives some, and all are zero. Where a state has no present
	// size, it leads to the maximum.
	Size Paths
	// InState is set if the provider itself lists the members. Size then leads to how many there are at least.
	InState bool
	// IsNodePool is set for the nodes of a managed Kubernetes service, which few people log in to.
	IsNodePool bool
	// Remedy says how to make hosts of the members. GROUP stands for the resource's address within its module.
	Remedy string
	// ListedBy is the data source that gives the members. It belongs to the group whose Key equals its ListerKey.
	ListedBy       string
	Key, ListerKey Paths
}

// FindScalingGroup returns the description of a resource type, or nil.
func FindScalingGroup(resourceType string) *ScalingGroup {
	for i := range ScalingGroups {
		if slices.Contains(ScalingGroups[i].Types, resourceType) {
			return &ScalingGroups[i]
		}
	}
	return nil
}

// ScalingGroups holds every type of group. One with no Row of its own gives no machine.
var ScalingGroups = []ScalingGroup{
	{
		Types: []string{"aws_autoscaling_group"}, Size: Paths{"desired_capacity", "min_size"},
		Remedy: "set `live: true`, which asks AWS for them",
	},
	{Types: []string{"aws_ec2_fleet"}, Size: Paths{"target_capacity_specification.#.total_target_capacity"}},
	{Types: []string{"aws_spot_fleet_request"}, Size: Paths{"target_capacity", "on_demand_target_capacity"}},
	{Types: []string{"spotinst_elastigroup_aws"}, Size: Paths{"desired_capacity", "min_size"}},
	azureScaleSets(Paths{"instances"},
		"azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set"),
	azureScaleSets(Paths{"sku.#.capacity"}, "azurerm_virtual_machine_scale_set"),
	// Without a size of machine it creates none: machines that are resources of their own join it.
	azureScaleSets(Paths{"instances", "{{ 0 if not sku_name else none }}"},
		"azurerm_orchestrated_virtual_machine_scale_set"),
	googleGroup("google_compute_instance_group_manager", "google_compute_instance_group",
		"tolist(data.google_compute_instance_group.members.instances)[count.index]"),
	googleGroup("google_compute_region_instance_group_manager", "google_compute_region_instance_group",
		"data.google_compute_region_instance_group.members.instances[count.index].instance"),
	{
		Types: []string{"yandex_compute_instance_group"}, InState: true,
		Size:   Paths{"scale_policy.#.fixed_scale.#.size", "scale_policy.#.auto_scale.#.min_zone_size"},
		Remedy: "run terraform apply -refresh-only, or set `live: true`",
	},
	{
		Types: []string{"exoscale_instance_pool"}, InState: true, Size: Paths{"size"},
		Remedy: "run terraform apply -refresh-only",
	},
	{
		Types: []string{"digitalocean_droplet_autoscale"},
		Size:  Paths{"config.#.target_number_instances", "config.#.max_instances"},
	},
	{Types: []string{"oci_core_instance_pool"}, Size: Paths{"size", "actual_size"}},
	{Types: []string{"alicloud_ess_scaling_group"}, Size: Paths{"max_size"}},
	{Types: []string{"tencentcloud_as_scaling_group"}, Size: Paths{"desired_capacity", "min_size", "instance_count"}},
	{Types: []string{"ibm_is_instance_group"}, Size: Paths{"instance_count", "instances"}},
	{Types: []string{"ionoscloud_autoscaling_group"}, Size: Paths{"max_replica_count"}},
	{Types: []string{"cloudstack_autoscale_vm_group"}, Size: Paths{"max_members"}},
	{
		Types: []string{"huaweicloud_as_group", "sbercloud_as_group", "opentelekomcloud_as_group_v1"},
		Size:  Paths{"current_instance_number", "desire_instance_number", "min_instance_number"},
	},
	{
		Types: []string{"yandex_kubernetes_node_group"}, IsNodePool: true,
		Size:     Paths{"scale_policy.#.fixed_scale.#.size", "scale_policy.#.auto_scale.#.max"},
		Remedy:   "set `live: true` and `resource_types: {yandex_kubernetes_node_group: true}`",
		ListedBy: "data.yandex_compute_instance_group",
		Key:      Paths{"instance_group_id"}, ListerKey: Paths{"instance_group_id", "id"},
	},
	{
		Types: []string{
			"aws_eks_node_group", "azurerm_kubernetes_cluster_node_pool", "google_container_node_pool",
			"vkcs_kubernetes_node_group", "openstack_containerinfra_nodegroup_v1", "twc_k8s_node_group",
			"digitalocean_kubernetes_node_pool", "scaleway_k8s_pool", "exoscale_sks_nodepool",
		},
		IsNodePool: true,
	},
}

func azureScaleSets(size Paths, types ...string) ScalingGroup {
	return ScalingGroup{
		Types: types, Size: size,
		ListedBy: "data.azurerm_virtual_machine_scale_set", Key: Paths{"id"}, ListerKey: Paths{"id"},
		Remedy: "set `resource_types: {data.azurerm_virtual_machine_scale_set: true}`" + `, and apply this beside it:
  data "azurerm_virtual_machine_scale_set" "members" {
    name                = GROUP.name
    resource_group_name = GROUP.resource_group_name
    depends_on          = [GROUP]
  }`,
	}
}

// googleGroup goes by the members' names, each of which is the group's base name and a suffix.
func googleGroup(manager, group, member string) ScalingGroup {
	return ScalingGroup{
		Types: []string{manager}, Size: Paths{"target_size"},
		ListedBy: "data.google_compute_instance",
		Key:      Paths{"base_instance_name"}, ListerKey: Paths{"{{ name | regex_replace('-[a-z0-9]+$', '') }}"},
		Remedy: "set `resource_types: {data.google_compute_instance: true}`" + `,
give the group wait_for_instances = true, and apply this beside it:
  data "` + group + `" "members" {
    self_link = GROUP.instance_group
  }
  data "google_compute_instance" "members" {
    count     = GROUP.target_size
    self_link = ` + member + `
  }`,
	}
}
