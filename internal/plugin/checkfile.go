package plugin

import (
	"os"
	"path/filepath"
	"unicode/utf8"

	"tf-inventory/internal/config"
	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
)

// configFile is what Ansible and the system see of a config. The zero configFile stands for having none.
type configFile struct {
	path      string
	firstLine config.FirstLine
	hasRunBit bool
	isUTF8    bool
	// pluginName is the value of the key `plugin`.
	pluginName string
	// playbookDir is "" unless the config sets it.
	playbookDir string
}

func readConfigFile(cfg *config.Config) configFile {
	info, err := os.Stat(cfg.Path)
	if err != nil || !info.Mode().IsRegular() {
		return configFile{}
	}
	data, _ := userfile.ReadAtMost(cfg.Path, config.MaxSize)
	file := configFile{
		path:        cfg.Path,
		firstLine:   cfg.FirstLine,
		hasRunBit:   info.Mode()&0o111 != 0,
		isUTF8:      utf8.Valid(data),
		pluginName:  pluginNameIn(userfile.UTF8(data)),
		playbookDir: cfg.Connection.PlaybookDir,
	}
	return file
}

func pluginNameIn(text []byte) string {
	root, err := yamldoc.Parse(text)
	if err != nil || root == nil {
		return ""
	}
	// The content of a map is its keys and values in turn.
	for i := 0; i+1 < len(root.Content); i += 2 {
		if root.Content[i].Value == "plugin" {
			return root.Content[i+1].Value
		}
	}
	return ""
}

func (f configFile) namesOurPlugin() bool {
	return f.pluginName == Name || f.pluginName == NameInCollection
}

// hasYAMLName reports whether Ansible's plugin `auto` would look into the file.
func (f configFile) hasYAMLName() bool {
	extension := filepath.Ext(f.path)
	return extension == ".yml" || extension == ".yaml"
}

// hasLinkToProgram reports whether `-i tf-inventory`, beside the config, would run it.
func (f configFile) hasLinkToProgram() bool {
	link, err := os.Lstat(filepath.Join(filepath.Dir(f.path), "tf-inventory"))
	return err == nil && !link.IsDir() && filepath.Base(f.path) == config.DefaultName
}
