package compat

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1"
	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1/instancegroup"

	"tf-inventory/internal/dev/fakeyandex"
	"tf-inventory/internal/dev/testenv"
)

var recordOutput = flag.String("record-output", "", "record the output of the binary at this absolute path")

const (
	outputFile = "testdata/release-output.json.gz"
	// olderExportsFile has the INI and YAML exports of the release before. It is never recorded again.
	olderExportsFile = "testdata/d76a6bf-exports.json.gz"
)

// everyConfigsModes run with each config of the inputs.
var everyConfigsModes = []string{
	"--list", "--export ini", "--export yaml", "--export ssh-config", "--export known-hosts", "--export etc-hosts",
	"--check --json", "--explain", "--graph",
}

// singleCommands cover the modes and flags that need a certain state.
var singleCommands = []string{
	"rules.yml --host web-1",
	"rules.yml --host db",
	"rules.yml --host nobody",
	"declared.yml --host nas",
	"bastion-map.yml --host web-2",
	"defaults.yml --diff shop.tfstate --json",
	"defaults.yml --diff later.tfstate --json",
	"defaults.yml --diff empty.tfstate --json",
	"defaults.yml --diff old.ini --json",
	"rules.yml --diff later.tfstate --json",
	"sources.yml --diff later.tfstate --json",
	"project.yml --diff plan.json --json",
	"project.yml --diff shown.json --json",
	"project.yml --workspace staging --list",
	"rules.yml --state later.tfstate --list",
	"--config defaults.yml --connect private --list",
	"shop.tfstate --list",
	"project --list",
	"missing.tfstate --list",
	"defaults.yml --no-such-flag",
	"defaults.yml",
	"live.yml",
	"bastion-unreachable.yml",
	"defaults.yml --limit role_web:!web-2 --export ini",
	"defaults.yml --diff later.tfstate --exact",
	"project.yml --diff plan.json",
	"plan.json --list",
	"rules.yml --explain=web-1",
	"attributes.yml --explain=db",
	"declared.yml --explain=gate",
	"bastion-modules.yml --explain=west-app",
	"site/files.yml --explain=web-1",
	"site/files.yml --explain=db",
	"keys-strict.yml --explain=app",
	"live.yml --explain=moved",
	"live.yml --explain=of_moved",
	"live.yml --drift",
	"live.yml --drift --json",
}

// A result is what one command gave. Of standard error it keeps only whether a successful run wrote to it.
type result struct {
	Exit   int
	Warns  bool
	Stdout string
}

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

func TestOutputIsThatOfTheRelease(t *testing.T) {
	dir, commands := unpackInputs(t)
	cloud := startCloud(t)
	if *recordOutput != "" {
		record(t, program{*recordOutput, dir, cloud}, commands)
	}
	recorded, olderExports := readRecord(t, outputFile), readRecord(t, olderExportsFile)
	if !slices.Equal(slices.Sorted(maps.Keys(recorded)), slices.Sorted(slices.Values(commands))) {
		t.Fatal("the commands are not those of the record; the package comment says how to record them")
	}
	binary, err := testenv.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	current := program{binary, dir, cloud}

	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			released := recorded[command]
			got, stderr := current.run(t, command)
			if err := compareResults(command, released, got, changes); err != nil {
				t.Errorf("%v\n%s", err, stderr)
			}
			checkExportOpens(t, current, command, released)
			if older, found := olderExports[command]; found && older.Stdout != released.Stdout {
				checkExportOpens(t, current, command, older)
			}
		})
	}
}

