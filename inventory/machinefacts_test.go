package inventory_test

import "testing"

func TestAnAddressThatIsNotInTheStateYet(t *testing.T) {
	started := []resources{{
		"aws_instance.a":           `{"id":"i-1","instance_state":"stopped","private_ip":"10.0.0.1"}`,
		"aws_ec2_instance_state.a": `{"instance_id":"i-1","state":"running"}`,
	}}
	stopped := []resources{{
		"aws_instance.a":           `{"id":"i-1","public_ip":"203.0.113.1","private_ip":"10.0.0.1"}`,
		"aws_ec2_instance_state.a": `{"instance_id":"i-1","state":"stopped"}`,
	}}
	runCases(t, []buildCase{
		{"is warned of", "", started, "a 10.0.0.1; !address_pending"},
		{"unless it is not wanted", "connect: private", started, "a 10.0.0.1"},
		{"a rule sees no released address", "compose: {ansible_host: public_ip}", stopped, "a 10.0.0.1"},
	})
}

func TestAnAddressThatAnotherStateAttaches(t *testing.T) {
	with := func(other resources) []resources {
		return []resources{{"aws_instance.a": `{"id":"i-1","public_ip":"203.0.113.1"}`}, other}
	}
	runCases(t, []buildCase{
		{"replaces the released one", "",
			with(resources{"aws_eip_association.a": `{"instance_id":"i-1","public_ip":"203.0.113.2"}`}),
			"a 203.0.113.2"},
		{"unless that state only saw it there", "",
			with(resources{"aws_eip.a": `{"instance":"i-1","public_ip":"203.0.113.2"}`}), "a 203.0.113.1"},
		{"may be reserved there and attached here", "", []resources{
			{
				"tencentcloud_instance.a":        `{"id":"1"}`,
				"tencentcloud_eip_association.a": `{"instance_id":"1","eip_id":"e"}`,
			},
			{"tencentcloud_eip.a": `{"id":"e","public_ip":"203.0.113.2"}`},
		}, "a 203.0.113.2"},
	})
}

func TestAFactThatTheConfigLooksForInVain(t *testing.T) {
	machine := []resources{{"aws_instance.a": `{"id":"i-1","private_ip":"10.0.0.1","public_dns":"a.test","nics":[]}`}}
	with := func(rule string) string { return "resource_types: {aws_instance: {public_ip: '" + rule + "'}}" }
	runCases(t, []buildCase{
		{"a slip", with("public_dsn"), machine, "error: allow: [unknown_variable]"},
		{"a slip in a path", with("nic[0].ip | lower"), machine, "error: reads nic, which no machine has"},
		{"a value that is absent", with("nics[0].ip"), machine, "a 10.0.0.1; !rule_fails"},
	})
}
