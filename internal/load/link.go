package load

import (
	"os"
	"path/filepath"

	"tf-inventory/internal/config"
	"tf-inventory/state/backend"
)

// configBeside returns the path of the config that may lie beside the program, or beside the link to it.
func configBeside(program string) string {
	return filepath.Join(filepath.Dir(program), config.DefaultName)
}

// isLink is false for a bare name, which was found on PATH even if the working directory has a link of that name.
func isLink(program string) bool {
	info, err := os.Lstat(program)
	return err == nil && info.Mode()&os.ModeSymlink != 0 && program != filepath.Base(program)
}

// linkInProject follows a link that only leads to another project's link, as inventories/prod may to
// ../prod/tf-inventory. It returns any other path as it is.
func linkInProject(program string) string {
	const maxLinks = 8
	path := program
	for step := 0; step < maxLinks && isLink(path); step++ {
		if backend.IsProject(filepath.Dir(path)) || exists(configBeside(path)) {
			return path
		}
		target, _ := os.Readlink(path)
		if !filepath.IsAbs(target) {
			target = filepath.Join(physicalPath(filepath.Dir(path)), target)
		}
		path = target
	}
	return program
}

// projectOfLink returns the project in which the program was started as a link, or "".
// The program's own file does not count, since it may lie among downloads beside a stray state.
func projectOfLink(program string) string {
	if !isLink(program) {
		return ""
	}
	dir := filepath.Dir(program)
	if backend.IsProject(dir) {
		return dir
	}
	// A link in a project's subfolder, such as inventory/, may serve all the projects below that project, so there the
	// working directory counts. A folder called bin is where the program is installed.
	dir = physicalPath(dir)
	parent := filepath.Dir(dir)
	wayToHere, _ := filepath.Rel(parent, physicalPath("."))
	if !filepath.IsLocal(wayToHere) && filepath.Base(dir) != "bin" && backend.IsProject(parent) {
		return parent
	}
	return ""
}

// physicalPath returns an absolute path with no links in it, or "" if there is no such file.
func physicalPath(path string) string {
	absolute, _ := filepath.Abs(path)
	physical, _ := filepath.EvalSymlinks(absolute)
	return physical
}
