package live_test

import (
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

const ourAccount, theirAccount = "111111111111", "222222222222"

// newAWSProject has an account whose every listing gives these machines. Each is its id and then tags as KEY=VALUE.
// The tests with moto cover what a real account can be made to show.
func newAWSProject(t *testing.T, machines ...string) cloudProject {
	return newAWSProjectWith(t, func(*http.Request) string { return "" }, machines...)
}

// newAWSProjectWith lets a test give its own answer to a request. An answer with an error in it has the status 400.
func newAWSProjectWith(t *testing.T, answer func(*http.Request) string, machines ...string) cloudProject {
	server := httptest.NewServer(awsHandler(answer, machines...))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "key")
	return newCloudProject(t)
}

func awsHandler(answer func(*http.Request) string, machines ...string) http.HandlerFunc {
	var items []string
	for i, machine := range machines {
		words := strings.Fields(strings.ReplaceAll(machine, "group=", "aws:autoscaling:groupName="))
		tags := ""
		for _, tag := range words[1:] {
			key, value, _ := strings.Cut(tag, "=")
			tags += fmt.Sprintf("<item><key>%s</key><value>%s</value></item>", key, value)
		}
		items = append(items, fmt.Sprintf("<instanceId>%s</instanceId><ipAddress>203.0.113.%d</ipAddress>"+
			"<instanceState><name>running</name></instanceState><tagSet>%s</tagSet>", words[0], i+1, tags))
	}
	usual := map[string]string{
		"DescribeInstances": ec2Listing(items...),
		"GetCallerIdentity": "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>" + ourAccount +
			"</Account></GetCallerIdentityResult></GetCallerIdentityResponse>",
	}
	return func(w http.ResponseWriter, r *http.Request) {
		text := cmp.Or(answer(r), usual[r.FormValue("Action")], awsRefusal("AccessDenied"))
		if strings.Contains(text, "<Error>") {
			w.WriteHeader(http.StatusBadRequest)
		}
		fmt.Fprint(w, text)
	}
}

func ec2Listing(instances ...string) string {
	text := ""
	for _, instance := range instances {
		text += "<item><ownerId>" + ourAccount + "</ownerId><instancesSet><item>" + instance +
			"</item></instancesSet></item>"
	}
	return "<DescribeInstancesResponse><reservationSet>" + text + "</reservationSet></DescribeInstancesResponse>"
}

func awsRefusal(code string) string {
	return "<Response><Errors><Error><Code>" + code + "</Code></Error></Errors></Response>"
}

func ec2InState(name, account string) object {
	return resource("aws_instance", name, object{
		"id": "i-" + name, "arn": "arn:aws:ec2:us-east-1:" + account + ":instance/i-" + name,
		"public_ip": "203.0.113.1", "tags": object{"Name": name},
	})
}

func scalingGroupInState(account string, least int, tags ...object) object {
	return resource("aws_autoscaling_group", "web", object{
		"name": "web", "arn": "arn:aws:autoscaling:us-east-1:" + account + ":x", "min_size": least, "tag": tags,
	})
}

func TestAnotherAWSAccountIsAnError(t *testing.T) {
	const want = "is in another account"
	empty := newAWSProject(t)
	empty.write("live: true", scalingGroupInState(theirAccount, 0))
	empty.expect("--list", 1, "aws_autoscaling_group.web "+want)
	empty.write("live: true", scalingGroupInState(ourAccount, 0))
	empty.expect("--list", 0, "not "+want)

	p := newAWSProject(t, "i-db", "i-1 group=web")
	for _, theirs := range []object{ec2InState("far", theirAccount), scalingGroupInState(theirAccount, 1)} {
		p.write("live: true", ec2InState("db", ourAccount), theirs)
		p.expect("--list", 1, want)
	}
}

