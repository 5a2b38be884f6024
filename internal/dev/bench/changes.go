//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"tf-inventory/internal/dev/fleet"
)

// withPlan compares --list with a plan to the same without one, and to a fleet of a tenth of the size.
func (b *bench) withPlan() error {
	var commands []command
	for _, machines := range []int{1000, 10_000} {
		list, err := b.project(machines, fleet.Plain)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(list.dir, "plan.json"), fleet.Plan(machines), 0o644); err != nil {
			return err
		}
		commands = append(commands, list, command{list.dir, []string{b.binary, "--list", "--changes", "plan.json"}})
	}
	results, err := b.compare(commands[1:]...)
	if err != nil {
		return err
	}
	small, without, large := results[0], results[1], results[2]
	const measure = "`--list --changes`, 10000 machines"
	row(measure, large.String(), "with no plan: "+without.String(), timesTheTime(large, without))
	row(measure, large.String(), fmt.Sprint("1000 machines: ", small), timesTheTime(large, small))
	return nil
}