// checkExportOpens checks that --diff finds no difference between a config and a release's export of it.
func checkExportOpens(t *testing.T, current program, command string, export result) {
	t.Helper()
	config, format, _ := strings.Cut(command, " --export ")
	isWholeInventory := (format == "ini" || format == "yaml") && !strings.Contains(config, "--limit")
	if export.Exit != 0 || !isWholeInventory || config == "empty.yml" {
		return
	}
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"export." + format: export.Stdout})
	got, stderr := current.run(t, config+" --diff", filepath.Join(dir, "export."+format))
	hostsChanged := slices.ContainsFunc(changes, func(c change) bool { return c.otherHosts && c.covers(command) })
	if got.Exit != 0 && (got.Exit != 2 || !hostsChanged) {
		t.Errorf("--diff with a release's export: exit %d\n%s%s", got.Exit, got.Stdout, stderr)
	}
}

// startCloud returns the URL of a cloud in which the machines of live.tfstate have moved, stopped or gone.
func startCloud(t *testing.T) string {
	stopped := fakeyandex.Instance("id-stopped", "folder", "stopped", "10.7.0.5", "")
	stopped.Status = compute.Instance_STOPPED
	cloud := fakeyandex.Start(t, stopped,
		fakeyandex.Instance("id-entry", "folder", "entry", "10.7.0.2", "203.0.113.190"),
		fakeyandex.Instance("id-moved", "folder", "moved", "10.7.0.103", "203.0.113.191"),
		fakeyandex.Instance("id-same", "folder", "same", "10.7.0.6", ""),
		fakeyandex.Instance("id-pool-2", "folder", "pool-2", "10.7.0.22", ""),
		fakeyandex.Instance("id-manual", "folder", "manual", "10.7.0.30", "203.0.113.92"),
	)
	cloud.Change(func() {
		cloud.Groups = map[string][]*instancegroup.ManagedInstance{
			"pool": {fakeyandex.Member("id-pool-2", "pool-2", "10.7.0.22")},
		}
		cloud.Consoles = map[string]string{"id-moved": secret + "\n-----BEGIN SSH HOST KEY KEYS-----\n" +
			"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n" +
			"-----END SSH HOST KEY KEYS-----\n"}
	})
	return cloud.URL
}

// unpackInputs writes the configs and states to a new directory, and returns it with the commands to run there.
func unpackInputs(t *testing.T) (dir string, commands []string) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/inputs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// An ansible.cfg of its own keeps the machine's from counting.
	files := map[string]string{"ansible.cfg": "[inventory]\nany_unparsed_is_failed = true\n"}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
		if filepath.Ext(file.Name) != ".yml" {
			continue
		}
		if step := upgradeSteps[file.Name]; step != "" && *recordOutput == "" {
			files[file.Name] += step + "\n"
		}
		for _, mode := range everyConfigsModes {
			commands = append(commands, file.Name+" "+mode)
		}
	}
	dir = t.TempDir()
	testenv.WriteFiles(t, dir, files)
	return dir, append(commands, singleCommands...)
}

// A program is a binary, with the directory of the inputs and the URL of the cloud.
type program struct{ binary, dir, cloud string }

func (p program) run(t *testing.T, command string, moreArgs ...string) (got result, stderr string) {
	t.Helper()
	env := []string{"HOME=" + p.dir, "YC_ENDPOINT=" + p.cloud, "YC_TOKEN=" + fakeyandex.Token}
	ran := testenv.Try(t, p.dir, env, p.binary, append(strings.Fields(command), moreArgs...)...)
	stdout := strings.ReplaceAll(ran.Stdout, p.dir, "$DIR")
	return result{Exit: ran.Exit, Warns: ran.Exit == 0 && ran.Stderr != "", Stdout: stdout}, ran.Stderr
}

func record(t *testing.T, release program, commands []string) {
	t.Helper()
	results := map[string]result{}
	for _, command := range commands {
		results[command], _ = release.run(t, command)
	}
	var data bytes.Buffer
	compressor := gzip.NewWriter(&data)
	err := errors.Join(json.NewEncoder(compressor).Encode(results), compressor.Close())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(outputFile, data.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readRecord(t *testing.T, file string) map[string]result {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var results map[string]result
	if err := json.NewDecoder(text).Decode(&results); err != nil {
		t.Fatal(err)
	}
	return results
}
