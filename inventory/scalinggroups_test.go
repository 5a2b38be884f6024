package inventory_test

import (
	"strings"
	"testing"
)

func TestScalingGroups(t *testing.T) {
	const (
		unknown  = "error: allow: [members_unknown]"
		asg      = "aws_autoscaling_group.web"
		scaleSet = "azurerm_linux_virtual_machine_scale_set.web"
		pool     = "yandex_compute_instance_group.pool"
		nodes    = "yandex_kubernetes_node_group.n"
		fixedTwo = `{"scale_policy":[{"fixed_scale":[{"size":2}]}],"instances":`
	)
	beside := func(r resources) []resources {
		r["vm.gate"] = vm("gate", "", "")
		return []resources{r}
	}
	three := beside(resources{asg: `{"desired_capacity":3}`})
	azure := func(id string) []resources {
		return []resources{{
			scaleSet: `{"id":"/rg/web","instances":1}`,
			"data.azurerm_virtual_machine_scale_set.m": `{"id":"` + id + `","instances":[{"name":"web_0"}]}`,
		}}
	}
	const listsAzure = "resource_types: {data.azurerm_virtual_machine_scale_set: true}"
	runCases(t, []buildCase{
		{"beside a machine", "", three, "error: set `live: true`"},
		{"alone", "", []resources{{asg: `{"id":"1"}`}}, unknown},
		{"allowed", "allow: [members_unknown]", three, "gate"},
		{"of size zero", "", beside(resources{asg: `{"desired_capacity":0,"min_size":0}`}), "gate"},
		{"with only a minimum", "", beside(resources{asg: `{"desired_capacity":0,"min_size":1}`}), unknown},
		{"dropped", "resource_types: {aws_autoscaling_group: false}", three, "gate"},
		{"excluded", `exclude: ["tf.resource == 'web'"]`, three, "gate"},
		{"not included", `include: ["tf.resource == 'gate'"]`, three, "gate"},
		{"maybe included", `include: ["tf.name == 'gate'"]`, three, unknown},
		{"maybe included by a label", `include: ["tf.labels.role | default('') == 'web'"]`, three, unknown},
		{"maybe included by a tag", `include: ["'web' in tf.tags"]`, three, unknown},
		{"maybe included by an attribute", `include: ["name | default('') == 'gate'"]`, three, unknown},
		{"in a module that is not searched", "search_child_modules: false",
			beside(resources{"module.m." + asg: `{"id":"1"}`}), "gate"},
		{"a scale set's hint", "", beside(resources{"module.m." + scaleSet: `{"instances":2}`}),
			"error: = azurerm_linux_virtual_machine_scale_set.web.resource_group_name"},
		{"a scale set with its data source", listsAzure, azure("/RG/web"), "web_0"},
		{"with another's data source", listsAzure, azure("/rg/other"), unknown},
		{"with its data source off", "", azure("/rg/web"), unknown},
		{"a scale set that machines join", "",
			beside(resources{"azurerm_orchestrated_virtual_machine_scale_set.s": `{"sku_name":null}`}), "gate"},
		{"a scale set that makes machines", "",
			beside(resources{"azurerm_orchestrated_virtual_machine_scale_set.s": `{"sku_name":"B1"}`}), unknown},
		{"Google's, with data sources", "resource_types: {data.google_compute_instance: true}", []resources{{
			"google_compute_instance_group_manager.g": `{"base_instance_name":"my-web","target_size":1}`,
			"data.google_compute_instance.m":          `{"name":"my-web-x1z9"}`,
		}}, "my-web-x1z9"},
		{"Google's, with too few of them", "resource_types: {data.google_compute_instance: true}", []resources{{
			"google_compute_instance_group_manager.g": `{"base_instance_name":"my-web","target_size":2}`,
			"data.google_compute_instance.m":          `{"name":"my-web-x1z9"}`,
		}}, "error: some members"},
		{"a node pool", "", beside(resources{"aws_eks_node_group.n": `{"id":"1"}`, nodes: `{"id":"2"}`}), "gate"},
		{"a node pool that is asked for", "resource_types: {aws_eks_node_group: true}",
			beside(resources{"aws_eks_node_group.n": `{"id":"1"}`}), unknown},
		{"a fixed group that lists nobody", "", beside(resources{pool: fixedTwo + `[]}`}), unknown},
		{"a fixed group that lists too few", "", beside(resources{pool: fixedTwo + `[{"name":"a"}]}`}),
			"error: some members"},
	})

	inv, _ := build(t, "", beside(resources{nodes: `{"id":"1"}`})[0].state(t))
	if got := messages(inv.Check()); !strings.Contains(got, "node_pool: the state: the members of "+nodes) {
		t.Errorf("got %s", got)
	}
}

func TestALabelThatTheStateCannotFillIn(t *testing.T) {
	group := func(label string) resources {
		return resources{"yandex_compute_instance_group.g": `{"instances":[{"name":"a"}],
			"instance_template":[{"labels":{"rank":"` + label + `"}}]}`}
	}
	const fails, labels = "error: allow: [label_unknown]", "default_groups: [labels]"
	numbered, ranked := group("{instance.index}"), resources{"vm.b": vm("b", "", "", `"labels":{"rank":"1"}`)}
	runCases(t, []buildCase{
		{"that nothing reads", labels, []resources{numbered}, "a; !label_left_out"},
		{"that a rule reads", `exclude: ["labels.rank == '1'"]`, []resources{numbered}, fails},
		{"that makes no group", "default_groups: []", []resources{group("{role_{instance.index}}")},
			"a; !label_left_out"},
		{"that others have", labels, []resources{numbered, ranked}, fails},
		{"that names a role", labels, []resources{group("{role_{instance.index}}")}, fails},
	})
}
