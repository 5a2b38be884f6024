//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"tf-inventory/internal/dev/fleet"
)

// compile builds a package as a release is built, and returns the binary's path.
func (b *bench) compile(pkg, name string) (string, error) {
	binary := filepath.Join(b.dir, name)
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", binary, pkg)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return binary, build.Run()
}

// againstFloor also compares the two forms of one state.
func (b *bench) againstFloor() error {
	const machines = 10_000
	floor, err := b.compile("./internal/dev/bench/floor", "floor")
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

// againstRelease runs often, since it looks for a difference that is smaller than the one between two runs.
func (b *bench) againstRelease() error {
	const machines, timesAsOften = 10_000, 10
	if b.release == "" {
		return nil
	}
	often := *b
	often.runs *= timesAsOften
	for shape, name := range shapeNames {
		list, err := b.project(machines, fleet.Shape(shape))
		if err != nil {
			return err
		}
		results, err := often.compare(list, command{list.dir, []string{b.release, "--list"}})
		if err != nil {
			return err
		}
		measure := fmt.Sprintf("`--list`, %d machines, %s, %d runs", machines, name, often.runs)
		row(measure, results[0].String(), "the release: "+results[1].String(), timesTheTime(results[0], results[1]))
	}
	return nil
}
