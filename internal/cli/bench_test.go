package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tf-inventory/internal/dev/fleet"
	"tf-inventory/internal/dev/testenv"
)

func BenchmarkList10000(b *testing.B) {
	shapes := map[string]fleet.Shape{"plain": fleet.Plain, "one-name": fleet.OneName, "joined": fleet.Joined}
	for name, shape := range shapes {
		b.Run(name, func(b *testing.B) {
			dir, state := b.TempDir(), fleet.State(10_000, shape)
			testenv.WriteFiles(
				b,
				dir,
				map[string]string{"terraform.tfstate": string(state), "rules.yml": shape.Config()},
			)
			b.SetBytes(int64(len(state)))
			b.ReportAllocs()
			listInLoop(b, filepath.Join(dir, "rules.yml"))
		})
	}
}

// BenchmarkBastionInEachModule should take ten times as long for ten times the modules. Each has a bastion and a host.
func BenchmarkBastionInEachModule(b *testing.B) {
	const machine = `{"module":"module.m[%[1]d]","mode":"managed","type":"aws_instance","name":"%[2]s","instances":[
		{"attributes":{"id":"%[2]s%[1]d","tags":{"Name":"%[2]s%[1]d"},"%[3]s":"10.%[4]d.%[5]d.1"}}]}`
	for _, count := range []int{1000, 10_000} {
		var resources []string
		for i := range count {
			resources = append(resources, fmt.Sprintf(machine, i, "gate", "public_ip", i/256, i%256),
				fmt.Sprintf(machine, i, "web", "private_ip", 100+i/256, i%256))
		}
		dir := b.TempDir()
		testenv.WriteFiles(b, dir, map[string]string{
			"terraform.tfstate": `{"version":4,"resources":[` + strings.Join(resources, ",") + "]}",
			"rules.yml":         "bastion: resource_gate",
		})
		b.Run(strconv.Itoa(count), func(b *testing.B) { listInLoop(b, filepath.Join(dir, "rules.yml")) })
	}
}

func listInLoop(b *testing.B, config string) {
	for b.Loop() {
		args := []string{"tf-inventory", config, "--list"}
		if exit := Run(b.Context(), Process{Args: args, Stdout: io.Discard, Stderr: os.Stderr}); exit != 0 {
			b.Fatalf("exit %d", exit)
		}
	}
}

func BenchmarkChanges10000(b *testing.B) {
	b.Chdir(b.TempDir())
	testenv.WriteFiles(b, ".", map[string]string{
		"terraform.tfstate": string(fleet.State(10_000, fleet.Plain)), "plan.json": string(fleet.Plan(10_000)),
		"rules.yml": fleet.Plain.Config(),
	})
	for b.Loop() {
		args := []string{"tf-inventory", "rules.yml", "--list", "--changes", "plan.json"}
		if exit := Run(b.Context(), Process{Args: args, Stdout: io.Discard, Stderr: os.Stderr}); exit != 0 {
			b.Fatalf("exit %d", exit)
		}
	}
}
