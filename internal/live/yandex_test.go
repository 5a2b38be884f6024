package live_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1"
	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1/instancegroup"

	"tf-inventory/internal/dev/fakeyandex"
	"tf-inventory/internal/dev/testenv"
)

func TestLiveMachines(t *testing.T) {
	stopped := vmInCloud("stopped", "f1", "")
	stopped.Status = compute.Instance_STOPPED
	p := newCloudProject(
		t,
		vmInCloud("gate", "f1", "203.0.113.2"),
		vmInCloud("app", "f1", ""),
		stopped,
		vmInCloud(
			"moved",
			"f2",
			"203.0.113.7",
		),
		fakeyandex.Instance("other-id", "f1", "gone", "10.9.9.9", "203.0.113.4"),
	)
	p.PageSize = 2
	p.write("bastion: {host: gate, for: app}\ncompose: {nat: network_interface.0.nat_ip_address}\n",
		vmInState("gate", "f1", "203.0.113.1"), vmInState("app", "f1", ""), vmInState("stopped", "f1", "203.0.113.3"),
		vmInState("gone", "f1", "203.0.113.4"), vmInState("moved", "f1", "203.0.113.5"),
		resource("hcloud_server", "far", object{"name": "far", "ipv4_address": "198.51.100.1"}))

	p.expect("--check", 0, "the cloud may stop these at any time", "live: true")
	if len(p.Requests()) > 0 {
		t.Fatalf("without live: %v", p.Requests())
	}
	p.expect("--live", 0, "gate\t203.0.113.2\tresource_gate role_web", "stopped\t10.0.0.2\t", "status_stopped",
		"moved\t203.0.113.7", "far\t198.51.100.1", "gone (yandex_compute_instance.gone) is left out", "not gone\t")
	if requests := p.Requests(); len(requests) != 4 {
		t.Errorf("expected two pages and two look-ups, got %v", requests)
	}
	p.expect("--live --host gate", 0, `"nat":"203.0.113.2"`)
	p.expect("--live --host app", 0, "203.0.113.2", "not 203.0.113.1")
	p.expect("--live --explain=gate", 0, "tf.public_ip\t203.0.113.2\tthe state has 203.0.113.1")
	p.expect("--live --check", 2, "these stay as the state has them", ": far\n")
	p.expect("--drift", 2, "- gone removed", "203.0.113.1 -> 203.0.113.2", "tf.status\trunning -> stopped", "not ~ far")
	t.Setenv("TF_INVENTORY_LIVE", "1")
	p.expect("--limit gate", 0, "203.0.113.2")
	p.expect("--limit gate --live=false", 0, "203.0.113.1")
	p.expect("--diff terraform.tfstate", 0, "no differences")
}

func TestLiveGroups(t *testing.T) {
	p := newCloudProject(t)
	leaving := fakeyandex.Member("i1", "w-1", "10.0.0.1")
	leaving.Status = instancegroup.ManagedInstance_DELETED
	p.Groups = map[string][]*instancegroup.ManagedInstance{
		"cl1": {fakeyandex.Member("i3", "w-3", "10.0.0.3"), leaving, fakeyandex.Member("i2", "w-2", "10.0.0.2")},
		"cl2": {fakeyandex.Member("i4", "node-a", "10.0.0.4")},
	}
	resources := []object{
		resource("yandex_compute_instance_group", "pool", object{
			"id": "cl1", "instance_template": []object{{"labels": object{"role": "worker", "token": plantedSecret}}},
			"instances": []object{{"instance_id": "i1", "name": "w-1"}},
		}, steps("instance_template", 0, "labels", "token")),
		resource("yandex_kubernetes_node_group", "nodes", object{"id": "cat1", "instance_group_id": "cl2"}),
	}
	p.write("live: true\n", resources...)
	p.expect(
		"",
		0,
		"w-2\t10.0.0.2\tresource_pool role_worker status_running zone_ru_central1_a\nw-3\t",
		"not w-1",
		"not node",
	)
	p.write("resource_types: {yandex_kubernetes_node_group: true}\n", resources...)
	p.expect("--live", 0, "node-a\t10.0.0.4\tresource_nodes")
	p.expect("--drift", 2, "- w-1 removed", "+ w-2 added", "not node-a")
	p.expect("--explain", 0, "are not in the state", "set `live: true`")
	p.expect("--list", 1, "[members_unknown]")
}

