package backend

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/store"
)

// resolvedSource is a source whose local paths are resolved and hold no pattern.
type resolvedSource struct {
	Source
	// projectDir is ProjectPath, else Dir.
	projectDir string
	// file is set when StateFile is a local path.
	file string
	// matched holds the path elements that wildcards stood for.
	matched []string
}

// location names the source in a message.
func (s resolvedSource) location() string {
	switch {
	case s.StateFile == "-":
		return "standard input"
	case IsURL(s.StateFile):
		return web.RedactURL(s.StateFile)
	case s.file == "" && s.projectDir == ".":
		return store.PhysicalPath(".")
	}
	return cmp.Or(s.file, s.projectDir)
}

// binary returns BinaryPath as a bare name or an absolute path, since programs run in other directories.
func (s resolvedSource) binary() string {
	if s.BinaryPath == "" || filepath.Base(s.BinaryPath) == s.BinaryPath {
		return s.BinaryPath
	}
	return store.AbsolutePath(userfile.Resolve(s.Dir, s.BinaryPath))
}

// resolvePaths returns a source for each project and each file that the patterns match.
func resolvePaths(sources []Source) ([]resolvedSource, error) {
	var resolved []resolvedSource
	for _, source := range sources {
		source.Dir = userfile.Resolve(".", cmp.Or(source.Dir, "."))
		dirs, err := matchPaths(source.Dir, cmp.Or(source.ProjectPath, "."), "Terraform project", project.Exists)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			files, err := matchStateFiles(dir.Path, source.StateFile)
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				resolved = append(resolved, resolvedSource{
					Source: source, projectDir: dir.Path, file: file.Path,
					matched: slices.Concat(dir.Wildcards, file.Wildcards),
				})
			}
		}
	}
	return resolved, nil
}

// matchStateFiles returns one empty match if stateFile is no local path.
func matchStateFiles(dir, stateFile string) ([]globMatch, error) {
	if stateFile == "" || stateFile == "-" || IsURL(stateFile) {
		return []globMatch{{}}, nil
	}
	if filepath.Base(stateFile) == "**" {
		stateFile += "/*"
	}
	return matchPaths(dir, stateFile, "file", isFile)
}

// matchPaths expands a pattern that starts at dir, and keeps the wanted matches. The kind names them in an error.
func matchPaths(dir, pattern, kind string, wanted func(path string) bool) ([]globMatch, error) {
	whole := userfile.Resolve(dir, pattern)
	if !isPattern(pattern) || exists(whole) {
		return []globMatch{{Path: whole}}, nil
	}
	// The directories before the first wildcard are an ordinary path, which may start with "~" or "..".
	start, _ := filepath.Split(pattern[:strings.IndexAny(pattern, wildcards)])
	matches, err := globFiles(userfile.Resolve(dir, cmp.Or(start, ".")), pattern[len(start):])
	if err != nil {
		return nil, fmt.Errorf("%s: %w\ncheck the pattern, and that this user may read every directory in it",
			whole, err)
	}
	matches = slices.DeleteFunc(matches, func(m globMatch) bool { return !wanted(m.Path) })
	if len(matches) == 0 {
		return nil, fmt.Errorf("%s: the pattern matches no %s\n"+
			"check it; a path in a config starts at the config's directory", whole, kind)
	}
	return matches, nil
}

// IsProject reports whether a directory holds Terraform or OpenTofu files, a Terragrunt unit, a local state, or what
// an init left behind.
func IsProject(dir string) bool { return project.IsProject(dir) }

// IsIn reports whether the source names the project in a directory, or a state file of that project.
func (s Source) IsIn(dir string) bool {
	own := userfile.Resolve(cmp.Or(s.Dir, "."), cmp.Or(s.ProjectPath, "."))
	if s.StateFile != "" && !IsURL(s.StateFile) {
		own = projectOfFile(userfile.Resolve(own, s.StateFile))
	}
	return store.PhysicalPath(own) == store.PhysicalPath(dir)
}

// IsPattern reports whether the source may stand for several states.
func (s Source) IsPattern() bool {
	projectDir := userfile.Resolve(s.Dir, s.ProjectPath)
	if isPattern(s.Workspace) || isPattern(s.ProjectPath) && !exists(projectDir) {
		return true
	}
	if !IsURL(s.StateFile) {
		return isPattern(s.StateFile) && !exists(userfile.Resolve(projectDir, s.StateFile))
	}
	row := rowForURL(s.StateFile)
	address, _, _ := strings.Cut(s.StateFile, "?")
	return row != nil && row.url.setting == "" && strings.Contains(address, "*")
}

// HasWorkspaces reports whether Workspace can apply. A file or an HTTP URL is a single state.
func (s Source) HasWorkspaces() bool {
	row := rowForURL(s.StateFile)
	return s.StateFile == "" || row != nil && row.url.hasWorkspaces
}

func isPattern(text string) bool { return strings.ContainsAny(text, wildcards) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.IsDir() // a broken link is kept, to fail when it is read
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
