package plugin

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/inventory"
)

// Check returns what keeps Ansible from running a config, or from stopping when it fails.
func Check(cfg *config.Config, settings ansible.Config) []inventory.Finding {
	var findings []inventory.Finding
	if settings.Err != nil {
		findings = append(findings, problem("bad_ansible_cfg", settings.File,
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
func checkWithoutPlugin(file configFile, settings ansible.Config) []inventory.Finding {
	switch {
	case file.firstLine.Shebang != "":
		findings := slices.Concat(checkScriptEnabled(settings), checkRunBit(file), checkShebang(file))
		return withPluginAsAlternative(findings, file, settings)
	case file.namesOurPlugin() && !file.hasLinkToProgram():
		// The config may also be meant for a wrapper or for exports, so this is not surely a fault.
		finding := whyPluginIsUnused(file, settings)
		finding.Advice = finding.Code == "plugin_missing" || finding.Code == "not_utf8"
		return []inventory.Finding{finding}
	}
	// Ansible may get this inventory through a link, a wrapper or an export, so nothing here is surely a fault.
	findings := checkScriptEnabled(settings)
	if file.hasRunBit {
		findings = append(findings, problem("no_shebang", file.path,
			file.path+" is executable but has no #! line, so it cannot be given to Ansible's -i",
			"start it with: #!/usr/bin/env tf-inventory"))
	}
	for i := range findings {
		findings[i].Advice = true
	}
	return findings
}

func checkScriptEnabled(settings ansible.Config) []inventory.Finding {
	if isEnabled("script", settings) {
		return nil
	}
	origin := settings.Get(ansible.EnablePlugins).Origin.String()
	return []inventory.Finding{problem("script_disabled", origin,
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

func checkUnparsed(settings ansible.Config) []inventory.Finding {
	if settings.Get(ansible.AnyUnparsedIsFailed).Bool() {
		return nil
	}
	remedy := "in ansible.cfg, under [inventory], set any_unparsed_is_failed = true"
	if settings.IgnoresLocalFile {
		remedy = fmt.Sprintf("Ansible ignores the ansible.cfg here, because anyone may write to this folder; "+
			"set %s=true", ansible.AnyUnparsedIsFailed.Env[0])
	}
	return []inventory.Finding{advice("unparsed_not_failed", "ansible.cfg",
		"any_unparsed_is_failed is off, so Ansible carries on with no hosts when the inventory fails", remedy)}
}

func problem(code, subject, fault, remedy string) inventory.Finding {
	return inventory.Finding{Code: code, Subject: subject, Message: fault + "\n" + remedy}
}

func advice(code, subject, fault, remedy string) inventory.Finding {
	finding := problem(code, subject, fault, remedy)
	finding.Advice = true
	return finding
}