func TestAGroupThatScalesByItself(t *testing.T) {
	machine := fakeyandex.Instance("i1", "f1", "w", "10.0.0.1", "")
	machine.Labels = map[string]string{"role": "primary", "other": "changed"}
	p := newCloudProject(t, machine)
	p.Groups = map[string][]*instancegroup.ManagedInstance{"cl1": {fakeyandex.Member("i1", "w", "10.0.0.1")}}
	p.write("", resource("yandex_compute_instance_group", "pool", object{
		"id": "cl1", "scale_policy": []object{{"auto_scale": []object{{"max_size": 3}}}},
		"instance_template": []object{{"labels": object{"role": "{role_{instance.index}}", "other": "stated"}}},
		"instances":         []object{{"instance_id": "i1", "name": "w"}},
	}))
	p.expect("", 0, "these groups scale by themselves", "the label role", "not role_")
	p.expect("--list --live", 0, "role_primary", "other_stated", "not warning")
}

func TestFolders(t *testing.T) {
	p := newCloudProject(t, vmInCloud("a", "f1", "203.0.113.2"), vmInCloud("b", "f1", ""), vmInCloud("c", "f2", ""))
	p.write("yandex_folder: f1\ncompose: {size: 'resources[0].memory ~ hostname ~ network_interface.0.ipv4'}\n",
		vmInState("a", "f1", "203.0.113.1"))
	p.expect("", 0, "a\t203.0.113.2\tresource_folder role_changed", "b\t10.0.0.2", "not c\t")
	p.expect("--host b", 0, `"size":"1.5bTrue"`)
	p.expect("--drift", 1, "only folders")
	for _, config := range []string{
		"project_path: .\nyandex_folder: f1",
		"sources: [{yandex_folder: f1}, {project_path: .}, {yandex_folder: f1, name: x}]",
	} {
		p.write(config, vmInState("a", "f1", "203.0.113.1"))
		p.expect("", 0, "GROUPS\na\t203.0.113.2\tresource_a role_web", "\nb\t", "not folder-a")
	}
	p.write("sources: [{yandex_folder: f1, name: one}, {yandex_folder: f2}]")
	p.expect("", 0, "source_one", "source_f2")
	p.write("sources: [{yandex_folder: f1, workspace: x}]")
	p.expect("", 1, "takes only `name`")
}

func TestAFolderRefreshesWhatAStateHasInIt(t *testing.T) {
	node := fakeyandex.Instance("i9", "f1", "node", "10.0.0.9", "")
	node.Labels = map[string]string{"role": "node", "token": plantedSecret}
	deleting := vmInCloud("deleting", "f1", "")
	deleting.Status = compute.Instance_DELETING
	p := newCloudProject(t, node, deleting,
		fakeyandex.Instance("i1", "f1", "w-1", "10.0.0.2", ""), fakeyandex.Instance("i2", "f1", "w-2", "10.0.0.1", ""))
	p.Groups = map[string][]*instancegroup.ManagedInstance{
		"cl1": {fakeyandex.Member("i1", "w-1", "10.0.0.2"), fakeyandex.Member("i2", "w-2", "10.0.0.1")},
	}
	pool := resource("yandex_compute_instance_group", "pool", object{"id": "cl1", "instances": []object{
		{"instance_id": "i1", "name": "w-1", "network_interface": []object{{"ip_address": "10.0.0.1"}}},
	}})
	p.write("project_path: .\nyandex_folder: f1", pool, vmInState("gone", "f1", "203.0.113.1"),
		vmInState("deleting", "f1", "203.0.113.2"), vmInState("elsewhere", "f2", "203.0.113.3"))
	for _, command := range []string{"", "--limit all,!elsewhere --live"} {
		p.expect(command, 0, "w-1\t10.0.0.2\tresource_pool", "w-2\t10.0.0.1\tresource_pool", "role_node", "not token_",
			"not gone\t", "not deleting\t", "gone (yandex_compute_instance.gone) is left out")
	}
	p.expect("", 0, "elsewhere\t203.0.113.3")
	p.write("yandex_folder: f9")
	p.expect("--list", 0, "folder f9 has no machines")
}

