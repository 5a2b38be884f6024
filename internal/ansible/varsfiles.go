package ansible

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// VarsFile is a file or a directory in group_vars/ or host_vars/. Name is the group or host that it is for.
type VarsFile struct{ Name, Path string }

// notVarsEndings are those of the notes, backups and samples that people keep beside their variables.
var notVarsEndings = strings.Fields("~ .md .txt .bak .orig .swp .example .sample .dist .j2 .tpl")

// Files lists the entries of group_vars/ and of host_vars/.
func (d *VarsDir) Files() (ofGroups, ofHosts []VarsFile) { return d.groups.files(), d.hosts.files() }

func (f *varsFolder) files() []VarsFile {
	var files []VarsFile
	entries, _ := os.ReadDir(f.path)
	for _, entry := range entries {
		name := entry.Name()
		hasEnding := func(ending string) bool { return strings.HasSuffix(name, ending) }
		if name[0] == '.' || slices.ContainsFunc(notVarsEndings, hasEnding) {
			continue
		}
		for _, extension := range f.extensions {
			if stem, has := strings.CutSuffix(entry.Name(), withExtension("", extension)); has && extension != "" {
				name = stem
			}
		}
		files = append(files, VarsFile{name, filepath.Join(f.path, entry.Name())})
	}
	return files
}
