package load

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

type fields = map[string]any

// thing is an object of a made-up state or plan.
type thing struct {
	kind, name       string
	values           fields
	tainted, deposed bool
}

func (o thing) with(more fields) thing {
	o.values = maps.Clone(o.values)
	maps.Copy(o.values, more)
	return o
}

func (o thing) at(name string) thing {
	o.name = name
	return o
}

func ec2(name, id, ip string) thing {
	values := fields{"id": id, "private_ip": ip, "tags": fields{"Name": name}}
	return thing{kind: "aws_instance", name: name, values: values}
}

func proxmox(mac string, cores int) thing {
	return thing{kind: "proxmox_virtual_environment_vm", name: "pve", values: fields{
		"id": "100", "name": "pve", "cpu": []fields{{"cores": cores}}, "network_device": []fields{{"mac_address": mac}},
		"ipv4_addresses": [][]string{{"10.0.0.9"}},
	}}
}

func instanceGroup(size int, ids ...string) thing {
	var members []fields
	for _, id := range ids {
		members = append(members, fields{
			"instance_id": id, "name": id, "network_interface": []fields{{"ip_address": "10.0.1." + id[1:]}},
		})
	}
	return thing{kind: "yandex_compute_instance_group", name: "pool", values: fields{
		"id": "g", "instances": members, "scale_policy": []fields{{"fixed_scale": []fields{{"size": size}}}},
	}}
}