func TestMembersThatAreStillToCome(t *testing.T) {
	p := newCloudProject(t)
	first := fakeyandex.Member("i1", "w-1", "10.0.0.1")
	coming := &instancegroup.ManagedInstance{Id: "m2", Status: instancegroup.ManagedInstance_CREATING_INSTANCE}
	p.Groups = map[string][]*instancegroup.ManagedInstance{"cl1": {first, first, coming}}
	p.PageSize = 1
	p.write("live: true\nvars: {ansible_connection: local}",
		resource("yandex_compute_instance_group", "pool", object{"id": "cl1"}))
	p.expect("", 0, "w-1\t", "not pool-w-1", "still being created")

	// The member's machine appears once the first listing has ended.
	pages := 0
	p.Change(func() {
		p.Fault = func(*http.Request) int {
			if pages++; pages > 3 {
				p.Groups["cl1"][2] = fakeyandex.Member("i2", "w-2", "10.0.0.2")
			}
			return 0
		}
	})
	p.expect("--wait", 0, "yet for yandex_compute_instance_group.pool", "skipped w-2")
}

func TestAGroupOfFixedSizeWithTooFewMembers(t *testing.T) {
	p := newCloudProject(t)
	p.Groups = map[string][]*instancegroup.ManagedInstance{"cl1": nil}
	p.write("live: true", resource("yandex_compute_instance_group", "pool",
		object{"id": "cl1", "scale_policy": []object{{"fixed_scale": []object{{"size": 2}}}}}))
	p.expect("--list", 1, "must have at least 2", "[no_members]", "not members_unknown")
	p.Change(func() { p.FixedSizes = map[string]int64{"cl1": 0} })
	p.expect("--list", 0, "not member of it")
	p.Change(func() {
		p.FixedSizes["cl1"] = 3
		p.Groups["cl1"] = []*instancegroup.ManagedInstance{fakeyandex.Member("i1", "w-1", "10.0.0.1")}
	})
	p.expect("--list", 0, "has 1 of its 3 members")
	p.Change(func() { p.Groups["cl1"][0].InstanceId = "" })
	p.expect("--list", 1, "a machine with no id")
}

func TestAGroupThatScalesHasItsMinimumInEachZone(t *testing.T) {
	p := newCloudProject(t)
	p.Groups = map[string][]*instancegroup.ManagedInstance{"cl1": {fakeyandex.Member("i1", "w-1", "10.0.0.1")}}
	// The question for the group's present size is refused, which the run can do without.
	p.Fault = func(r *http.Request) int {
		if strings.HasSuffix(r.URL.Path, "/cl1") {
			return http.StatusForbidden
		}
		return 0
	}
	p.write("live: true", resource("yandex_compute_instance_group", "pool", object{
		"id": "cl1", "allocation_policy": []object{{"zones": []string{"ru-central1-a", "ru-central1-b"}}},
		"scale_policy": []object{{"auto_scale": []object{{"min_zone_size": 1}}, "fixed_scale": []object{}}},
	}))
	p.expect("--list", 0, "has 1 of its 2 members")
}

func TestAFoldersMachineWithNoIDIsRefused(t *testing.T) {
	p := newCloudProject(t, fakeyandex.Instance("", "f1", "a", "10.0.0.1", ""))
	p.write("yandex_folder: f1")
	p.expect("--list", 1, "a machine with no id")
}