func TestTheTagsOfAGroupsMembers(t *testing.T) {
	p := newAWSProject(t, "i-1 group=web role=web env=old join=Hunter2-of-last-year",
		"i-2 group=web join="+plantedSecret)
	template := resource(
		"aws_launch_template",
		"t",
		object{"tag_specifications": []object{{"tags": object{"join": plantedSecret}}}},
		steps("tag_specifications", 0, "tags", "join"),
	)
	group := scalingGroupInState(ourAccount, 1,
		object{"key": "role", "value": "group", "propagate_at_launch": false},
		object{"key": "env", "value": "prod", "propagate_at_launch": true})
	p.write("live: true", group, template)
	p.expect("", 0, "env_prod resource_web role_web", "not role_group", "not env_old", "not join")
}

func TestAMachineIsOneHost(t *testing.T) {
	p := newAWSProject(t, "i-db group=web Name=db", "i-1 group=web", "i-1 group=web")
	p.write("live: true", ec2InState("db", ourAccount), scalingGroupInState(ourAccount, 1))
	p.expect("--check", 0, "2 hosts")
	p.expect("", 0, "db\t203.0.113.1\tresource_db")
}

func TestAScalingGroupWithTooFewMembers(t *testing.T) {
	groups := func(list string) func(*http.Request) string {
		return func(r *http.Request) string {
			if r.FormValue("AutoScalingGroupNames.member.1") != "web" {
				return ""
			}
			return "<DescribeAutoScalingGroupsResponse><DescribeAutoScalingGroupsResult><AutoScalingGroups>" + list +
				"</AutoScalingGroups></DescribeAutoScalingGroupsResult></DescribeAutoScalingGroupsResponse>"
		}
	}
	db, group := ec2InState("db", ourAccount), scalingGroupInState(ourAccount, 2)

	between := newAWSProject(t)
	between.write("live: true", group)
	between.expect("--list", 1, "lists no member", "--wait", "[no_members]", "not account", "not no longer has")
	between.expect("--drift", 2, "~ group aws_autoscaling_group.web changed")
	between.expect("--wait=1s", 2, "the time is up: web (aws_autoscaling_group.web) must have at least 2")

	growing := newAWSProject(t, "i-db", "i-1 group=web")
	growing.write("live: true\nvars: {ansible_connection: local}", db, group)
	growing.expect("--list", 0, "has 1 of its 2 members")
	growing.expect("--wait=1s", 2, "has 1 of its 2 members")
	growing.expect("--wait=1s --limit db", 0)

	shrunk := newAWSProjectWith(t, groups("<member><MinSize>0</MinSize></member>"), "i-db")
	shrunk.write("live: true", db, group)
	shrunk.expect("--list", 0, "not warning")

	deleted := newAWSProjectWith(t, groups(""), "i-db")
	deleted.write("", db, group)
	deleted.expect("--drift", 2, "- group aws_autoscaling_group.web removed")
}

func TestWaitingForTheFirstMemberOfAScalingGroup(t *testing.T) {
	var listings atomic.Int32
	p := newAWSProjectWith(t, func(r *http.Request) string {
		if r.FormValue("Action") == "DescribeInstances" && listings.Add(1) == 1 {
			return ec2Listing()
		}
		return ""
	}, "i-1 group=web Name=first")
	p.write("live: true\nvars: {ansible_connection: local}", scalingGroupInState(ourAccount, 1))
	p.expect("--wait --limit resource_web", 0, "yet for aws_autoscaling_group.web", "skipped first")
}

func TestAPersistentSpotRequestHasItsNewMachine(t *testing.T) {
	p := newAWSProjectWith(t, func(r *http.Request) string {
		if r.FormValue("Filter.1.Name") != "spot-instance-request-id" {
			return ""
		}
		return ec2Listing("<instanceId>i-new</instanceId><ipAddress>203.0.113.9</ipAddress>" +
			"<spotInstanceRequestId>sir-a</spotInstanceRequestId>")
	})
	request := func(name, machine string) object {
		return resource("aws_spot_instance_request", name, object{
			"id": "sir-" + name, "spot_type": "persistent", "spot_instance_id": machine, "region": "us-east-1",
		})
	}
	for _, before := range []string{"i-old", ""} {
		p.write("live: true", request("a", before), request("open", ""))
		p.expect("--list", 0, `"id":"i-new"`, "203.0.113.9", "not left out", "not open")
	}
}

