// Command dist builds the release files. It writes what is generated into build/, and has goreleaser pack it.
//
// Run it from the top of the checkout: go run ./internal/dev/dist -version 1.2.3
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// addressAtInstall makes Homebrew ask the environment where the archives are, since the project has no address.
const addressAtInstall = `#{ENV.fetch('HOMEBREW_TF_INVENTORY_URL')}`

func main() {
	log.SetFlags(0)
	version := flag.String("version", "0.0.0", "the release's version")
	out := flag.String("out", "dist", "the directory to write to")
	platforms := flag.String("platforms", "", "some of the systems to build for, such as linux/amd64; default all")
	address := flag.String("download-url", "", "where the archives will be, for the Homebrew formula")
	binary := flag.String(
		"describe",
		"",
		"only write the collection's files around this binary; goreleaser asks for it",
	)
	flag.Parse()
	number := strings.TrimPrefix(*version, "v")
	var err error
	if *binary != "" {
		err = writeCollection(*out, number, *binary)
	} else {
		err = release(
			number,
			*out,
			strings.Fields(*platforms),
			cmp.Or(strings.TrimSuffix(*address, "/"), addressAtInstall),
		)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string, address string) error {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+([-+][\w.+-]+)?$`).MatchString(version) {
		return fmt.Errorf("the version %q must have the form 1.2.3, as a collection's does", version)
	}
	self, err := os.Executable()
	if err := errors.Join(err, os.RemoveAll(stageDir)); err != nil {
		return err
	}
	if err := errors.Join(stage(), stageConfig(platforms)); err != nil {
		return err
	}
	env := []string{"VERSION=" + version, "DOWNLOAD_URL=" + address, "DIST_PROGRAM=" + self}
	if _, err := run(env, "goreleaser", "release", "--snapshot", "--config", stageDir+"/goreleaser.yml"); err != nil {
		return err
	}
	return collect(out)
}

// stageConfig copies goreleaser's config, with only some platforms if any are named. It has no flag for that.
func stageConfig(platforms []string) error {
	config, err := os.ReadFile(".goreleaser.yml")
	if err != nil {
		return err
	}
	if len(platforms) > 0 {
		targets := strings.ReplaceAll(strings.Join(platforms, ", "), "/", "_")
		config = regexp.MustCompile(`targets: .*`).ReplaceAll(config, []byte("targets: ["+targets+"]"))
	}
	return writeFile(stageDir+"/goreleaser.yml", config)
}

// collect takes the release's files out of goreleaser's working directory.
func collect(out string) error {
	for _, pattern := range []string{"*.tar.gz", "*.deb", "*.rpm", "*.apk", "SHA256SUMS", "homebrew/*.rb"} {
		paths, _ := filepath.Glob(filepath.Join(stageDir, "out", pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			if err := writeFile(filepath.Join(out, filepath.Base(path)), data); err != nil {
				return err
			}
			fmt.Println(filepath.Join(out, filepath.Base(path)))
		}
	}
	return os.RemoveAll(stageDir)
}

func run(env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return output, nil
}