func declaredHost(name, address string) thing {
	values := fields{"id": name, "name": name, "variables": fields{"ansible_host": address}}
	return thing{kind: "ansible_host", name: name, values: values}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func stateOf(things ...thing) string {
	resources := []fields{}
	for _, o := range things {
		instance := fields{"attributes": o.values}
		if o.tainted {
			instance["status"] = "tainted"
		}
		if o.deposed {
			instance["deposed"] = "00000001"
		}
		resources = append(resources,
			fields{"mode": "managed", "type": o.kind, "name": o.name, "instances": []fields{instance}})
	}
	return asJSON(fields{"version": 4, "serial": 2, "lineage": "ours", "resources": resources})
}

// step is an entry of a plan's resource_changes. The attributes in unknown are known after the apply.
func step(actions string, before, after thing, unknown ...string) fields {
	named := after
	if named.kind == "" {
		named = before
	}
	marks, planned := fields{}, maps.Clone(after.values)
	for _, name := range unknown {
		marks[name] = true
		delete(planned, name)
	}
	entry := fields{"mode": "managed", "type": named.kind, "name": named.name, "tainted": before.tainted}
	entry["change"] = fields{
		"actions": strings.Fields(actions), "before": before.values, "after": planned, "after_unknown": marks,
	}
	if before.kind != "" && before.name != named.name {
		entry["previous_address"] = before.kind + "." + before.name
	}
	return entry
}

func keeps(o thing) fields { return step("no-op", o, o) }

func planOf(steps ...fields) fields {
	var prior []fields
	for _, s := range steps {
		if before := s["change"].(fields)["before"].(fields); before != nil {
			prior = append(prior, fields{
				"mode": "managed", "type": s["type"], "name": s["name"], "values": before, "tainted": s["tainted"],
			})
		}
	}
	return fields{
		"format_version": "1.2", "planned_values": fields{}, "resource_changes": steps,
		"timestamp":   "2026-06-01T00:00:00Z",
		"prior_state": fields{"values": fields{"root_module": fields{"resources": prior}}},
	}
}

// sortOut returns each host with its change, those that are gone, and the codes of the findings; or else the error.
func sortOut(t *testing.T, files map[string]string, changes ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", files)
	return sortOutHere(t, changes...)
}

func sortOutHere(t *testing.T, changes ...string) string {
	t.Helper()
	loaded, err := Inventory(t.Context(), Request{Changes: changes, ChangesOrigin: "--changes"})
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, name := range inventory.ChangeGroups {
		for _, h := range loaded.Inventory.Group(name).Hosts {
			words = append(words, h.Name+":"+strings.TrimPrefix(name, "change_"))
		}
	}
	for _, m := range loaded.Inventory.Gone {
		words = append(words, m.HostName+":gone")
	}
	for _, f := range loaded.Findings.OfLevel(finding.Warning, finding.Error) {
		words = append(words, f.Code.Name)
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// moment is a state at some time of a plan's life, and how the plan sorts it. A want with a ! is part of an error.
type moment struct {
	state []thing
	want  string
}

func checkMoments(t *testing.T, name, config string, file any, moments ...moment) {
	t.Helper()
	for i, m := range moments {
		t.Run(fmt.Sprint(name, " ", i), func(t *testing.T) {
			files := map[string]string{
				"terraform.tfstate": stateOf(m.state...), "plan.json": asJSON(file),
				"inventory.terraform.yml": "project_path: .\n" + config,
			}
			got := sortOut(t, files, "plan.json")
			part, isError := strings.CutPrefix(m.want, "!")
			if got != m.want && (!isError || !strings.Contains(got, part)) {
				t.Errorf("got  %s\nwant %s", got, m.want)
			}
		})
	}
}

var (
	none       = thing{}
	oldA, newA = ec2("a", "i-1", "10.0.0.1"), ec2("a", "i-3", "10.0.0.1")
	keptB      = ec2("b", "i-2", "10.0.0.2")
	replacesA  = step("delete create", oldA, newA, "id")
)

func at(want string, things ...thing) moment { return moment{things, want} }

func TestAPlanSortsTheMachinesAtEveryMoment(t *testing.T) {
	deposedA := oldA
	deposedA.deposed = true
	checkMoments(t, "replaced at one address", "", planOf(replacesA, keeps(keptB)),
		at("a:leaving b:kept", oldA, keptB), at("a:gone b:kept", keptB), at("a:gone a:new b:kept", newA, keptB),
		at("a:new b:kept leaving_deposed", newA, deposedA, keptB))
	checkMoments(t, "deposed before", "", json.RawMessage(stateOf(newA, deposedA)),
		at("a:kept", newA, deposedA), at("a:gone a:kept", newA))
	checkMoments(t, "moved", "", planOf(step("no-op", oldA, oldA.at("z"))),
		at("a:kept", oldA), at("a:kept", oldA.at("z")))
	checkMoments(t, "moved and replaced", "", planOf(step("delete create", oldA, newA.at("z"), "id")),
		at("a:leaving", oldA), at("a:gone a:new", newA.at("z")))
	checkMoments(t, "forgotten", "", planOf(step("forget", oldA, none), keeps(keptB)),
		at("a:kept b:kept", oldA, keptB), at("b:kept", keptB))
	imports := keeps(oldA)
	imports["change"].(fields)["importing"] = fields{"id": "i-1"}
	checkMoments(t, "imported", "", planOf(imports, keeps(keptB)),
		at("b:kept", keptB), at("a:kept b:kept", oldA, keptB))
	vanished := planOf(step("create", none, newA, "id"))
	vanished["resource_drift"] = []fields{step("delete", oldA, none)}
	checkMoments(t, "deleted by hand", "", vanished, at("a:leaving", oldA), at("a:gone a:new", newA))
	checkMoments(t, "excluded", "exclude: [tf.name == 'a']", planOf(replacesA, keeps(keptB)), at("b:kept", newA, keptB))
	checkMoments(t, "earlier state", "", json.RawMessage(stateOf(oldA, keptB)),
		at("a:gone a:new b:updated", newA, keptB.with(fields{"instance_type": "large"})),
		at("a:kept b:kept", oldA.at("z"), keptB.with(fields{"added_by_an_upgrade": nil})))
}

func TestAReplacementWithTheOldIDIsNew(t *testing.T) {
	old, tainted := proxmox("AA:01", 2), proxmox("AA:01", 2)
	tainted.tainted = true
	checkMoments(t, "another MAC", "", planOf(step("delete create", old, old, "id", "network_device")),
		at("pve:leaving", old), at("pve:gone pve:new", proxmox("AA:02", 2)))
	checkMoments(t, "a fixed MAC", "", planOf(step("delete create", old, proxmox("AA:01", 4), "id")),
		at("pve:leaving", old), at("pve:gone pve:new", proxmox("AA:01", 4)))
	checkMoments(t, "tainted", "", planOf(step("delete create", tainted, old, "id")),
		at("pve:leaving", tainted), at("pve:gone pve:new", old))
	checkMoments(t, "nothing differs", "", planOf(step("delete create", old, old, "id")),
		at("change_unknown pve:leaving", old))
	checkMoments(t, "another step tells", "", planOf(step("delete create", old, old, "id"), replacesA),
		at("a:leaving pve:leaving", old, oldA), at("a:gone a:new pve:gone pve:new", old, newA))
	forced := step("delete create", old, proxmox("AA:01", 4), "id", "ipv4_addresses")
	forced["change"].(fields)["replace_paths"] = [][]any{{"cpu", 0, "cores"}}
	leased := fields{"ipv4_addresses": [][]string{{"10.0.0.77"}}}
	checkMoments(t, "another lease", "", planOf(forced), at("pve:leaving", old),
		at("!another `ipv4_addresses`", old.with(leased)), at("pve:gone pve:new", proxmox("AA:01", 4).with(leased)))
	checkMoments(t, "a new MAC in place", "", planOf(step("update", old, proxmox("AA:02", 2))),
		at("pve:updated", old), at("pve:updated", proxmox("AA:02", 2)))
}

func TestAFileThatDoesNotExplainTheStateIsRefused(t *testing.T) {
	checkMoments(t, "plan", "", planOf(keeps(oldA)), at("!aws_instance.a is not the one", newA),
		at("!has aws_instance.b, which the plan neither", oldA, keptB), at("!lacks aws_instance.a"))
	staging := newA.with(fields{"tags": fields{"Name": "a", "env": "staging"}})
	checkMoments(t, "first plan", "", planOf(step("create", none, staging, "id")), at("a:new", staging),
		at("!another label", oldA.with(fields{"tags": fields{"Name": "a", "env": "prod"}})),
		at("!another name", oldA.with(fields{"tags": fields{"Name": "prod-a"}})),
		at("!older than the plan", staging.with(fields{"created_at": "2026-01-01T00:00:00Z"})))
	edits := map[string][2]string{"!lineage": {"ours", "theirs"}, "!later": {`"serial":2`, `"serial":3`}}
	for want, edit := range edits {
		file := json.RawMessage(strings.Replace(stateOf(oldA), edit[0], edit[1], 1))
		checkMoments(t, "state", "", file, at(want, oldA))
	}
	files := map[string]string{"terraform.tfstate": stateOf(oldA), "plan.out": "PK\x03\x04"}
	if got := sortOut(t, files, "plan.out"); !strings.Contains(got, "terraform show -json") {
		t.Errorf("a binary plan: %s", got)
	}
}

func TestTheMembersOfAGroup(t *testing.T) {
	two, three := instanceGroup(2, "m1", "m2"), instanceGroup(3, "m1", "m2", "m3")
	checkMoments(t, "grows", "", planOf(step("update", two, three, "instances")),
		at("m1:updated m2:updated", two), at("m1:updated m2:updated m3:new", three))
	checkMoments(t, "shrinks", "", planOf(step("update", three, two, "instances")),
		at("leaving_unknown m1:updated m2:updated m3:updated", three), at("m1:updated m2:updated m3:gone", two))
	image := func(id string) fields {
		return fields{"instance_template": []fields{{"boot_disk": []fields{{"image_id": id}}}}}
	}
	checkMoments(t, "rolls", "", planOf(step("update", two.with(image("old")), two.with(image("new")))),
		at("leaving_unknown m1:updated m2:updated", two.with(image("old"))),
		at("m1:gone m2:updated m4:new", instanceGroup(2, "m4", "m2").with(image("new"))))
	checkMoments(t, "is destroyed", "", planOf(step("delete", two, none)),
		at("m1:leaving m2:leaving", two), at("m1:gone m2:gone"))
}

func TestAMemberThatOnlyTheCloudListsGoesByItsAge(t *testing.T) {
	group := thing{kind: "aws_autoscaling_group", name: "pool", values: fields{"id": "pool", "desired_capacity": 1}}
	createdAt := func(time string) thing {
		member := fields{"id": "i-1", "private_ip": "10.0.0.1", "tags": fields{"Name": "m"}, "created_at": time}
		return group.with(fields{"instances": []fields{member}})
	}
	checkMoments(t, "member", "", planOf(keeps(group)), at("m:kept", createdAt("2026-05-31T23:59:00Z")),
		at("m:new", createdAt("2026-06-01T00:01:00Z")), at("change_unknown m:kept", createdAt("")))
}

func TestADeclaredHostFollowsItsMachine(t *testing.T) {
	const config = "allow: [shared_address, alias, maybe_machines]\n"
	alias := declaredHost("alias", "10.0.0.1")
	checkMoments(t, "a known type", config, planOf(replacesA, keeps(alias)),
		at("a:leaving alias:leaving", oldA, alias), at("a:gone a:new alias:gone alias:new", newA, alias))
	server := thing{kind: "acme_server", name: "s", values: fields{"id": "1", "ip": "10.0.0.1", "image": "old"}}
	other := server.with(fields{"id": "2", "image": "new"})
	checkMoments(t, "an unknown type", config, planOf(step("delete create", server, other, "id"), keeps(alias)),
		at("alias:leaving", server, alias), at("alias:gone alias:new", other, alias))
	moved := declaredHost("alias", "10.0.0.7")
	checkMoments(t, "no machine", config, planOf(step("update", alias, moved)),
		at("alias:leaving", alias), at("alias:gone alias:new", moved))
	checkMoments(t, "no machine and no next address", config, planOf(step("update", alias, moved, "variables")),
		at("alias:updated change_unknown", alias))
}

func TestEachFileFindsItsSource(t *testing.T) {
	files := map[string]string{
		"inventory.terraform.yml": "sources: [{name: one, state_file: 1.tfstate}, {name: two, state_file: 2.tfstate}]",
		"1.tfstate":               stateOf(oldA), "2.tfstate": stateOf(keptB),
		"1.json": asJSON(planOf(replacesA)), "2.json": asJSON(planOf(step("update", keptB, keptB))),
	}
	for changes, want := range map[string]string{
		"2.json": "a:kept b:updated", "2.json 1.json": "a:leaving b:updated", "one=1.json": "a:leaving b:kept",
		"two=1.json": "does not explain", "1.json 1.json": "are both for", "three=1.json": `no source "three"`,
	} {
		t.Run(changes, func(t *testing.T) {
			if got := sortOut(t, files, strings.Fields(changes)...); !strings.Contains(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestAPlansSecretsStayOutOfTfGone(t *testing.T) {
	destroys := step("delete", oldA.with(fields{"tags": fields{"Name": "a", "pin": "hunter2"}, "x": "hunter2"}), none)
	destroys["change"].(fields)["before_sensitive"] = fields{"tags": fields{"pin": true}, "x": true}
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{
		"terraform.tfstate": stateOf(), "plan.json": asJSON(planOf(destroys)),
		"inventory.terraform.yml": "attributes: all",
	})
	loaded, err := Inventory(t.Context(), Request{Changes: []string{"plan.json"}})
	if err != nil {
		t.Fatal(err)
	}
	gone, _ := ansible.Find(loaded.Inventory.Vars, inventory.GoneVar)
	isListed := strings.Contains(gone.JSON, `"inventory_hostname":"a"`)
	if !isListed || strings.Contains(gone.JSON, "hunter2") || gone.Trusted {
		t.Errorf("tf_gone is %+v", gone)
	}
}

func TestAReplacementIsNewWhereNoRowSaysThatIDsAreReused(t *testing.T) {
	metal := func(image string) thing {
		values := fields{"id": "7", "name": "m", "ip": "10.0.0.1", "disk": []fields{{"image": image}}}
		return thing{kind: "acme_metal", name: "m", values: values}
	}
	replaces := step("delete create", metal("old"), metal("new"), "id")
	replaces["change"].(fields)["replace_paths"] = [][]any{{"disk", 0, "image"}}
	checkMoments(t, "reinstalled", "resource_types: {acme_metal: {private_ip: ip}}", planOf(replaces),
		at("m:leaving", metal("old")), at("m:gone m:new", metal("new")))
}

func TestAMachineThatIsOlderThanAnEarlierStateWasImported(t *testing.T) {
	made := func(o thing, month string) thing {
		return o.with(fields{"created_at": "2026-" + month + "-01T00:00:00Z"})
	}
	checkMoments(t, "earlier state", "", json.RawMessage(stateOf(made(oldA, "03"))),
		at("a:kept b:kept", made(oldA, "03"), made(keptB, "01")),
		at("a:kept b:new", made(oldA, "03"), made(keptB, "04")))
}

func TestALowerLimitOfAGroupTakesNoMemberAway(t *testing.T) {
	group := func(least, most int) thing {
		member := fields{"id": "i-1", "private_ip": "10.0.0.1", "tags": fields{"Name": "m"}}
		return thing{kind: "aws_autoscaling_group", name: "pool", values: fields{
			"id": "pool", "min_size": least, "desired_capacity": 3, "max_size": most, "instances": []fields{member},
		}}
	}
	checkMoments(t, "room", "", planOf(step("update", group(2, 9), group(1, 3))), at("m:updated", group(2, 9)))
	checkMoments(t, "no room", "", planOf(step("update", group(2, 9), group(1, 2))),
		at("leaving_unknown m:updated", group(2, 9)))
}

func TestADeclaredHostIsNotToldByItsNameOrItsGateway(t *testing.T) {
	const config = "allow: [shared_address, alias]\n"
	db, renamed := declaredHost("db", "10.0.0.7"), declaredHost("pg", "10.0.0.7")
	checkMoments(t, "renamed", config, planOf(step("delete", db, none), step("create", none, renamed)),
		at("db:kept", db), at("pg:kept", renamed))
	behind := func(name, port string) thing {
		variables := fields{"ansible_host": "10.0.0.1", "ansible_port": port}
		return declaredHost(name, "").with(fields{"variables": variables})
	}
	x, y := behind("x", "2201"), behind("y", "2202")
	checkMoments(t, "behind ports", config, planOf(replacesA, keeps(x), step("delete", y, none)),
		at("a:leaving x:kept y:leaving", oldA, x, y))
	checkMoments(t, "behind ports", config, planOf(replacesA, keeps(x), keeps(y)),
		at("a:gone a:new x:kept y:kept", newA, x, y))
	checkMoments(t, "on another port", config, planOf(replacesA, keeps(x)), at("a:leaving x:leaving", oldA, x))
}

func TestAMachineFromADataSource(t *testing.T) {
	reads := step("read", none, keptB, "id")
	reads["mode"] = "data"
	stated := strings.Replace(stateOf(keptB, oldA), "managed", "data", 1)
	files := map[string]string{
		"inventory.terraform.yml": "resource_types: {data.aws_instance: true}", "terraform.tfstate": stated,
		"read.json": asJSON(planOf(replacesA)), "deferred.json": asJSON(planOf(reads, replacesA)),
		"earlier.tfstate": stateOf(oldA),
	}
	for file, want := range map[string]string{
		"read.json": "a:leaving b:kept", "deferred.json": "a:leaving b:kept change_unknown",
		"earlier.tfstate": "a:kept b:new",
	} {
		if got := sortOut(t, files, file); got != want {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

func TestSeveralEnvironmentsBelowTheWorkingDirectoryAreListed(t *testing.T) {
	files := map[string]string{"inventories/prod/a.terraform.yml": "", "inventories/qa/a.terraform.yml": ""}
	const want = "several configs: inventories/prod/a.terraform.yml, inventories/qa/a.terraform.yml"
	if got := sortOut(t, files); !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}
