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
	"slices"
	"strings"

	"tf-inventory/internal/dev/fleet"
)

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.binary, "binary", "./tf-inventory", "the program to measure")
	flag.StringVar(&b.peer, "peer", "", "the binary of adammck/terraform-inventory, to measure too")
	flag.StringVar(&b.release, "release", "", "the absolute path of an earlier tf-inventory, to compare with")
	flag.StringVar(&b.only, "only", "",
		"some of pull, floor, release, ansible, routes, bastion, scaling, changes and peer, with commas")
	flag.IntVar(&b.runs, "runs", 15, "how often each command runs; the median counts")
	flag.Parse()
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	binary, peer, release, only, dir string
	runs                             int
	// afterRun, unless it is nil, is called after each command, and is not timed.
	afterRun func()
}

func (b *bench) run() error {
	// The commands run in other directories.
	var err error
	b.binary, err = filepath.Abs(b.binary)
	if err == nil && b.peer != "" {
		b.peer, err = filepath.Abs(b.peer)
	}
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)

	binary, err := os.Stat(b.binary)
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, median of %d runs, a binary of %.1f MB\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs, float64(binary.Size())/1e6)
	fmt.Print("| Measure | tf-inventory | Against | Ratio |\n|---|---|---|---|\n")
	for _, step := range []struct {
		name string
		run  func() error
	}{
		{"pull", b.againstStatePull}, {"floor", b.againstFloor}, {"release", b.againstRelease},
		{"ansible", b.throughAnsible}, {"routes", b.graphWithRoutes}, {"bastion", b.throughBastion},
		{"scaling", b.scaling}, {"changes", b.withPlan}, {"peer", b.againstPeer},
	} {
		if b.only != "" && !slices.Contains(strings.Split(b.only, ","), step.name) {
			continue
		}
		if err := step.run(); err != nil {
			return err
		}
	}
	return nil
}

// project makes a directory with a state and an executable config, and returns the command that lists it.
func (b *bench) project(machines int, shape fleet.Shape) (command, error) {
	dir := filepath.Join(b.dir, fmt.Sprint(machines, "-", shape))
	list := command{dir: dir, args: []string{b.binary, "--list"}}
	err := os.Mkdir(dir, 0o755)
	if os.IsExist(err) {
		// An earlier measure has made the same project.
		return list, nil
	}
	if err != nil {
		return list, err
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
	// Writing the file to disk must not fall into a measurement.
	return list, file.Sync()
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
		measure := fmt.Sprintf("`--list`, %d machines", machines)
		row(measure, ours.String(), "`tofu state pull`: "+tofu.String(), timesFaster(ours, tofu))

		state, err := os.Stat(filepath.Join(list.dir, "terraform.tfstate"))
		if err != nil {
			return err
		}
		if machines > 10 {
			measure = fmt.Sprintf("peak memory, %d machines", machines)
			ratio := fmt.Sprintf("%.2fx", float64(ours.memory)/float64(state.Size()))
			row(measure, megabytes(ours.memory), "the state: "+megabytes(state.Size()), ratio)
		}
	}
	return nil
}

func timesFaster(ours, theirs result) string { return fmt.Sprintf("%.1fx faster", theirs.over(ours)) }

func timesTheTime(ours, theirs result) string {
	return fmt.Sprintf("%.2fx the time", ours.over(theirs))
}

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }

var shapeNames = []string{fleet.Plain: "plain", fleet.OneName: "one name for all", fleet.Joined: "with joins"}

func (b *bench) scaling() error {
	for shape, name := range shapeNames {
		sizes := []int{1000, 10_000, 100_000}
		lists := make([]command, len(sizes))
		for i, machines := range sizes {
			var err error
			lists[i], err = b.project(machines, fleet.Shape(shape))
			if err != nil {
				return err
			}
		}
		results, err := b.compare(lists...)
		if err != nil {
			return err
		}
		for i := 1; i < len(sizes); i++ {
			measure := fmt.Sprintf("`--list`, %d machines, %s", sizes[i], name)
			smaller := fmt.Sprintf("%d machines: %s", sizes[i-1], results[i-1])
			row(measure, results[i].String(), smaller, fmt.Sprintf("%.1fx the time", results[i].over(results[i-1])))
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
	results, err := b.compare(
		command{list.dir, []string{b.binary, "--list", "shown.json"}},
		command{list.dir, []string{b.peer, "--list", "shown.json"}},
	)
	if err != nil {
		return err
	}
	ours, peer := results[0], results[1]
	measure := fmt.Sprintf("`--list`, %d machines, from `show -json`", machines)
	row(measure, ours.String(), "adammck/terraform-inventory: "+peer.String(), timesFaster(ours, peer))
	return nil
}
