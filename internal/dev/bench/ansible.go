//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"tf-inventory/internal/dev/fleet"
)

const ansibleMachines = 1000

// throughAnsible measures the Ansible on PATH and the system's, which is older on Debian.
func (b *bench) throughAnsible() error {
	list, err := b.project(ansibleMachines, fleet.Plain)
	if err != nil {
		return err
	}
	if err := b.writeInventories(list.dir); err != nil {
		return err
	}
	first, err := exec.LookPath("ansible-inventory")
	if err != nil {
		return err
	}
	system, _ := exec.LookPath("/usr/bin/ansible-inventory")
	for _, program := range slices.Compact([]string{first, system}) {
		if program != "" {
			if err := b.compareGraphs(program, list.dir); err != nil {
				return err
			}
		}
	}
	return nil
}

// waysIn are the inventories that are measured against hosts.ini.
var waysIn = []struct{ file, description string }{
	{"plugin.yml", "the plugin"},
	{"plugin-no-facts.yml", "the plugin with `facts: []`"},
	{"inventory.terraform.yml", "the script"},
	{"no-facts.yml", "the script with `facts: []`"},
}

// writeInventories writes a hosts.ini that holds only what the four rules give, and the configs of the same fleet.
func (b *bench) writeInventories(dir string) error {
	const noFacts = "facts: []\n"
	config := "plugin: tf-inventory\n" + fleet.Plain.Config()
	write := func(name, text string, mode os.FileMode) error {
		return os.WriteFile(filepath.Join(dir, name), []byte(text), mode)
	}
	install := exec.Command(b.binary, "--install-plugin")
	install.Env = b.environment()
	return errors.Join(
		write("hosts.ini", string(fleet.HostsINI(ansibleMachines)), 0o644),
		write("plugin.yml", config, 0o644),
		write("plugin-no-facts.yml", config+noFacts, 0o644),
		write("no-facts.yml", "#!"+b.binary+"\n"+config+noFacts, 0o755),
		install.Run(),
	)
}

func (b *bench) compareGraphs(program, dir string) error {
	about := exec.Command(program, "--version")
	about.Env = b.environment()
	banner, err := about.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", about, err)
	}
	graphs := []command{{dir, []string{program, "-i", "hosts.ini", "--graph"}}}
	for _, way := range waysIn {
		graphs = append(graphs, command{dir, []string{program, "-i", way.file, "--graph"}})
	}
	results, err := b.compare(graphs...)
	if err != nil {
		return err
	}
	version := regexp.MustCompile(`\d+\.\d+`).Find(banner)
	for i, way := range waysIn {
		measure := fmt.Sprintf(
			"`ansible-inventory --graph` %s, %d machines, %s",
			version,
			ansibleMachines,
			way.description,
		)
		row(measure, results[i+1].String(), "hosts.ini: "+results[0].String(), timesTheTime(results[i+1], results[0]))
	}
	return nil
}
