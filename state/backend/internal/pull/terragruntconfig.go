package pull

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/store"
)

// unitConfig is what a unit's configuration says about its backend and its workspace.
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

	remoteState gjson.Result
	// generated has the files that Terragrunt will write and that mention a backend.
	generated map[string][]byte
	// hasOtherSettings is set if extra_arguments may lead Terraform to another state than the two above name.
	hasOtherSettings bool
}

func (u *Unit) readConfig(ctx context.Context) (err error) {
	// Before 1.0 a unit with no source runs in its own directory, which an init would change.
	version, _ := u.terragrunt.run(ctx, maxOutput, "--version")
	u.isOld = regexp.MustCompile(`version v?0\.`).Match(version)
	if u.isOld {
		return nil
	}
	u.cache, err = u.terragrunt.runner.NewScratch()
	if err != nil {
		return err
	}
	c := u.withScratchCache()
	// The configuration may read the user's TF_WORKSPACE with get_env.
	if workspace := os.Getenv("TF_WORKSPACE"); workspace != "" {
		c = c.withEnv("TF_WORKSPACE=" + workspace)
	}
	output, err := c.run(ctx, maxRenderOutput, "render", "--json")
	u.config, u.configErr = parseUnitConfig(output, u.project.Dir), err
	u.selectedByHook = u.config.selectedByHook
	return nil
}

// parseUnitConfig reads what `terragrunt render --json` printed in a directory.
func parseUnitConfig(output []byte, dir string) unitConfig {
	// The output of any run_cmd comes first.
	output = bytes.TrimSpace(output)
	rendered := gjson.ParseBytes(output[bytes.LastIndexByte(output, '\n')+1:])
	terraform := rendered.Get("terraform")

	config := unitConfig{remoteState: rendered.Get("remote_state"), generated: map[string][]byte{}}
	for _, block := range rendered.Get("generate").Map() {
		contents := block.Get("contents").Str
		if !block.Get("disable").Bool() && strings.Contains(contents, "backend") {
			config.generated[filepath.Base(block.Get("path").Str)] = []byte(contents)
		}
	}
	config.readArguments(terraform)
	config.readHooks(terraform, dir)
	return config
}

func (c *unitConfig) readArguments(terraform gjson.Result) {
	var forApply, forAny []string
	for _, block := range terraform.Get("extra_arguments").Map() {
		c.hasOtherSettings = c.hasOtherSettings || maySetBackend(block)
		name := block.Get("env_vars.TF_WORKSPACE").String()
		if name == "" {
			continue
		}
		forAny = append(forAny, name)
		if appliesTo(block, "apply") {
			forApply = append(forApply, name)
		}
		if appliesTo(block, "state") {
			c.isUnclear = c.isUnclear || c.variableForPull != "" && c.variableForPull != name
			c.variableForPull = name
		}
	}
	if len(forApply) == 0 {
		forApply = forAny
	}
	c.variable = c.onlyName(forApply)
}

// maySetBackend reports whether an extra_arguments block has -backend-config, or a variable that a backend may read.
func maySetBackend(block gjson.Result) bool {
	for name := range block.Get("env_vars").Map() {
		if !strings.HasPrefix(name, "TF_") {
			return true
		}
	}
	return strings.Contains(block.Raw, "-backend-config")
}

func (c *unitConfig) readHooks(terraform gjson.Result, dir string) {
	var names []string
	for _, hook := range terraform.Get("before_hook").Map() {
		c.hasStateHook = c.hasStateHook || appliesTo(hook, "state")
		if appliesTo(hook, "apply", "plan", "state", "init") {
			names = append(names, selectedWorkspaces(hook)...)
		}
		// Such a hook does not run here, so what its script would select cannot be seen.
		if appliesTo(hook, "apply", "plan") && !appliesTo(hook, "state") && runsSelectingScript(hook, dir) {
			c.isUnclear = true
		}
	}
	for _, hook := range terraform.Get("after_hook").Map() {
		if appliesTo(hook, "init", "init-from-module") {
			names = append(names, selectedWorkspaces(hook)...)
		}
	}
	c.selectedByHook = c.onlyName(names)
}

// runsSelectingScript reports whether a word of a hook's command names a script that has `workspace select`.
func runsSelectingScript(hook gjson.Result, dir string) bool {
	const maxScriptSize = 256 << 10
	for word := range strings.FieldsSeq(commandOf(hook)) {
		path := userfile.Resolve(dir, word)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			script, _ := userfile.ReadWhole(path, maxScriptSize)
			if bytes.Contains(script, []byte("workspace select")) {
				return true
			}
		}
	}
	return false
}

func commandOf(hook gjson.Result) string {
	var words []string
	for _, word := range hook.Get("execute").Array() {
		words = append(words, word.String())
	}
	return strings.Join(words, " ")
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
	var names []string
	selection := regexp.MustCompile(`\bworkspace\s+(?:select|new)\s+(?:-\S+\s+)*["']?([^\s"';|&)]+)`)
	for _, match := range selection.FindAllStringSubmatch(commandOf(hook), -1) {
		names = append(names, match[1])
	}
	return names
}
