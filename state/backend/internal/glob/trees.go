package glob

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

// Files returns the files and directories below dir that fit the pattern. Unlike [filepath.Glob] it fails on a
// directory that it cannot read, whose states would otherwise go missing unnoticed.
func Files(dir, pattern string) ([]Match, error) {
	return expand(disk{}, dir, filepath.ToSlash(pattern))
}

type disk struct{}

func (disk) join(dir, name string) string { return filepath.Join(dir, name) }

func (disk) exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (disk) isMissing(path string) bool {
	_, err := os.Lstat(path)
	return meansMissing(err)
}

func meansMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (disk) children(dir, element string) ([]string, error) {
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

// Keys returns the keys that fit the pattern, each once. Slashes divide a key as they do a path.
func Keys(keys []string, pattern string) ([]Match, error) {
	if path.Base(pattern) == "**" {
		pattern += "/*"
	}
	b := bucket{}
	isKey := map[string]bool{}
	for _, key := range keys {
		b.add(key)
		isKey[key] = true
	}
	found, err := expand(b, "", pattern)
	var matches []Match
	for _, match := range found {
		match.Path = strings.TrimPrefix(match.Path, "/")
		if isKey[match.Path] {
			matches = append(matches, match)
		}
	}
	return slices.CompactFunc(matches, func(a, b Match) bool { return a.Path == b.Path }), err
}

// bucket maps each path to the names below it. Every path starts with a slash, except the root, which is "".
type bucket map[string][]string

func (b bucket) add(key string) {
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

func (bucket) join(dir, name string) string { return dir + "/" + name }

func (b bucket) exists(path string) bool {
	_, found := b[path]
	return found
}

func (b bucket) isMissing(path string) bool { return !b.exists(path) }

func (b bucket) children(dir, _ string) ([]string, error) { return b[dir], nil }
