package plugin

import (
	"cmp"
	"path/filepath"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/shellwords"
)

// pluginAmong returns the plugin that some entries of enable_plugins hand the config to. Either `auto` loads the plugin
// that the config names, or the plugin itself is an entry.
func pluginAmong(enabled []string, file configFile, settings ansible.Config) (Copy, bool) {
	if !file.namesOurPlugin() || !file.isUTF8 {
		return Copy{}, false
	}
	for _, name := range []string{NameInCollection, Name} {
		throughAuto := name == file.pluginName && file.hasYAMLName() && slices.Contains(enabled, "auto")
		if !throughAuto && !slices.Contains(enabled, name) {
			continue
		}
		if installed, isFound := findPlugin(name, file, settings); isFound {
			return installed, true
		}
	}
	return Copy{}, false
}

func findPlugin(name string, file configFile, settings ansible.Config) (Copy, bool) {
	return Find(name, settings, cmp.Or(file.playbookDir, settings.Get(ansible.PlaybookDir).Text))
}

// checkPlugin is for a config that the plugin runs. Such a config needs no run bit.
func checkPlugin(file configFile, installed Copy) finding.List {
	var findings finding.List
	switch {
	case installed.Name == NameInCollection:
		findings = checkCommand(file, "tf-inventory")
	case file.firstLine.Shebang != "":
		findings = checkCommand(file, "")
	default:
		findings = checkOnPath(file, "tf-inventory")
	}
	if installed.IsOfAnotherRelease {
		findings = append(findings, finding.New(finding.PluginDiffers, installed.Path,
			installed.Path+" is not the plugin of this release",
			"run: tf-inventory --install-plugin="+shellwords.Quote(filepath.Dir(installed.Path))))
	}
	return findings
}

// whyPluginIsUnused explains why Ansible will not load the plugin that a config names.
func whyPluginIsUnused(file configFile, settings ansible.Config) finding.Finding {
	if !file.isUTF8 {
		return finding.New(finding.NotUTF8, file.path,
			file.path+" is not UTF-8, so Ansible cannot read it", "save it as UTF-8")
	}
	if _, isFound := findPlugin(file.pluginName, file, settings); !isFound {
		return finding.New(finding.PluginMissing, file.path,
			file.path+" has no #! line, and Ansible does not have the plugin "+file.pluginName,
			howToInstall(file.pluginName, settings))
	}
	if !isEnabled("auto", settings) {
		origin := settings.Get(ansible.EnablePlugins).Origin.String()
		return finding.New(finding.PluginDisabled, origin,
			origin+": enable_plugins has neither auto nor "+file.pluginName+", so Ansible will not use the plugin",
			"add "+file.pluginName+" to enable_plugins")
	}
	return finding.New(finding.NotYAMLName, file.path,
		file.path+" does not end in .yml or .yaml, so Ansible does not look for its plugin",
		"rename it, or add "+file.pluginName+" to enable_plugins")
}

func howToInstall(name string, settings ansible.Config) string {
	if name == NameInCollection {
		return "run: ansible-galaxy collection install tf_inventory-terraform-VERSION-PLATFORM.tar.gz"
	}
	if dirs := settings.Get(ansible.InventoryPlugins); dirs.IsSet() && len(dirs.Items) > 0 {
		return "run: tf-inventory --install-plugin=" + shellwords.Quote(dirs.Items[0])
	}
	return "run: tf-inventory --install-plugin"
}

// withPluginAsAlternative suggests the plugin in the first finding that using the plugin would mend.
func withPluginAsAlternative(found finding.List, file configFile, settings ansible.Config) finding.List {
	if !file.namesOurPlugin() || !file.isUTF8 {
		return found
	}
	first := slices.IndexFunc(found, func(f finding.Finding) bool {
		return f.Code.Level != finding.Advice && f.Code != finding.ShebangFlags
	})
	if first < 0 {
		return found
	}
	remedy := howToInstall(file.pluginName, settings)
	if _, isFound := findPlugin(file.pluginName, file, settings); isFound {
		remedy = "add " + file.pluginName + " to enable_plugins"
	}
	found[first].Message += "\nor, to use the plugin instead, " + remedy
	return found
}
