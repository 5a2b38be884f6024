package store

import (
	"cmp"
	"os"
	"strings"

	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/settings"
)

// pathOrContent reads a setting that is a file's path, or else is the content itself.
func pathOrContent(s *settings.Settings, name string) string {
	text := s.String(name)
	if content, err := os.ReadFile(userfile.Resolve(s.Dir, text)); err == nil {
		return string(content)
	}
	return text
}

// fileSetting returns the content of the file that a setting names, or "" if it is unset.
func fileSetting(s *settings.Settings, name string) string {
	path := s.String(name)
	if path == "" {
		return ""
	}
	content, err := os.ReadFile(userfile.Resolve(s.Dir, path))
	if err != nil {
		s.Fail(name, "names a file that cannot be read\ncheck the path, which starts at the project")
	}
	return string(content)
}

// valueOrFile reads a setting, or else the file that NAME_file_path names.
func valueOrFile(s *settings.Settings, name string) string {
	return cmp.Or(s.String(name), strings.TrimSpace(fileSetting(s, name+"_file_path")))
}
