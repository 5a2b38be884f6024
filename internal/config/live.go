package config

import (
	"cmp"
	"os"
	"path/filepath"
)

// Folder is a source with no state: every machine of a folder of Yandex Cloud.
type Folder struct {
	ID string
	// Name is that of its source. A folder with no name adds its machines to the first source.
	Name string
}

// Yandex is the key `yandex`: where Yandex Cloud's API is, and how to sign in to it.
type Yandex struct{ Endpoint, KeyFile, Profile string }

// liveKeys say whether and how the clouds are asked.
func (r *reader) liveKeys() []field {
	c := r.config
	return []field{
		{"live", r.setBool(&c.Live)},
		{"yandex_folder", func(v value) { c.Folders = append(c.Folders, Folder{ID: r.sourceText(v)}) }},
		{"yandex", func(v value) { r.fields(v, r.yandexFields(&c.Yandex)) }},
	}
}

func (r *reader) yandexFields(s *Yandex) []field {
	return []field{
		{"endpoint", r.setSourceText(&s.Endpoint)},
		{"service_account_key_file", func(v value) {
			// The setting may also be the key's content, which is no path.
			s.KeyFile = r.sourceText(v)
			beside := filepath.Join(r.config.Source.Dir, s.KeyFile)
			if _, err := os.Stat(beside); err == nil && !filepath.IsAbs(s.KeyFile) {
				s.KeyFile = beside
			}
		}},
		{"profile", r.setSourceText(&s.Profile)},
	}
}

// folderEntry takes an entry of `sources` that has yandex_folder.
func (r *reader) folderEntry(item value, entry sourceEntry) {
	const nameAndFolder = 2
	keys := len(item.Content) / 2
	if keys > nameAndFolder || keys == nameAndFolder && entry.Name == "" {
		r.fail(item, "a folder has no state, so its entry takes only `name` beside yandex_folder")
	}
	r.config.Folders = append(r.config.Folders, Folder{ID: entry.folder, Name: cmp.Or(entry.Name, entry.folder)})
}
