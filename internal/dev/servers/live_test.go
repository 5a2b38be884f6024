//go:build servers

package servers

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/dev/testenv"
)

const east, west, image = "us-east-1", "eu-west-1", "ami-12c6146b"

// account is moto, and a state of what was made there.
type account struct {
	moto
	dir       string
	resources []string
}

func newAccount(t *testing.T) *account { return &account{moto: startMoto(t), dir: t.TempDir()} }

func (a *account) record(resourceType, name, attributes string, values ...any) {
	a.resources = append(
		a.resources,
		fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"instances":[{"attributes":%s}]}`,
			resourceType, name, fmt.Sprintf(attributes, values...)),
	)
	state := `{"version":4,"serial":3,"lineage":"l","resources":[` + strings.Join(a.resources, ",") + "]}"
	testenv.WriteFiles(a.t, a.dir, files{"terraform.tfstate": state})
}

// launch starts a machine, puts it in the state, and returns its id.
func (a *account) launch(region, name string) string {
	id := a.do(region, "ec2", "RunInstances&MinCount=1&MaxCount=1&ImageId=%s", image).first("instanceId")
	m := a.describe(region, id)
	a.record("aws_instance", name, `{"id":%q,"availability_zone":"%sa","instance_state":"running","public_ip":%q,
		"private_ip":%q,"public_dns":%q,"private_dns":%q,"tags":{"Name":%q}}`, id, region, m.first("ipAddress"),
		m.first("privateIpAddress"), m.first("dnsName"), m.first("privateDnsName"), name)
	return id
}

// describe leaves out the interfaces, whose elements have the same names as the machine's.
func (a *account) describe(region, id string) xmlAnswer {
	answer := a.do(region, "ec2", "DescribeInstances&InstanceId.1=%s", id)
	interfaces := regexp.MustCompile(`(?s)<networkInterfaceSet>.*</networkInterfaceSet>`)
	return xmlAnswer(interfaces.ReplaceAllString(string(answer), ""))
}

func (a *account) run(args ...string) testenv.Result {
	return run(a.t, a.dir, a.env, append(args, "--state", "terraform.tfstate")...)
}

// addresses returns each host's ansible_host.
func (a *account) addresses(args ...string) map[string]string {
	a.t.Helper()
	result := a.run(append(args, "--list")...)
	wantResult(a.t, result, 0)
	found := map[string]string{}
	for name, host := range gjson.Get(result.Stdout, "_meta.hostvars").Map() {
		found[name] = host.Get("ansible_host").Str
	}
	return found
}

func (a *account) want(want map[string]string) {
	a.t.Helper()
	if got := a.addresses("--live"); !maps.Equal(got, want) {
		a.t.Errorf("got %v, want %v", got, want)
	}
}

func TestLiveMachines(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	web, db := a.launch(east, "web"), a.launch(west, "db")
	stated := a.addresses()
	a.want(stated)
	wantResult(t, a.run("--drift"), 0)
	wantResult(t, a.run("--live", "--export", "known-hosts"), 0, "web", "db")

	a.do(west, "ec2", "StopInstances&InstanceId.1=%s", db)
	a.want(files{"web": stated["web"], "db": a.describe(west, db).first("privateIpAddress")})
	wantResult(t, a.run("--drift"), 2, "db", "stopped")

	a.do(west, "ec2", "StartInstances&InstanceId.1=%s", db)
	moved := a.describe(west, db).first("ipAddress")
	a.want(files{"web": stated["web"], "db": moved})
	wantResult(t, a.run("--live", "--explain=db"), 0, moved, stated["db"])
	if got := a.addresses(); !maps.Equal(got, stated) {
		t.Errorf("without live: got %v, want %v", got, stated)
	}

	a.do(east, "ec2", "TerminateInstances&InstanceId.1=%s", web)
	a.want(files{"db": moved})
	wantResult(t, a.run("--live", "--list"), 0, "warning", "aws_instance.web")
	a.do(west, "ec2", "TerminateInstances&InstanceId.1=%s", db)
	wantResult(t, a.run("--live", "--list"), 1, "account")
}

func TestLiveElasticIP(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	blue, green := a.launch(east, "blue"), a.launch(east, "green")
	elastic := a.do(east, "ec2", "AllocateAddress&Domain=vpc&Address=203.0.113.7")
	id, address := elastic.first("allocationId"), elastic.first("publicIp")
	association := a.do(east, "ec2", "AssociateAddress&AllocationId=%s&InstanceId=%s", id, blue).first("associationId")
	a.record("aws_eip", "front", `{"id":%q,"public_ip":%q,"instance":%q}`, id, address, blue)
	if got := a.addresses("--live"); got["blue"] != address {
		t.Errorf("got %v, want blue at %s", got, address)
	}

	a.do(east, "ec2", "DisassociateAddress&AssociationId=%s", association)
	a.do(east, "ec2", "AssociateAddress&AllocationId=%s&InstanceId=%s", id, green)
	if got := a.addresses("--live"); got["green"] != address || got["blue"] == address {
		t.Errorf("got %v, want only green at %s", got, address)
	}
}

func TestLiveScalingGroup(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.launch(east, "db")
	a.do(east, "ec2", "CreateLaunchTemplate&LaunchTemplateName=t&LaunchTemplateData.ImageId=%s", image)
	for _, name := range []string{"ours", "theirs"} {
		a.do(
			east,
			"autoscaling",
			"CreateAutoScalingGroup&AutoScalingGroupName=%s&MinSize=1&MaxSize=5&DesiredCapacity=2"+
				"&AvailabilityZones.member.1=us-east-1a&LaunchTemplate.LaunchTemplateName=t&LaunchTemplate.Version=1",
			name,
		)
	}
	a.record("aws_autoscaling_group", "web", `{"id":"ours","name":"ours","min_size":1,
		"availability_zones":["us-east-1a"],"tag":[{"key":"role","value":"web","propagate_at_launch":true}]}`)
	members := func() (names []string) {
		for _, name := range gjson.Get(a.run("--live", "--list").Stdout, "role_web.hosts").Array() {
			names = append(names, name.Str)
		}
		return names
	}
	before := members()
	a.do(east, "autoscaling", "SetDesiredCapacity&AutoScalingGroupName=ours&DesiredCapacity=3")
	after := members()
	if len(before) != 2 || len(after) != 3 || !slices.Contains(after, before[0]) || !slices.Contains(after, before[1]) {
		t.Errorf("the members were %v, and then %v", before, after)
	}
	a.do(east, "autoscaling", "SetDesiredCapacity&AutoScalingGroupName=ours&DesiredCapacity=1")
	if got := a.addresses("--live"); len(got) != 2 {
		t.Errorf("got %v, want db and one member", got)
	}
}

func TestLiveFaults(t *testing.T) {
	t.Parallel()
	const page = `<DescribeInstancesResponse><nextToken>%s</nextToken><reservationSet><item><instancesSet><item>
		<instanceId>%s</instanceId><ipAddress>127.0.0.9</ipAddress></item></instancesSet></item></reservationSet>
		</DescribeInstancesResponse>`
	var requests atomic.Int32
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		exit    int
		want    string
	}{
		"busy, and then two pages": {func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			} else if r.FormValue("NextToken") == "" {
				fmt.Fprintf(w, page, "next", "i-0")
			} else {
				fmt.Fprintf(w, page, "", "i-1")
			}
		}, 0, "127.0.0.9"},
		"denied": {func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, "<Response><Errors><Error><Code>UnauthorizedOperation</Code><Message>%v</Message></Error>"+
				"</Errors></Response>", r.Header)
		}, 1, "UnauthorizedOperation\n  check the credentials, which need the permission ec2:DescribeInstances"},
		"endless": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, page, "x", "i-1") }, 1, "same page"},
		"not EC2": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html/>") }, 1, "not one of EC2"},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(c.handler)
			defer server.Close()
			a := &account{dir: t.TempDir(), moto: moto{t: t, env: []string{
				"AWS_ENDPOINT_URL_EC2=" + server.URL, "AWS_ENDPOINT_URL=http://127.0.0.1:1",
				"AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=key", "AWS_SESSION_TOKEN=" + wrongSecret,
			}}}
			a.record("aws_instance", "web", `{"id":"i-1","region":"us-east-1","public_ip":"127.0.0.1"}`)
			result := a.run("--live", "--list")
			wantResult(t, result, c.exit, c.want)
			if strings.Contains(result.Stderr, wrongSecret) {
				t.Errorf("the token is shown: %s", result.Stderr)
			}
		})
	}
}
