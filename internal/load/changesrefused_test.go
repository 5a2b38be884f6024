package load

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
)

func TestAPlanCreatesNothingThatTheStateHadBeforeIt(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{
		"terraform.tfstate": stateOf(newA), "plan.json": asJSON(planOf(replacesA)),
	})
	for written, isRefused := range map[string]bool{
		"2026-05-31T23:00:00Z": true, "2026-05-31T23:59:30Z": false, "2026-06-01T00:05:00Z": false,
		"1980-01-01T00:00:00Z": false,
	} {
		writtenAt(t, written)
		_, err := Inventory(t.Context(), Request{Changes: []string{"plan.json"}})
		if isRefused != (err != nil) || isRefused && !strings.Contains(err.Error(), "since before the plan") {
			t.Errorf("a state of %s: %v", written, err)
		}
	}
}

func TestAMachineHasTheSettingsThatThePlanKnows(t *testing.T) {
	planned := newA.with(fields{"subnet_id": "staging", "zone": "b", "ami": "latest", "key_name": "x"})
	creates := planOf(step("create", none, planned, "id", "key_name"))
	checkMoments(t, "created", "", creates,
		at("a:new", planned.with(fields{"zone": "zones/B", "ami": "ami-1", "key_name": "y"})),
		at("!another `subnet_id`", planned.with(fields{"subnet_id": "prod"})))
	sized := func(size string) thing { return keptB.with(fields{"instance_type": size}) }
	checkMoments(t, "updated", "", planOf(step("update", sized("small"), sized("large"))),
		at("b:updated", sized("small")), at("b:updated", sized("large")), at("!another `instance_type`", sized("huge")))
}

func TestNobodyLeavesByAPlanThatCannotBeAppliedAnyMore(t *testing.T) {
	disks := func(sizes ...int) thing { return keptB.with(fields{"disks": sizes}) }
	checkMoments(t, "abandoned", "", planOf(step("delete", oldA, none), keeps(disks(10, 20))),
		at("a:leaving b:kept", oldA, disks(20, 10)), at("!aws_instance.b has another `disks`", oldA, disks(10, 50)),
		at("a:gone b:kept", disks(10, 50)))
}

func TestAStateWithNoLineageMustHaveEnoughInCommon(t *testing.T) {
	shown := func(things ...thing) fields {
		resources := []fields{}
		for _, o := range things {
			resources = append(resources, fields{"mode": "managed", "type": o.kind, "name": o.name, "values": o.values})
		}
		return fields{"format_version": "1.0", "values": fields{"root_module": fields{"resources": resources}}}
	}
	vpc := func(id string) thing { return thing{kind: "aws_vpc", name: "net", values: fields{"id": id}} }
	role := thing{kind: "aws_iam_role", name: "app", values: fields{"id": "app", "name": "app"}}
	checkMoments(t, "empty", "", json.RawMessage(`{"format_version":"1.0"}`), at("!too few", oldA))
	checkMoments(t, "shown", "", shown(oldA, vpc("1"), role), at("a:gone a:new", newA, vpc("1"), role),
		at("!too few", newA, vpc("2"), role), at("a:kept", oldA, vpc("2")))
}

func TestAnOrdinaryPlanIsNotRefused(t *testing.T) {
	disk := func(id any) thing { return thing{kind: "azurerm_managed_disk", name: "d", values: fields{"id": id}} }
	checkMoments(t, "an upgrade respells an id", "", planOf(keeps(oldA), keeps(disk("/disks/d"))),
		at("a:kept", oldA, disk("/Disks/d")), at("a:kept", oldA, disk(nil)), at("!not the one", oldA, disk("/disks/e")))
	checkMoments(t, "a move frees an address", "",
		planOf(keeps(oldA), step("no-op", disk(nil), disk(nil).at("e")), step("create", none, disk(nil))),
		at("a:kept", oldA, disk(nil)), at("a:kept", oldA, disk(nil), disk(nil).at("e")))

	old := proxmox("AA:01", 2)
	retyped := thing{kind: "proxmox_vm", name: "new", values: fields{"id": "100", "name": "pve"}}
	moves := keeps(retyped)
	moves["previous_address"] = old.kind + "." + old.name
	checkMoments(t, "a move to another type", "allow: [no_address]", planOf(moves),
		at("pve:kept", old), at("pve:kept", retyped))
}

// A plan of -destroy has no resource_drift, whatever its refresh has found.
func TestADestroyPlanHidesItsDrift(t *testing.T) {
	const before, after, unknown = "2026-05-01T00:00:00Z", "2026-06-02T00:00:00Z", "1970-01-01T00:00:01Z"
	sized := func(size string) thing { return oldA.with(fields{"instance_type": size}) }
	file := thing{kind: "local_file", name: "key", values: fields{"id": "f"}}
	oldB := keptB.with(fields{"created_at": before})
	for _, c := range []struct {
		written string
		state   []thing
		want    string
	}{
		{before, []thing{sized("small"), keptB, file}, "a:leaving b:kept"},
		{unknown, []thing{sized("small"), oldB, file}, "a:leaving b:kept"},
		{unknown, []thing{sized("large"), keptB}, "neither knows nor creates"},
		{after, []thing{sized("large"), file}, "neither knows nor creates"},
		{after, []thing{sized("small")}, "another `instance_type`"},
		{before, []thing{keptB}, "neither knows nor creates"},
	} {
		t.Chdir(t.TempDir())
		testenv.WriteFiles(t, ".", map[string]string{
			"terraform.tfstate": stateOf(c.state...), "plan.json": asJSON(planOf(step("delete", sized("large"), none))),
		})
		writtenAt(t, c.written)
		if got := sortOutHere(t, "plan.json"); !strings.Contains(got, c.want) {
			t.Errorf("%v at %s: got %s, want %s", c.state, c.written, got, c.want)
		}
	}
}

func writtenAt(t *testing.T, written string) {
	t.Helper()
	moment, _ := time.Parse(time.RFC3339, written)
	if err := os.Chtimes("terraform.tfstate", moment, moment); err != nil {
		t.Fatal(err)
	}
}
