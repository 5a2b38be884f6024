//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"tf-inventory/internal/dev/fleet"
)

// firstRelease is the commit whose start-up time later ones are held to.
const firstRelease = "d76a6bf"

// compile builds a package of the module in dir as a release is built, and returns the binary's path.
func (b *bench) compile(dir, pkg, name string) (string, error) {
	binary := filepath.Join(b.dir, name)
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", binary, pkg)
	build.Dir, build.Env, build.Stderr = dir, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return binary, build.Run()
}

// againstFloor also compares the two forms of one state.
func (b *bench) againstFloor() error {
	const machines = 10_000
	floor, err := b.compile(".", "./internal/dev/bench/floor", "floor")
	if err != nil {
		return err
	}
	list, err := b.project(machines, fleet.Plain)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(list.dir, "shown.json"), fleet.Shown(machines), 0o644); err != nil {
		return err
	}
	results, err := b.compare(list,
		command{list.dir, []string{floor, "terraform.tfstate"}},
		command{list.dir, []string{b.binary, "--list", "shown.json"}})
	if err != nil {
		return err
	}
	raw, least, shown := results[0], results[1], results[2]
	measure := fmt.Sprintf("`--list`, %d machines", machines)
	row(
		measure,
		raw.String(),
		"reading the file and validating it with gjson: "+least.String(),
		timesTheTime(raw, least),
	)
	row(measure+", from `show -json`", shown.String(), "the raw state: "+raw.String(), timesTheTime(shown, raw))
	return nil
}

func (b *bench) againstRelease() error {
	source := filepath.Join(b.dir, "release-source")
	unpack := exec.Command("sh", "-c", `mkdir "$1" && git archive "$0" | tar -x -C "$1"`, firstRelease, source)
	unpack.Stderr = os.Stderr
	if err := unpack.Run(); err != nil {
		return fmt.Errorf("unpacking commit %s: %w", firstRelease, err)
	}
	release, err := b.compile(source, ".", "release")
	if err != nil {
		return err
	}
	list, err := b.project(10, fleet.Plain)
	if err != nil {
		return err
	}
	var commands []command
	for _, binary := range []string{b.binary, release} {
		installed, err := b.install(binary)
		if err != nil {
			return err
		}
		commands = append(commands, command{list.dir, []string{installed, "--list"}})
	}
	// A run is so short that it takes many more to get a steady median.
	often := *b
	often.runs *= 20
	results, err := often.compare(commands...)
	if err != nil {
		return err
	}
	against := "commit " + firstRelease + ": "
	row("`--list`, 10 machines", results[0].String(), against+results[1].String(), timesTheTime(results[0], results[1]))
	row("the binary", sizeOf(b.binary), against+sizeOf(release), "")
	return nil
}

// install copies a binary. How its file came into the kernel's cache changes a program's start by a tenth, so both
// sides of a comparison must come there alike.
func (b *bench) install(binary string) (string, error) {
	content, err := os.ReadFile(binary)
	if err != nil {
		return "", err
	}
	installed := filepath.Join(b.dir, "installed-"+filepath.Base(binary))
	return installed, os.WriteFile(installed, content, 0o755)
}

func sizeOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%.1f MB", float64(info.Size())/1e6)
}
