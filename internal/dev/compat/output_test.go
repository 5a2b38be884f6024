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

	"tf-inventory/internal/dev/testenv"
)

var recordOutput = flag.String("record-output", "", "record the output of the binary at this absolute path")

const outputFile = "testdata/release-output.json.gz"

// everyConfigsModes run with each config of the inputs.
var everyConfigsModes = []string{
	"--list", "--export ini", "--export yaml", "--export ssh-config", "--check --json",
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
}

// A result is what one command gave. Standard error is for people, and its wording is no promise.
type result struct {
	Exit   int
	Stdout string
}

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

func TestOutputIsThatOfTheRelease(t *testing.T) {
	dir, commands := unpackInputs(t)
	if *recordOutput != "" {
		record(t, *recordOutput, dir, commands)
	}
	recorded := readRecord(t)
	if !slices.Equal(slices.Sorted(maps.Keys(recorded)), slices.Sorted(slices.Values(commands))) {
		t.Fatal("the commands are not those of the record; the package comment says how to record them")
	}
	binary := filepath.Join(t.TempDir(), "tf-inventory")
	testenv.Run(t, testenv.Root(), nil, "go", "build", "-buildvcs=false", "-o", binary, ".")

	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			want := recorded[command]
			got := run(t, binary, dir, command)
			if got.Exit != want.Exit {
				t.Fatalf("exit %d, but the release gave %d\n%s", got.Exit, want.Exit, got.Stderr)
			}
			if err := compareOutput(command, want.Stdout, got.Stdout); err != nil {
				t.Error(err)
			}
			config, format, _ := strings.Cut(command, " --export ")
			if want.Exit == 0 && (format == "ini" || format == "yaml") && config != "empty.yml" {
				checkExportOpens(t, binary, dir, config, format, want.Stdout)
			}
		})
	}
}

// checkExportOpens checks that --diff finds no difference between a config and the release's export of it.
func checkExportOpens(t *testing.T, binary, dir, config, format, export string) {
	t.Helper()
	name := config + ".export." + format
	testenv.WriteFiles(t, dir, map[string]string{name: export})
	got := run(t, binary, dir, config+" --diff "+name)
	if got.Exit != 0 {
		t.Errorf("--diff with the release's export: exit %d\n%s%s", got.Exit, got.Stdout, got.Stderr)
	}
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
		for _, mode := range everyConfigsModes {
			commands = append(commands, file.Name+" "+mode)
		}
	}
	dir = t.TempDir()
	testenv.WriteFiles(t, dir, files)
	return dir, append(commands, singleCommands...)
}

func run(t *testing.T, binary, dir, command string) testenv.Result {
	t.Helper()
	got := testenv.Try(t, dir, []string{"HOME=" + dir}, binary, strings.Fields(command)...)
	got.Stdout = strings.ReplaceAll(got.Stdout, dir, "$DIR")
	return got
}

func record(t *testing.T, binary, dir string, commands []string) {
	t.Helper()
	results := map[string]result{}
	for _, command := range commands {
		got := run(t, binary, dir, command)
		results[command] = result{Exit: got.Exit, Stdout: got.Stdout}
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

func readRecord(t *testing.T) map[string]result {
	t.Helper()
	data, err := os.ReadFile(outputFile)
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