func TestLiveFaults(t *testing.T) {
	p := newCloudProject(t, vmInCloud("a", "f1", "203.0.113.2"), vmInCloud("b", "f1", ""))
	p.write("live: true\n", vmInState("a", "f1", "203.0.113.1"))
	p.PageSize = 1
	failWith := func(codes ...int) {
		p.Change(func() {
			p.Fault = func(r *http.Request) int {
				if r.FormValue("pageToken") == "" || len(codes) == 0 {
					return 0
				}
				code := codes[0]
				codes = codes[1:]
				return code
			}
		})
	}
	failWith(429, 503)
	p.expect("--list", 0, "203.0.113.2")
	failWith(403)
	p.expect("--list", 1, "folder f1", "code 7 PERMISSION_DENIED", "compute.auditor")
	p.Change(func() { p.Latency = time.Hour })
	p.expect("--list --timeout 200ms", 1, "folder f1: timed out after 200ms")
	p.Change(func() { p.Latency = 0 })

	p.write("live: true\n", vmInState("x", "f9", ""), vmInState("y", "f9", ""))
	p.expect("--list", 1, "has none of its machines", "account is probably wrong")
	p.write("live: true\n", resource("yandex_compute_instance", "a", object{"id": "../../iam"}))
	p.expect("--list", 1, "its id is not one of Yandex Cloud")

	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	t.Setenv("YC_ENDPOINT", proxy.URL)
	p.write("live: true\n", vmInState("a", "", ""))
	p.expect("--list", 1, "HTTP 404", "not has none")
}

func TestTheConfigSaysHowToSignIn(t *testing.T) {
	p := newCloudProject(t, vmInCloud("a", "f1", "203.0.113.2"))
	t.Setenv("YC_TOKEN", "")
	testenv.WriteFiles(t, ".", map[string]string{"key.json": p.AuthorizedKey()})
	p.write("live: true\nyandex: {service_account_key_file: key.json}", vmInState("a", "f1", "203.0.113.1"))
	p.expect("", 0, "203.0.113.2")
	t.Setenv("PATH", t.TempDir())
	p.write("live: true\nyandex: {profile: work}", vmInState("a", "f1", "203.0.113.1"))
	p.expect("", 1, "yc iam create-token --profile work")
}

func TestATokenReadsAStateFromObjectStorageOnly(t *testing.T) {
	p := newCloudProject(t)
	var tokens []string
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		credential, _, _ := strings.Cut(r.Header.Get("Authorization"), ",")
		tokens = append(tokens, credential)
		fmt.Fprint(w, encode(object{"version": 4, "resources": []object{vmInState("a", "f1", "203.0.113.1")}}))
	})
	storage, other := httptest.NewServer(handler), httptest.NewServer(handler)
	defer storage.Close()
	defer other.Close()
	t.Setenv("YC_ENDPOINT", storage.URL)
	p.expect("s3://bucket/key?endpoint="+storage.URL, 0, "203.0.113.1")
	p.expect("s3://bucket/key?endpoint="+other.URL, 1, "no S3 credentials")
	t.Setenv("AWS_ACCESS_KEY_ID", "key")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	p.expect("s3://bucket/key?endpoint="+storage.URL, 0)
	// A read asks for the lock too.
	tokens = slices.Compact(tokens)
	if len(tokens) != 2 || tokens[0] != "Bearer "+fakeyandex.Token || !strings.HasPrefix(tokens[1], "AWS4") {
		t.Errorf("the servers saw %q", tokens)
	}
}

// BenchmarkLive reports how many round trips `live` adds, the token's included.
func BenchmarkLive(b *testing.B) {
	const latency = 50 * time.Millisecond
	var resources []object
	p := newCloudProject(b)
	for i := range 1000 {
		name, folder := fmt.Sprint("m", i), fmt.Sprint("f", i%3)
		p.Instances = append(p.Instances, vmInCloud(name, folder, "203.0.113.2"))
		resources = append(resources, vmInState(name, folder, "203.0.113.1"))
	}
	p.Latency = latency
	p.write("", resources...)
	b.Setenv("YC_SERVICE_ACCOUNT_KEY_FILE", p.AuthorizedKey())
	var added time.Duration
	for b.Loop() {
		start := time.Now()
		p.expect("--list", 0)
		without := time.Since(start)
		p.expect("--list --live", 0)
		added += time.Since(start) - 2*without
	}
	b.ReportMetric(added.Seconds()/latency.Seconds()/float64(b.N), "round-trips")
}
