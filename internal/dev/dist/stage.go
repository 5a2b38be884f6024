package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tf-inventory/internal/plugin"
)

const stageDir = "build"

// stage writes what goes beside the binary on every system.
func stage() error {
	tracked, err := run(nil, "git", "ls-files", "-z", "*.md", "LICENSE", "docs", "examples")
	if err != nil {
		return err
	}
	files := map[string][]byte{plugin.FileName: []byte(plugin.Source)}
	for path := range strings.SplitSeq(strings.TrimSuffix(string(tracked), "\x00"), "\x00") {
		if files["doc/"+path], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	for shell, name := range map[string]string{"bash": "tf-inventory.bash", "zsh": "_tf-inventory"} {
		files["completions/"+name], err = run(
			[]string{"CGO_ENABLED=0"},
			"go",
			"run",
			"-trimpath",
			".",
			"--completion",
			shell,
		)
		if err != nil {
			return err
		}
	}
	files["tf-inventory.1.gz"] = compress(files["doc/docs/tf-inventory.1"])
	if files["doc/THIRD_PARTY_LICENSES"], err = thirdPartyNotices(); err != nil {
		return err
	}
	if err := writeFiles(stageDir, files); err != nil {
		return err
	}
	// An .apk takes the times of its directories from the disk.
	return filepath.WalkDir(stageDir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, timestamp, timestamp))
	})
}

// timestamp is the one in .goreleaser.yml.
var timestamp = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func compress(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data) // A buffer takes everything.
	_ = writer.Close()
	return packed.Bytes()
}

func writeFiles(dir string, files map[string][]byte) error {
	for path, data := range files {
		if err := writeFile(filepath.Join(dir, path), data); err != nil {
			return err
		}
	}
	return nil
}

// writeFile sets the mode itself, since a release must not depend on the umask.
func writeFile(path string, data []byte) error {
	mode := os.FileMode(0o644)
	if bytes.HasPrefix(data, []byte("#!")) {
		mode = 0o755
	}
	var err error
	dir := ""
	for part := range strings.SplitAfterSeq(filepath.Dir(path), string(filepath.Separator)) {
		dir += part
		if os.Mkdir(dir, 0o755) == nil {
			err = errors.Join(err, os.Chmod(dir, 0o755))
		}
	}
	return errors.Join(err, os.WriteFile(path, data, mode), os.Chmod(path, mode))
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
