//go:build unix

// Command bench times whole processes side by side and prints a Markdown table. `make bench` runs it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"tf-inventory/internal/dev/fleet"
)

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.binary, "binary", "./tf-inventory", "the program to measure")
	flag.StringVar(&b.peer, "peer", "", "the binary of adammck/terraform-inventory, to measure too")
	flag.IntVar(&b.runs, "runs", 15, "how often each command runs; the median counts")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	binary, peer, dir string
	runs              int
}

func (b *bench) run() (err error) {
	for _, path := range []*string{&b.binary, &b.peer} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return err
			}
		}
	}
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	fmt.Printf("%s/%s, %d cores, median of %d runs\n\n| Measure | tf-inventory | Against | Ratio |\n|---|---|---|---|\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	for _, step := range []func() error{b.againstStatePull, b.throughAnsible, b.scaling, b.againstPeer} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// project makes a directory with a state and an executable config, and returns the command that lists it.
func (b *bench) project(machines int, shape fleet.Shape) (command, error) {
	dir := filepath.Join(b.dir, fmt.Sprint(machines, "-", shape))
	list := command{dir: dir, args: []string{b.binary, "--list"}}
	if os.Mkdir(dir, 0o755) != nil {
		return list, nil // made for an earlier measure
	}
	config := "#!" + b.binary + "\nplugin: tf-inventory\n" + shape.Config()
	if err := os.WriteFile(filepath.Join(dir, "inventory.terraform.yml"), []byte(config), 0o755); err != nil {
		return list, err
	}
	file, err := os.Create(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		return list, err
	}
	defer file.Close()
	if err := fleet.WriteState(file, machines, shape); err != nil {
		return list, err
	}
	return list, file.Sync() // so that writing it out does not fall into a measurement
}

func row(measure, ours, theirs, ratio string) {
	fmt.Printf("| %s | %s | %s | %s |\n", measure, ours, theirs, ratio)
}

func (b *bench) againstStatePull() error {
	for _, machines := range []int{10, 10_000} {
		list, err := b.project(machines, fleet.Plain)
		if err != nil {
			return err
		}
		results, err := b.compare(list, command{dir: list.dir, args: []string{"tofu", "state", "pull"}})
		if err != nil {
			return err
		}
		ours, tofu := results[0], results[1]
		row(fmt.Sprintf("`--list`, %d machines", machines), ours.String(), "`tofu state pull`: "+tofu.String(), fmt.Sprintf("%.1fx faster", tofu.over(ours)))
		if info, err := os.Stat(filepath.Join(list.dir, "terraform.tfstate")); err == nil && machines > 10 {
			row(fmt.Sprintf("peak memory, %d machines", machines), megabytes(ours.memory), "the state: "+megabytes(info.Size()), fmt.Sprintf("%.2fx", float64(ours.memory)/float64(info.Size())))
		}
	}
	return nil
}

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }

func (b *bench) scaling() error {
	for shape, name := range []string{fleet.Plain: "plain", fleet.OneName: "one name for all", fleet.Joined: "with joins"} {
		sizes := []int{1000, 10_000, 100_000}
		lists := make([]command, len(sizes))
		for i, machines := range sizes {
			var err error
			if lists[i], err = b.project(machines, fleet.Shape(shape)); err != nil {
				return err
			}
		}
		results, err := b.compare(lists...)
		if err != nil {
			return err
		}
		for i := 1; i < len(sizes); i++ {
			row(fmt.Sprintf("`--list`, %d machines, %s", sizes[i], name), results[i].String(), fmt.Sprintf("%d machines: %s", sizes[i-1], results[i-1]), fmt.Sprintf("%.1fx the time", results[i].over(results[i-1])))
		}
		if err := os.RemoveAll(lists[len(lists)-1].dir); err != nil {
			return err
		}
	}
	return nil
}

// againstPeer gives both the `show -json` form, which is what the peer reads.
func (b *bench) againstPeer() error {
	const machines = 10_000
	if b.peer == "" {
		return nil
	}
	list, err := b.project(machines, fleet.Plain)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(list.dir, "shown.json"), fleet.Shown(machines), 0o644); err != nil {
		return err
	}
	results, err := b.compare(command{list.dir, append(list.args, "shown.json")}, command{list.dir, []string{b.peer, "--list", "shown.json"}})
	if err == nil {
		row(fmt.Sprintf("`--list`, %d machines, from `show -json`", machines), results[0].String(), "adammck/terraform-inventory: "+results[1].String(), fmt.Sprintf("%.1fx faster", results[1].over(results[0])))
	}
	return err
}
