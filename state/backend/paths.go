package backend

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
)

// place is a source whose local paths are resolved and hold no pattern.
type place struct {
	Source
	// projectDir is ProjectPath, else Dir.
	projectDir string
	// file is set when StateFile is a local path.
	file string
	// match holds the path elements that wildcards stood for.
	match []string
}

func expandPaths(sources []Source) ([]place, error) {
	var places []place
	for _, source := range sources {
		source.Dir = settings.Path(".", cmp.Or(source.Dir, "."))
		hasFile := source.StateFile != "" && source.StateFile != "-" && !IsURL(source.StateFile)
		dirs, err := glob(source.Dir, cmp.Or(source.ProjectPath, "."), "Terraform project", project.Exists)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			files := []pathMatch{{}}
			if hasFile {
				pattern := source.StateFile
				if filepath.Base(pattern) == "**" {
					pattern += "/*"
				}
				if files, err = glob(dir.path, pattern, "file", isFile); err != nil {
					return nil, err
				}
			}
			for _, file := range files {
				places = append(places, place{source, dir.path, file.path, slices.Concat(dir.match, file.match)})
			}
		}
	}
	return places, nil
}

// IsProject reports whether a directory holds Terraform or OpenTofu files, a Terragrunt unit, a local state, or what
// an init left behind.
func IsProject(dir string) bool { return project.IsProject(dir) }

// IsPattern reports whether the source may stand for several states.
func (s Source) IsPattern() bool {
	project := settings.Path(s.Dir, s.ProjectPath)
	if isPattern(s.Workspace) || isPattern(s.ProjectPath) && !exists(project) {
		return true
	}
	if IsURL(s.StateFile) {
		address, _, _ := strings.Cut(s.StateFile, "?")
		return s.isS3() && strings.Contains(address, "*")
	}
	return isPattern(s.StateFile) && !exists(settings.Path(project, s.StateFile))
}

// HasWorkspaces reports whether Workspace can apply. A file or an HTTP URL is a single state.
func (s Source) HasWorkspaces() bool { return s.StateFile == "" || s.isS3() }

func (s Source) isS3() bool { return strings.HasPrefix(strings.ToLower(s.StateFile), "s3://") }

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.IsDir() // a broken link is kept, to fail when it is read
}

type pathMatch struct {
	path  string
	match []string
}

// glob expands a pattern that starts at dir, which is itself no pattern. Unlike [filepath.Glob] it fails on a
// directory that it cannot read, whose states would otherwise go missing unnoticed.
func glob(dir, pattern, kind string, wanted func(path string) bool) ([]pathMatch, error) {
	whole := settings.Path(dir, pattern)
	if !isPattern(pattern) || exists(whole) {
		return []pathMatch{{path: whole}}, nil
	}
	start, rest := filepath.Split(pattern[:strings.IndexAny(pattern, "*?[")])
	rest += pattern[len(start)+len(rest):]
	matches, err := descend(pathMatch{path: settings.Path(dir, cmp.Or(start, "."))}, strings.Split(filepath.ToSlash(rest), "/"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w\ncheck the pattern, and that this user may read every directory in it", whole, err)
	}
	matches = slices.DeleteFunc(matches, func(m pathMatch) bool { return !wanted(m.path) })
	if len(matches) == 0 {
		return nil, fmt.Errorf("%s: the pattern matches no %s\ncheck it; a path in a config starts at the config's directory", whole, kind)
	}
	slices.SortStableFunc(matches, func(a, b pathMatch) int { return strings.Compare(a.path, b.path) })
	return matches, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func descend(at pathMatch, elements []string) ([]pathMatch, error) {
	if len(elements) == 0 {
		if _, err := os.Lstat(at.path); isMissing(err) {
			return nil, nil
		}
		return []pathMatch{at}, nil
	}
	element, rest := elements[0], elements[1:]
	if literal := filepath.Join(at.path, element); !isPattern(element) || exists(literal) {
		return descend(pathMatch{literal, at.match}, rest)
	}
	entries, err := os.ReadDir(at.path)
	if isMissing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var matches []pathMatch
	if element == "**" {
		if matches, err = descend(at, rest); err != nil {
			return nil, err
		}
		rest = elements
	}
	for _, entry := range entries {
		ok, err := filepath.Match(element, entry.Name())
		if err != nil {
			return nil, err
		}
		// As in a shell, a wildcard passes over hidden names, which keeps it out of .terraform and .terragrunt-cache.
		hidden := entry.Name()[0] == '.' && element[0] != '.'
		if !ok || hidden || element == "**" && !entry.IsDir() {
			continue
		}
		below, err := descend(pathMatch{filepath.Join(at.path, entry.Name()), append(slices.Clip(at.match), entry.Name())}, rest)
		if err != nil {
			return nil, err
		}
		matches = append(matches, below...)
	}
	return matches, nil
}
