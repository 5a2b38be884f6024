package pull

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/state/backend/internal/store"
)

// unitConfig is what a unit's configuration says about its workspace.
type unitConfig struct {
	// variable is the TF_WORKSPACE that extra_arguments sets for an apply, or else for any command.
	variable string
	// variableForPull is the one that it sets for `state pull`, where it outranks ours.
	variableForPull string
	// selectedByHook is the name in a hook's `workspace select`.
	selectedByHook string
	// isUnclear is set if a hook's name is left to a shell, or if there are several names.
	isUnclear bool
	// hasStateHook is set if a hook runs before `state pull`. It may be a script that selects a workspace.
	hasStateHook bool
}

// parseUnitConfig reads what `terragrunt render --json` printed.
func parseUnitConfig(output []byte) unitConfig {
	// The output of any run_cmd comes first.
	output = bytes.TrimSpace(output)
	terraform := gjson.GetBytes(output[bytes.LastIndexByte(output, '\n')+1:], "terraform")

	var config unitConfig
	var forApply, forAny, byHooks []string
	for _, block := range terraform.Get("extra_arguments").Map() {
		name := block.Get("env_vars.TF_WORKSPACE").String()
		if name == "" {
			continue
		}
		forAny = append(forAny, name)
		if appliesTo(block, "apply") {
			forApply = append(forApply, name)
		}
		if appliesTo(block, "state") {
			config.isUnclear = config.isUnclear || config.variableForPull != "" && config.variableForPull != name
			config.variableForPull = name
		}
	}
	for _, hook := range terraform.Get("before_hook").Map() {
		config.hasStateHook = config.hasStateHook || appliesTo(hook, "state")
		if appliesTo(hook, "apply", "plan", "state", "init") {
			byHooks = append(byHooks, selectedWorkspaces(hook)...)
		}
	}
	for _, hook := range terraform.Get("after_hook").Map() {
		if appliesTo(hook, "init", "init-from-module") {
			byHooks = append(byHooks, selectedWorkspaces(hook)...)
		}
	}
	if len(forApply) == 0 {
		forApply = forAny
	}
	config.variable = config.onlyName(forApply)
	config.selectedByHook = config.onlyName(byHooks)
	return config
}

// onlyName returns the one name that a list holds, or "". It sets isUnclear if the list holds anything else.
func (c *unitConfig) onlyName(names []string) string {
	if len(names) == 0 {
		return ""
	}
	if len(slices.Compact(names)) > 1 || !store.IsWorkspaceName(names[0]) || strings.Contains(names[0], "$") {
		c.isUnclear = true
		return ""
	}
	return names[0]
}

// appliesTo reports whether a hook or an extra_arguments block is in force for any of the commands.
func appliesTo(block gjson.Result, commands ...string) bool {
	isWanted := func(command gjson.Result) bool { return slices.Contains(commands, command.Str) }
	return block.Get("if").Type != gjson.False && slices.ContainsFunc(block.Get("commands").Array(), isWanted)
}

// selectedWorkspaces finds the names after `workspace select` and `workspace new`, also in a script for a shell.
func selectedWorkspaces(hook gjson.Result) []string {
	var words, names []string
	for _, word := range hook.Get("execute").Array() {
		words = append(words, word.String())
	}
	selection := regexp.MustCompile(`\bworkspace\s+(?:select|new)\s+(?:-\S+\s+)*["']?([^\s"';|&)]+)`)
	for _, match := range selection.FindAllStringSubmatch(strings.Join(words, " "), -1) {
		names = append(names, match[1])
	}
	return names
}
