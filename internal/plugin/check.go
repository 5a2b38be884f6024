package plugin

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
)

// Check returns what keeps Ansible from running a config, or from stopping when it fails.
func Check(cfg *config.Config, settings ansible.Config) finding.List {
	var findings finding.List
	if settings.Err != nil {
		findings = append(findings, finding.New(finding.BadAnsibleCfg, settings.File,
			settings.Err.Error(), "Ansible does not start until that is mended"))
	}
	findings = append(findings, checkPlaybookDir(cfg, settings)...)
	file := readConfigFile(cfg)
	if installed, isInUse := pluginInUse(file, settings); isInUse {
		return append(findings, checkPlugin(file, installed)...)
	}
	return slices.Concat(findings, checkWithoutPlugin(file, settings), checkUnparsed(settings))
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

// isEnabled reports whether enable_plugins has a plugin, under its short name or a full one.
func isEnabled(name string, settings ansible.Config) bool {
	enabled := settings.Get(ansible.EnablePlugins).Items
	return slices.ContainsFunc(enabled, func(item string) bool {
		item = strings.Trim(item, `"'`)
		return item == name || item == "ansible.builtin."+name || item == "ansible.legacy."+name
	})
}

func checkUnparsed(settings ansible.Config) finding.List {
	if settings.Get(ansible.AnyUnparsedIsFailed).Bool() {
		return nil
	}
	remedy := "in ansible.cfg, under [inventory], set any_unparsed_is_failed = true"
	if settings.IgnoresLocalFile {
		remedy = fmt.Sprintf("Ansible ignores the ansible.cfg here, because anyone may write to this folder; "+
			"set %s=true", ansible.AnyUnparsedIsFailed.Env[0])
	}
	return finding.List{finding.New(finding.UnparsedNotFailed, "ansible.cfg",
		"any_unparsed_is_failed is off, so Ansible carries on with no hosts when the inventory fails", remedy)}
}
