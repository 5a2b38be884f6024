package wait

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/finding"
)

// The lines that end the output of cloudInitScript, and each report in it.
const (
	noCloudInit = "tf-inventory-no-cloud-init"
	endOfReport = "tf-inventory-end"
)

// cloudInitScript prints a report every two seconds, until ssh hangs up. It is one line without ! or a backslash, so
// that csh and fish pass it on unchanged.
//
// It does not use `cloud-init status --wait`, which never returns where cloud-init is installed but does not run, nor
// `--format json`, which older versions lack. cloud-init's own files serve where the command fails for any user but
// root, as it does on some images.
const cloudInitScript = `command -v cloud-init >/dev/null 2>&1 || { echo ` + noCloudInit + `; exit 0; }; ` +
	`set -f; run=/run/cloud-init; while :; do ` +
	`cloud-init status --long 2>&1; echo "tf-exit: $?"; ` +
	`echo "tf-system: $(systemctl is-system-running 2>/dev/null)"; ` +
	`test -e /run/nologin && test -e /run/systemd/shutdown/scheduled && echo "tf-system: stopping"; ` +
	`test -e $run/status.json && echo "tf-started: yes"; ` +
	`test -e $run/result.json && echo tf-result: $(cat $run/result.json 2>/dev/null); ` +
	`echo ` + endOfReport + ` || exit; sleep 2; done`

// ErrCloudInit is in the Problem of a target whose cloud-init has failed.
var ErrCloudInit = errors.New("cloud-init failed")

var (
	errCloudInitRuns       = errors.New("cloud-init is still running")
	errCloudInitNotStarted = errors.New("cloud-init has not started")
	errShuttingDown        = errors.New("it is shutting down, as for a reboot")
)

// longestStart is how long cloud-init may take to start, where no systemd says whether the boot has ended.
const longestStart = 20 * time.Second

// report has the values of one report of cloudInitScript by key. A value is the rest of its key's line, or else the
// first line below it.
type report map[string]string

func parseReport(text string) report {
	r, key := report{}, ""
	for line := range strings.Lines(text) {
		name, value, hasColon := strings.Cut(line, ":")
		isKey := hasColon && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_-") == ""
		if isKey {
			key, r[name] = name, ""
		} else {
			value = strings.TrimPrefix(strings.TrimSpace(line), "- ")
		}
		value = strings.TrimSpace(value)
		// Recoverable errors stand under headings such as WARNING:.
		isHeading := strings.HasSuffix(value, ":") && value == strings.ToUpper(value)
		if r[key] == "" && value != "[]" && value != "{}" && !isHeading {
			r[key] = value
		}
	}
	return r
}

// status returns one of cloud-init's words, or "" if neither the command nor the files tell.
func (r report) status() string {
	_, hasResult := r["tf-result"]
	status := r["status"]
	// Older versions say done between two stages too, and any says disabled once the user data has turned it off.
	mayGoOn := status == "" || (status == "done" || status == "disabled") && r.isBooting()
	switch {
	case (status == "" || status == "disabled") && r.errorInResult() != "":
		return "error"
	case status == "" && hasResult:
		return "done"
	case mayGoOn && r["tf-started"] != "" && !hasResult:
		return "running"
	case status == "not run": // This is its name before 24.1.
		return "not started"
	}
	return strings.TrimPrefix(status, "degraded ")
}

func (r report) errorInResult() string { return gjson.Get(r["tf-result"], "v1.errors.0").String() }

func (r report) isBooting() bool {
	return r["tf-system"] == "initializing" || r["tf-system"] == "starting"
}

func (r report) hasBooted() bool { return r["tf-system"] == "running" || r["tf-system"] == "degraded" }

// isDegraded does not rely on the exit code alone. It is 2 for a recoverable error since 23.4, but Red Hat and the
// older releases of Ubuntu keep it 0.
func (r report) isDegraded() bool {
	saysSo := strings.Contains(r["status"]+r["extended_status"], "degraded")
	return saysSo || r["status"] == "done" && r["tf-exit"] == "2"
}

// judgeCloudInit returns nil if cloud-init has ended, or will never run.
func (w *watcher) judgeCloudInit(r report) error {
	warn := func(text string) {
		w.warn(finding.CloudInitWarning, text+"\n`sudo cloud-init status --long` on the host says more")
	}
	switch status := r.status(); {
	// A reboot that cloud-init asks for kills it, which shows as an error until the machine is down.
	case r["tf-system"] == "stopping":
		return errShuttingDown
	case strings.HasPrefix(status, "error"):
		reason := cmp.Or(r["errors"], r.errorInResult(), r["detail"], "it gives no reason")
		return hopelessError{fmt.Errorf("%w: %s", ErrCloudInit, shortened(reason))}
	// The reboot of power_state begins a moment after cloud-init says done, so the next report must say so too.
	case status == "running" || status == "done" && w.wasRunning:
		w.wasRunning = status == "running"
		return errCloudInitRuns
	case status == "done" || status == "disabled":
		if r.isDegraded() {
			warn("cloud-init ended with a recoverable error: " + shortened(cmp.Or(r["recoverable_errors"], "unnamed")))
		}
	case r.isBooting():
		return errCloudInitNotStarted
	case status != "not started":
		warn("cloud-init does not tell its status")
	case !r.hasBooted():
		w.notStartedSince = cmp.Or(w.notStartedSince, time.Now())
		if time.Since(w.notStartedSince) < longestStart {
			return errCloudInitNotStarted
		}
		warn("cloud-init is installed, but does not start")
	}
	return nil
}
