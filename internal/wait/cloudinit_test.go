package wait

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// The reports have the layouts of cloud-init 22.4, which has no extended status, and of 24.1.
func TestWhatCloudInitSays(t *testing.T) {
	const (
		booting, booted = "tf-system: starting\n", "tf-system: running\n"
		started         = "tf-started: yes\n"
		ended           = started + `tf-result: { "v1": { "errors": [] } }` + "\n"
		failed          = started + `tf-result: { "v1": { "errors": [ "no disk" ] } }` + "\n"
		noErrors        = "detail: DataSourceEc2\nerrors: []\n"
		degraded        = noErrors + "recoverable_errors:\nWARNING:\n\t- a key: is unknown\n\t- another\n"
		forbidden       = "Traceback (most recent call last):\nPermissionError: [Errno 13]\ntf-exit: 1\n"
		runs            = "cloud-init is still running"
		recoverable     = "cloud-init ended with a recoverable error: "
	)
	for name, c := range map[string]struct{ report, problem, warning string }{
		"done":     {report: "status: done\n" + noErrors + "recoverable_errors: {}\ntf-exit: 0\n" + booted + ended},
		"disabled": {report: "status: disabled\n" + booting},
		"running":  {report: "status: running\n" + booting + started, problem: runs},
		"degraded while it runs": {
			report:  "status: running\nextended_status: degraded running\n" + degraded + "tf-exit: 2\n",
			problem: runs,
		},
		"degraded, where the exit code stays 0": {
			report:  "status: done\nextended_status: degraded done\n" + degraded + "tf-exit: 0\n",
			warning: recoverable + "a key: is unknown",
		},
		"degraded by the exit code alone": {report: "status: done\ntf-exit: 2\n", warning: recoverable + "unnamed"},
		"failed": {
			report:  "status: error\nextended_status: error - done\ndetail: NoCloud\nerrors:\n\t- ('runcmd', 1)\n",
			problem: "cloud-init failed: ('runcmd', 1)",
		},
		"failed in an older version": {
			report:  "status: error\ntime: Mon, 1 Jan 2024\ndetail:\n('scripts-user', 1)\ntf-exit: 1\n",
			problem: "cloud-init failed: ('scripts-user', 1)",
		},
		"killed by a reboot": {
			report:  "status: error\n" + booted + "tf-system: stopping\n",
			problem: "it is shutting down, as for a reboot",
		},
		"between two stages":       {report: "status: done\n" + booting + started, problem: runs},
		"turning itself off":       {report: "status: disabled\n" + booting + started, problem: runs},
		"turned off after failing": {report: "status: disabled\n" + failed, problem: "cloud-init failed: no disk"},
		"not started yet":          {report: "status: not started\n" + booting, problem: "cloud-init has not started"},
		"not run, with no systemd": {report: "status: not run\ntf-system: \n", problem: "cloud-init has not started"},
		"left out of the boot":     {report: "status: not run\n" + booted},
		"only for root, running":   {report: forbidden + booting + started, problem: runs},
		"only for root, done":      {report: forbidden + booted + ended},
		"only for root, failed":    {report: forbidden + booted + failed, problem: "cloud-init failed: no disk"},
		"no answer":                {report: forbidden + booted, warning: "cloud-init does not tell its status"},
	} {
		w := &watcher{}
		err := w.judgeCloudInit(parseReport(c.report))
		problem, warning := "", ""
		if err != nil {
			problem = err.Error()
		}
		if len(w.warnings) > 0 {
			warning, _, _ = strings.Cut(w.warnings[0].text, "\n")
		}
		if problem != c.problem || warning != c.warning || isHopeless(err) != strings.Contains(c.problem, "failed") {
			t.Errorf("%s: the problem is %q, the warning %q, hopeless: %v", name, problem, warning, isHopeless(err))
		}
	}
}

func TestARebootJustAfterCloudInitIsWaitedFor(t *testing.T) {
	w := &watcher{}
	reports := []string{"status: running", "status: done", "status: done\ntf-system: stopping", "status: done"}
	for i, text := range reports {
		if err := w.judgeCloudInit(parseReport(text)); (err == nil) != (i == len(reports)-1) {
			t.Errorf("report %d gives %v", i+1, err)
		}
	}
}

func TestCloudInitThatNeverStarts(t *testing.T) {
	w := &watcher{notStartedSince: time.Now().Add(-longestStart)}
	err := w.judgeCloudInit(parseReport("status: not started\n"))
	if err != nil || !strings.Contains(fmt.Sprint(w.warnings), "does not start") {
		t.Errorf("the problem is %v, the warnings are %v", err, w.warnings)
	}
}
