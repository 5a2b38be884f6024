// Command dist builds the release archives and Debian packages. The same commit and Go version give the same bytes.
//
// Run it from the top of the checkout: go run ./internal/dev/dist -version 1.2.3
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "0.0.0", "the release's version")
	out := flag.String("out", "dist", "the directory to write to")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64",
		"the systems to build for")
	flag.Parse()
	if err := release(strings.TrimPrefix(*version, "v"), *out, strings.Fields(*platforms)); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string) error {
	if version == "" || version[0] < '0' || version[0] > '9' {
		return fmt.Errorf("the version %q must start with a digit", version)
	}
	common, err := commonFiles()
	if err != nil {
		return err
	}
	artifacts := map[string][]byte{}
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		binary, err := compile(version, system, arch)
		if err != nil {
			return err
		}
		contents := append([]file{{"tf-inventory", 0o755, binary}}, common...)
		name := fmt.Sprintf("tf-inventory_%s_%s_%s", version, system, arch)
		if artifacts[name+".tar.gz"], err = tarball(under(name+"/", contents)); err != nil {
			return err
		}
		if system == "linux" {
			debName := fmt.Sprintf("tf-inventory_%s_%s.deb", version, arch)
			artifacts[debName], err = debianPackage(version, arch, contents)
			if err != nil {
				return err
			}
		}
	}
	return writeWithChecksums(out, artifacts)
}

func compile(version, system, arch string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "tf-inventory")
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch, "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS="}
	flags := "-s -w -buildid= -X tf-inventory/internal/cli.release=" + version
	build := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", binary, "."}
	if _, err := run(env, "go", build...); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}

// commonFiles returns what goes beside the binary on every system.
func commonFiles() ([]file, error) {
	tracked, err := run(nil, "git", "ls-files", "-z", "*.md", "LICENSE", "docs", "examples")
	if err != nil {
		return nil, err
	}
	var files []file
	for path := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		f := file{path, 0o644, data}
		if bytes.HasPrefix(data, []byte("#!")) {
			f.mode = 0o755
		}
		files = append(files, f)
	}
	for _, c := range []struct{ shell, path string }{{"bash", bashCompletion}, {"zsh", zshCompletion}} {
		script, err := run([]string{"CGO_ENABLED=0"}, "go", "run", "-trimpath", ".", "--completion", c.shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{c.path, 0o644, script})
	}
	notices, err := thirdPartyNotices()
	return append(files, file{"THIRD_PARTY_LICENSES", 0o644, notices}), err
}

// thirdPartyNotices collects the licences of the modules in the binary, which ask to be shipped with it.
func thirdPartyNotices() ([]byte, error) {
	listing, err := run([]string{"CGO_ENABLED=0", "GOOS=linux"}, "go", "list", "-deps", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	root, err := run(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var notices []byte
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listing) + "Go " + string(root)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, "LICENSE") || strings.HasPrefix(name, "NOTICE") {
				text, err := os.ReadFile(filepath.Join(dir, name))
				if err != nil {
					return nil, err
				}
				notices = fmt.Appendf(notices, "==== %s: %s\n\n%s\n", module, name, text)
			}
		}
	}
	return notices, nil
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

func writeWithChecksums(out string, artifacts map[string][]byte) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(artifacts)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(artifacts[name]), name)
		if err := os.WriteFile(filepath.Join(out, name), artifacts[name], 0o644); err != nil {
			return err
		}
	}
	fmt.Print(string(sums))
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}
