package backend

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// globFiles returns the files and directories below dir that fit the pattern. Unlike [filepath.Glob] it fails on a
// directory that it cannot read, whose states would otherwise go missing unnoticed.
func globFiles(dir, pattern string) ([]globMatch, error) {
	return expandGlob(diskTree{}, dir, pattern)
}

type diskTree struct{}

func (diskTree) join(dir, name string) string { return filepath.Join(dir, name) }

func (diskTree) exists(path string) bool { return exists(path) }

func (diskTree) isMissing(path string) bool {
	_, err := os.Lstat(path)
	return meansMissing(err)
}

func meansMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (diskTree) children(dir, element string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if meansMissing(err) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		// As in a shell, a wildcard passes over hidden names. That keeps it out of .terraform and .terragrunt-cache.
		isHidden := entry.Name()[0] == '.' && element[0] != '.'
		isWanted := !isHidden
		if element == "**" {
			isWanted = entry.IsDir() && (!isHidden || entry.Name() == stackDir)
		}
		if isWanted {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// globKeys returns the keys that fit the pattern, each once. Slashes divide a key as they do a path.
func globKeys(keys []string, pattern string) ([]globMatch, error) {
	if path.Base(pattern) == "**" {
		pattern += "/*"
	}
	b := keyTree{}
	isKey := map[string]bool{}
	for _, key := range keys {
		b.add(key)
		isKey[key] = true
	}
	found, err := expandGlob(b, "", pattern)
	var matches []globMatch
	for _, match := range found {
		match.Path = strings.TrimPrefix(match.Path, "/")
		if isKey[match.Path] {
			matches = append(matches, match)
		}
	}
	return slices.CompactFunc(matches, func(a, b globMatch) bool { return a.Path == b.Path }), err
}

// keyTree maps each path to the names below it. Every path starts with a slash, except the root, which is "".
type keyTree map[string][]string

func (b keyTree) add(key string) {
	dir := ""
	for name := range strings.SplitSeq(key, "/") {
		path := b.join(dir, name)
		if !b.exists(path) {
			b[dir] = append(b[dir], name)
			b[path] = nil
		}
		dir = path
	}
}

func (keyTree) join(dir, name string) string { return dir + "/" + name }

func (b keyTree) exists(path string) bool {
	_, found := b[path]
	return found
}

func (b keyTree) isMissing(path string) bool { return !b.exists(path) }

func (b keyTree) children(dir, _ string) ([]string, error) { return b[dir], nil }
