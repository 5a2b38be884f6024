package ansible

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
)

const (
	// maxFileSize is the limit on an ansible.cfg and on a file of variables.
	maxFileSize = 16 << 20
	// maxEntries is the limit on the list items and map entries in a file of variables. It bounds the memory.
	maxEntries = 1_000_000
)

func readText(path string) ([]byte, error) {
	data, err := userfile.ReadWhole(path, maxFileSize)
	if errors.Is(err, userfile.ErrTooLarge) {
		return nil, fmt.Errorf("the file is larger than %w of %d MiB", yamldoc.ErrLimit, maxFileSize>>20)
	}
	return userfile.UTF8(data), err
}

var envReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$(\w+|\{[^}]*\})`)
})

// resolvePath fills in {{CWD}}, $NAME and ~, and makes a path absolute from base. It follows no link.
func resolvePath(path, base string) string {
	workingDir, _ := os.Getwd()
	path = strings.ReplaceAll(path, "{{CWD}}", workingDir)
	// Unlike os.ExpandEnv, Ansible keeps the reference to a variable that is not set.
	path = envReference().ReplaceAllStringFunc(path, func(reference string) string {
		if value, ok := os.LookupEnv(strings.Trim(reference, "${}")); ok {
			return value
		}
		return reference
	})
	path = userfile.ExpandHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(workingDir, path)
	}
	return filepath.Clean(path)
}

// isFile is false for a pipe or a device, which could block a reader.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func anyoneMayWrite(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o002 != 0
}