func TestTheFirstIPv6AddressDoesNotDependOnEC2sOrder(t *testing.T) {
	for primary, want := range map[string]string{"true": "2001:db8::3", "false": "2001:db8::2"} {
		p := newAWSProjectWith(t, func(*http.Request) string {
			return ec2Listing("<instanceId>i-a</instanceId><networkInterfaceSet><item><ipv6AddressesSet>" +
				"<item><ipv6Address>2001:db8::1</ipv6Address></item>" +
				"<item><ipv6Address>2001:db8::2</ipv6Address></item>" +
				"<item><ipv6Address>2001:db8::3</ipv6Address><isPrimaryIpv6>" + primary + "</isPrimaryIpv6></item>" +
				"</ipv6AddressesSet></item></networkInterfaceSet>")
		})
		p.write("live: true", resource("aws_instance", "a",
			object{"id": "i-a", "region": "us-east-1", "ipv6_addresses": []string{"2001:db8::9", "2001:db8::2"}}))
		p.expect("", 0, "a\t"+want)
	}
}

func TestTheCloudOutranksAPowerStateResource(t *testing.T) {
	p := newAWSProject(t, "i-db")
	p.write("", ec2InState("db", ourAccount),
		resource("aws_ec2_instance_state", "db", object{"id": "i-db", "instance_id": "i-db", "state": "stopped"}))
	p.expect("--live", 0, "db\t203.0.113.1", "status_running")
}

func TestAnEC2MachineWithNoIDIsRefused(t *testing.T) {
	p := newAWSProjectWith(t, func(*http.Request) string { return ec2Listing("<ipAddress>203.0.113.9</ipAddress>") })
	p.write("live: true", scalingGroupInState(ourAccount, 0))
	p.expect("--list", 1, "with no id")
}

func TestBothConsolesOfEC2AreTried(t *testing.T) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
	console := func(text string) string {
		return "<GetConsoleOutputResponse><output>" + base64.StdEncoding.EncodeToString([]byte(text)) +
			"</output></GetConsoleOutputResponse>"
	}
	keys := console("-----BEGIN SSH HOST KEY KEYS-----\n" + key + "\n-----END SSH HOST KEY KEYS-----\n")
	for _, byLatest := range []map[string]string{
		{"true": keys}, {"true": console("later lines"), "": keys},
		{"true": awsRefusal("UnsupportedOperation"), "": keys},
		{"true": awsRefusal("InvalidParameterCombination"), "": keys},
	} {
		p := newAWSProjectWith(t, func(r *http.Request) string {
			if r.FormValue("Action") != "GetConsoleOutput" {
				return ""
			}
			return byLatest[r.FormValue("Latest")]
		}, "i-db")
		t.Setenv("AWS_REGION", "us-east-1")
		p.write("live: true", ec2InState("db", ourAccount))
		p.expect("--export known-hosts", 0, key)
	}
}

