package machine

// table holds every built-in machine type. A new cloud is a row in one of these lists and a case in testdata.
var table = [][]row{yandexRows}

// scalingGroups are resources whose machines the cloud creates, so that the state does not list them.
var scalingGroups = []string{
	"aws_autoscaling_group", "aws_eks_node_group", "aws_ec2_fleet", "aws_spot_fleet_request",
	"azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set",
	"azurerm_orchestrated_virtual_machine_scale_set", "azurerm_virtual_machine_scale_set",
	"google_compute_instance_group_manager", "google_compute_region_instance_group_manager", "google_container_node_pool",
	"yandex_kubernetes_node_group",
}
