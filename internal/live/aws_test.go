package live_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const ourAccount, theirAccount = "111111111111", "222222222222"

// newAWSProject has an account whose every listing gives these machines. Each is its id and then tags as KEY=VALUE.
// The tests with moto cover what a real account can be made to show.
func newAWSProject(t *testing.T, machines ...string) cloudProject {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("Action") == "GetCallerIdentity" {
			fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account>"+
				"</GetCallerIdentityResult></GetCallerIdentityResponse>", ourAccount)
			return
		}
		fmt.Fprint(w, "<DescribeInstancesResponse><reservationSet>")
		for i, machine := range machines {
			words := strings.Fields(strings.ReplaceAll(machine, "group=", "aws:autoscaling:groupName="))
			fmt.Fprintf(w, "<item><ownerId>%s</ownerId><instancesSet><item><instanceId>%s</instanceId>"+
				"<ipAddress>203.0.113.%d</ipAddress><tagSet>", ourAccount, words[0], i+1)
			for _, tag := range words[1:] {
				key, value, _ := strings.Cut(tag, "=")
				fmt.Fprintf(w, "<item><key>%s</key><value>%s</value></item>", key, value)
			}
			fmt.Fprint(w, "</tagSet></item></instancesSet></item>")
		}
		fmt.Fprint(w, "</reservationSet></DescribeInstancesResponse>")
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "key")
	return newCloudProject(t)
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

func TestAScalingGroupThatIsGoneHasDrifted(t *testing.T) {
	p := newAWSProject(t, "i-db")
	p.write("", ec2InState("db", ourAccount), scalingGroupInState(ourAccount, 2))
	p.expect("--drift", 2, "- group aws_autoscaling_group.web removed")
}