func TestTheCABundleOfAWSCounts(t *testing.T) {
	p := newAWSProject(t)
	server := httptest.NewUnstartedServer(awsHandler(func(*http.Request) string { return "" }, "i-db"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	p.write("live: true", ec2InState("db", ourAccount))
	p.expect("--list", 1, "certificate")
	bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	testenv.WriteFiles(t, ".", map[string]string{"ca.pem": string(bundle)})
	t.Setenv("AWS_CA_BUNDLE", "ca.pem")
	p.expect("--list", 0, "203.0.113.1")
}

func TestTheMachinesOfAWarmPoolAreNoMembers(t *testing.T) {
	group := resource("aws_autoscaling_group", "web", object{
		"name": "web", "region": "us-east-1", "min_size": 2, "warm_pool": []object{{"pool_state": "Running"}},
	})
	machines := []string{"i-1 group=web", "i-2 group=web", "i-3 group=web"}
	page := func(id, next string) string {
		return "<DescribeWarmPoolResponse><DescribeWarmPoolResult><Instances><member><InstanceId>" + id +
			"</InstanceId></member></Instances><NextToken>" + next +
			"</NextToken></DescribeWarmPoolResult></DescribeWarmPoolResponse>"
	}
	pages := map[string]string{"DescribeWarmPool": page("i-2", "+"), "DescribeWarmPool+": page("i-3", "")}
	answer := func(r *http.Request) string { return pages[r.FormValue("Action")+r.FormValue("NextToken")] }
	p := newAWSProjectWith(t, answer, machines...)
	p.write("live: true", group)
	p.expect("--list", 0, "203.0.113.1", "not 203.0.113.2", "not 203.0.113.3", "has 1 of its 2 members")

	refused := newAWSProject(t, machines...)
	refused.write("live: true", group)
	refused.expect("--list", 1, "the permission autoscaling:DescribeWarmPool")
}

func TestAStoppedWarmPoolNeedsNoPermission(t *testing.T) {
	machine := func(id, status string) string {
		return "<instanceId>" + id + "</instanceId><instanceState><name>" + status + "</name></instanceState>" +
			"<tagSet><item><key>aws:autoscaling:groupName</key><value>web</value></item></tagSet>"
	}
	answers := map[string]string{"DescribeInstances": ec2Listing(machine("i-1", "running"), machine("i-2", "stopped"))}
	p := newAWSProjectWith(t, func(r *http.Request) string { return answers[r.FormValue("Action")] })
	for _, pool := range []string{"Stopped", "Hibernated"} {
		p.write("live: true", resource("aws_autoscaling_group", "web", object{
			"name": "web", "region": "us-east-1", "min_size": 1, "warm_pool": []object{{"pool_state": pool}},
		}))
		p.expect("--list", 0, `"id":"i-1"`, "not i-2")
	}
}

func TestARefusalOfAutoScalingHasItsCode(t *testing.T) {
	answers := map[string]string{
		"DescribeWarmPool": "<ErrorResponse><Error><Code>Throttling</Code></Error></ErrorResponse>",
	}
	p := newAWSProjectWith(t, func(r *http.Request) string { return answers[r.FormValue("Action")] }, "i-1 group=web")
	p.write("live: true", resource("aws_autoscaling_group", "web",
		object{"name": "web", "region": "us-east-1", "warm_pool": []object{{"pool_state": "Running"}}}))
	p.expect("--list", 1, "code Throttling", "not permission")
}

func TestANetworkThatReachesOnlyEC2(t *testing.T) {
	p := newAWSProjectWith(t, func(r *http.Request) string {
		if r.FormValue("Action") == "DescribeAutoScalingGroups" {
			<-r.Context().Done()
		}
		return ""
	}, "i-1 group=web")
	p.write("live: true", scalingGroupInState(ourAccount, 2))
	p.expect("--list --timeout 4s", 0, "has 1 of its 2 members")
}

func TestNobodyMissesTheMembersOfAGroupThatIsLeftOut(t *testing.T) {
	const config = "live: true\nvars: {ansible_connection: local}\n"
	db, group := ec2InState("db", ourAccount), scalingGroupInState(ourAccount, 2)
	for _, machines := range [][]string{{"i-db"}, {"i-db", "i-1 group=web"}} {
		p := newAWSProject(t, machines...)
		for _, rule := range []string{`exclude: ["tf.resource == 'web'"]`, `include: ["tf.resource == 'db'"]`} {
			p.write(config+rule, db, group)
			p.expect("--list", 0, "not member")
			p.expect("--wait", 0, "not yet for")
		}
	}
	p := newAWSProject(t, "i-db")
	p.write(config+`exclude: ["tf.status == 'stopped'"]`, db, group)
	p.expect("--list", 1, "[no_members]")
	p.write(config+"allow: [no_members]", db, group)
	p.expect("--wait=5s --limit db", 0, "not yet for")
}
