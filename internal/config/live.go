package config

import (
	"cmp"
	"os"
	"path/filepath"

	"tf-inventory/internal/live"
	"tf-inventory/internal/yandex"
)

// liveKeys say whether and how the clouds are asked.
func (r *reader) liveKeys() []field {
	c := r.config
	return []field{
		{"live", r.setBool(&c.Live)},
		{"yandex_folder", func(v value) { c.Folders = append(c.Folders, live.Folder{ID: r.sourceText(v)}) }},
		{"yandex", func(v value) { r.fields(v, r.yandexFields(&c.Yandex)) }},
	}
}

func (r *reader) yandexFields(s *yandex.Settings) []field {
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
	r.config.Folders = append(r.config.Folders, live.Folder{ID: entry.folder, Name: cmp.Or(entry.Name, entry.folder)})
}
