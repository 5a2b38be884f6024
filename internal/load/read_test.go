package load

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

func TestAWorkspaceThatWasNeverApplied(t *testing.T) {
	enter(t, threeWorkspaces)
	testenv.WriteFiles(t, ".", files{
		"app/terraform.tfstate": neverApplied, "app/terraform.tfstate.d/old/terraform.tfstate": destroyed,
		"list.yml": "project_path: [app]", "allow.yml": "{project_path: app, allow: [never_applied]}",
	})
	for _, request := range []Request{{State: "app"}, {Config: "list.yml"}} {
		wantOutcome(t, request, "never_applied: ", "workspace default", "old, qa, staging", "allow: [")
	}
	wantOutcome(t, Request{State: "app/terraform.tfstate"}, "never_applied: ")
	wantOutcome(t, Request{State: "app", Workspace: "typo"}, "failed: ", "`workspace`", "default, old, qa, staging")
	wantHosts(t, Request{State: "app", Workspace: "old"}, "")
	wantHosts(t, Request{State: "app", Workspace: "*"}, "qa staging")
	wantHosts(t, Request{Config: "allow.yml"}, "")
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnlyANewerErroredStateCounts(t *testing.T) {
	enter(t, files{"terraform.tfstate": stateWith("app", 5), "errored.tfstate": stateWith("app", 6)})
	wantOutcome(t, Request{}, "errored_state: ", "state push errored.tfstate", "allow: [")
	wantOutcome(t, Request{State: "terraform.tfstate"}, "errored_state: ")
	wantHosts(t, Request{State: "errored.tfstate"}, "app")
	testenv.WriteFiles(t, ".", files{"shown-after-destroy.json": `{"format_version": "1.0"}`})
	wantHosts(t, Request{State: "shown-after-destroy.json"}, "")
	for _, pushedOrForeign := range []string{stateWith("app", 5), stateWith("other", 9)} {
		testenv.WriteFiles(t, ".", files{"errored.tfstate": pushedOrForeign})
		wantHosts(t, Request{}, "app")
	}
}

// gcsConfig returns a config for a bucket whose list has dev and prod, and which has only the state of dev.
func gcsConfig(t *testing.T, workspace string, lockStatus int) files {
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/o"):
			fmt.Fprint(w, `{"kind": "storage#objects", "items": [{"name": "dev.tfstate"}, {"name": "prod.tfstate"}]}`)
		case strings.HasSuffix(r.URL.Path, "dev.tfstate"):
			fmt.Fprint(w, stateWith("dev", 3))
		case strings.HasSuffix(r.URL.Path, ".tflock"):
			w.WriteHeader(lockStatus)
			fmt.Fprint(w, `{"Operation": "OperationTypeApply", "Who": "ci@runner"}`)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	return files{configName: fmt.Sprintf("backend_type: gcs\nworkspace: %q\n"+
		"backend_config: {bucket: b, access_token: made-up, storage_custom_endpoint: %q}", workspace, endpoint)}
}

func TestAListedWorkspaceDoesNotVanish(t *testing.T) {
	enter(t, gcsConfig(t, "*", http.StatusForbidden))
	wantOutcome(t, Request{}, "failed: ", "lists the workspace prod")
	wantHosts(t, Request{Workspace: "d*"}, "dev")
}

func TestALockThatCannotBeRead(t *testing.T) {
	enter(t, gcsConfig(t, "dev", http.StatusConflict))
	wantOutcome(t, Request{}, "lock_unknown: ", "HTTP 409", "allow: [")
}

func TestARunningApplyIsWaitedForUnlessItHandsItsMachinesOver(t *testing.T) {
	enter(t, gcsConfig(t, "dev", http.StatusOK))
	wantOutcome(t, Request{Timeout: 2 * time.Second}, "failed: ", "ci@runner", "has not ended after 2s")
	t.Setenv(resourcesVariable, "{}")
	wantHosts(t, Request{}, "dev")
}

func TestAProvisionerHandsMachinesOver(t *testing.T) {
	enter(t, files{
		"terraform.tfstate": stateWith("old", 3), "first/main.tf": "", "new/terraform.tfstate": neverApplied,
		"list.yml": "project_path: [.]",
	})
	t.Setenv(resourcesVariable, `{"yandex_compute_instance.web": [
		{"id": "a", "name": "a", "network_interface": [{"ip_address": "10.0.1.1"}]},
		{"id": "b", "name": "b", "network_interface": [{"ip_address": "10.0.1.2"}]}]}`)
	wantHosts(t, Request{}, "old a b")
	wantHosts(t, Request{State: "first"}, "a b")
	wantHosts(t, Request{State: "new"}, "a b")
	wantOutcome(t, Request{Config: "list.yml"}, "failed: TF_INVENTORY_RESOURCES is laid over one state")

	t.Setenv(resourcesVariable, `{"web": {"password": "hunter2"}}`)
	got := outcome(t, Request{})
	if !strings.Contains(got, `"web" is not a resource address`) || strings.Contains(got, "hunter2") {
		t.Errorf("got %s", got)
	}
}

func TestANewConfigPinsItsWorkspaceIfThereAreSeveral(t *testing.T) {
	enter(t, threeWorkspaces)
	testenv.WriteFiles(t, ".", files{"lone/terraform.tfstate": stateWith("a", 3)})
	for _, c := range []struct {
		source         backend.Source
		selected, want string
	}{
		{backend.Source{ProjectPath: "app"}, "default", "default"},
		{backend.Source{ProjectPath: "app"}, "qa", "qa"},
		{backend.Source{ProjectPath: "app", Workspace: "*"}, "qa", "*"},
		{backend.Source{ProjectPath: "lone"}, "default", ""},
		{backend.Source{StateFile: "app/terraform.tfstate"}, "qa", ""},
	} {
		testenv.WriteFiles(t, ".", files{"app/.terraform/environment": c.selected})
		if got, err := Project(t.Context(), Request{}, c.source); err != nil || got.Workspace != c.want {
			t.Errorf("%+v: got %q, %v", c, got.Workspace, err)
		}
	}
}
