package ansible

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/textenc"
)

// maxFileSize is the limit on an ansible.cfg and on a file of variables.
const maxFileSize = 16 << 20

func readText(path string) ([]byte, error) {
	data, err := textenc.ReadWhole(path, maxFileSize)
	if errors.Is(err, textenc.ErrTooLarge) {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxFileSize>>20)
	}
	return textenc.UTF8(data), err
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
	path = expandHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(workingDir, path)
	}
	return filepath.Clean(path)
}

// expandHome fills in a leading ~ or ~NAME, if that home is known.
func expandHome(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	name, hasTilde := strings.CutPrefix(first, "~")
	if !hasTilde {
		return path
	}
	if name == "" {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	} else if account, err := user.Lookup(name); err == nil {
		return filepath.Join(account.HomeDir, rest)
	}
	return path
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
