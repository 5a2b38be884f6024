package plugin

import (
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
)

// Check returns what keeps Ansible from running a config.
func Check(cfg *config.Config, settings ansible.Config) finding.List {
	var findings finding.List
	if settings.Err != nil {
		findings = append(findings, finding.New(finding.BadAnsibleCfg, settings.File,
			settings.Err.Error(), "Ansible does not start until that is mended"))
	}
	findings = append(findings, checkPlaybookDir(cfg, settings)...)
	file := readConfigFile(cfg)
	if installed, isInUse := pluginAmong(enabledPlugins(settings), file, settings); isInUse {
		return append(findings, checkPlugin(file, installed)...)
	}
	return append(findings, checkWithoutPlugin(file, settings)...)
}

// checkWithoutPlugin is for a config that Ansible will not hand to the plugin.
func checkWithoutPlugin(file configFile, settings ansible.Config) finding.List {
	switch {
	case file.firstLine.Shebang != "":
		disabled := checkScriptEnabled(settings, finding.ScriptDisabled)
		findings := slices.Concat(disabled, checkRunBit(file), checkShebang(file))
		return withPluginAsAlternative(findings, file, settings)
	case file.namesOurPlugin() && !file.hasLinkToProgram():
		return finding.List{whyPluginIsUnused(file, settings)}
	}
	// Ansible may get this inventory through a link, a wrapper or an export, so nothing here is surely a fault.
	findings := checkScriptEnabled(settings, finding.ScriptsOff)
	if file.hasRunBit {
		findings = append(findings, finding.New(finding.NoShebang, file.path,
			file.path+" is executable but has no #! line, so it cannot be given to Ansible's -i",
			"start it with: #!/usr/bin/env tf-inventory"))
	}
	return findings
}

func checkScriptEnabled(settings ansible.Config, code finding.Code) finding.List {
	if isEnabled("script", settings) {
		return nil
	}
	origin := settings.Get(ansible.EnablePlugins).Origin.String()
	return finding.List{finding.New(code, origin,
		origin+": enable_plugins does not have script, so Ansible will not run tf-inventory",
		"add script to it")}
}

// enabledPlugins returns enable_plugins, with the short names of Ansible's own plugins.
func enabledPlugins(settings ansible.Config) []string {
	var names []string
	shorten := strings.NewReplacer("ansible.builtin.", "", "ansible.legacy.", "")
	for _, item := range settings.Get(ansible.EnablePlugins).Items {
		names = append(names, shorten.Replace(strings.Trim(item, `"'`)))
	}
	return names
}

func isEnabled(name string, settings ansible.Config) bool {
	return slices.Contains(enabledPlugins(settings), name)
}
