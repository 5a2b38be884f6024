package connect

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/userfile"
)

// A play and --extra-vars outrank every host variable. So the route must travel in a variable that they do not set.

// maxPlayFiles bounds the search through the files that playbooks name.
const maxPlayFiles = 500

// textsOfRun returns the --extra-vars of Ansible's command line, its playbooks, and the files that those name, as
// import_playbook and vars_files do.
func textsOfRun(f flags) (texts []string) {
	paths := f.playbooks()
	for _, value := range f["--extra-vars"] {
		if path, isFile := strings.CutPrefix(value, "@"); isFile {
			paths = append(paths, path)
		} else {
			texts = append(texts, value)
		}
	}
	namesFile := regexp.MustCompile(`[\w./-]+\.(ya?ml|json)\b`)
	for i := 0; i < min(len(paths), maxPlayFiles); i++ {
		data, _ := userfile.ReadAtMost(paths[i], 1<<20)
		texts = append(texts, string(data))
		for _, name := range namesFile.FindAllString(string(data), maxPlayFiles) {
			// A name that starts with a slash usually follows {{ playbook_dir }}.
			if path := filepath.Join(filepath.Dir(paths[i]), name); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return texts
}

// seemsSet reports whether one of the texts gives a setting's variable a value. If that misleads, the guard fails the
// task.
func seemsSet(kind ansible.Setting, texts []string) bool {
	name := kind.Variables[0]
	assignment := `(?m)^[^#\n]*\b` + name + `["']?\s*[:=]`
	return slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(text, name) && regexp.MustCompile(assignment).MatchString(text)
	})
}
