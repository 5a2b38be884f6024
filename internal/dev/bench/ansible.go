//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"tf-inventory/internal/dev/fleet"
)

const ansibleMachines = 1000

// rival is another inventory of the same fleet.
type rival struct {
	file, description string
	content           []byte
}

// throughAnsible measures the Ansible on PATH and the system's, which is older on Debian.
func (b *bench) throughAnsible() error {
	list, err := b.project(ansibleMachines, fleet.Plain)
	if err != nil {
		return err
	}
	rivals, err := b.writeRivals(list.dir)
	if err != nil {
		return err
	}
	first, err := exec.LookPath("ansible-inventory")
	if err != nil {
		return err
	}
	system, _ := exec.LookPath("/usr/bin/ansible-inventory")
	for _, program := range slices.Compact([]string{first, system}) {
		if program != "" {
			if err := b.compareGraphs(program, list.dir, rivals); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) writeRivals(dir string) ([]rival, error) {
	exported, err := exec.Command(b.binary, filepath.Join(dir, "inventory.terraform.yml"), "--export", "ini").Output()
	if err != nil {
		return nil, err
	}
	listed, err := exec.Command(b.binary, filepath.Join(dir, "inventory.terraform.yml"), "--list").Output()
	if err != nil {
		return nil, err
	}
	withoutFacts := regexp.MustCompile(" tf=.*").ReplaceAll(exported, nil)
	rivals := []rival{
		{"whole.ini", "a hosts.ini with the same groups and variables", exported},
		{"graph.ini", "a hosts.ini with the same groups, without `tf`", withoutFacts},
		{"least.ini", "a hosts.ini with only what the four rules give", fleet.HostsINI(ansibleMachines)},
		{"replay.sh", "a script that prints the saved JSON", []byte("#!/bin/sh\nexec cat saved.json\n")},
	}
	for _, r := range append(rivals, rival{file: "saved.json", content: listed}) {
		mode := os.FileMode(0o644)
		if filepath.Ext(r.file) == ".sh" {
			mode = 0o755
		}
		if err := os.WriteFile(filepath.Join(dir, r.file), r.content, mode); err != nil {
			return nil, err
		}
	}
	return rivals, nil
}

func (b *bench) compareGraphs(program, dir string, rivals []rival) error {
	about := exec.Command(program, "--version")
	about.Env = environment(b.dir)
	banner, err := about.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", about, err)
	}
	graphs := []command{{dir, []string{program, "-i", "inventory.terraform.yml", "--graph"}}}
	for _, r := range rivals {
		graphs = append(graphs, command{dir, []string{program, "-i", r.file, "--graph"}})
	}
	results, err := b.compare(graphs...)
	if err != nil {
		return err
	}
	version := regexp.MustCompile(`\d+\.\d+`).Find(banner)
	measure := fmt.Sprintf("`ansible-inventory --graph` %s, %d machines", version, ansibleMachines)
	for i, r := range rivals {
		ratio := fmt.Sprintf("%.2fx the time", results[0].over(results[i+1]))
		row(measure, results[0].String(), r.description+": "+results[i+1].String(), ratio)
	}
	return nil
}
