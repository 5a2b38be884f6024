package project

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/tidwall/gjson"

	"tf-inventory/state/backend/internal/settings"
)

// Token finds the API token for a host where Terraform would: in TF_TOKEN_<host>, the CLI configuration, or a
// credentials helper.
func Token(ctx context.Context, host string) (string, error) {
	for _, entry := range os.Environ() {
		name, token, _ := strings.Cut(entry, "=")
		if encoded, ok := strings.CutPrefix(name, "TF_TOKEN_"); ok && token != "" &&
			strings.EqualFold(strings.NewReplacer("__", "-", "_", ".").Replace(encoded), host) {
			return token, nil
		}
	}
	var token, unreadable string
	var helper *hcl.Block
	for _, path := range cliConfigFiles() {
		blocks, err := readCLIConfig(path)
		if err != nil {
			unreadable = " (" + firstLine(err) + ")"
		}
		for _, b := range blocks {
			if b.Type == "credentials_helper" {
				helper = b
			} else if strings.EqualFold(strings.TrimSuffix(b.Labels[0], ":443"), host) {
				token = cmp.Or(literalSettings(b.Body).String("token"), token)
			}
		}
	}
	if token == "" && helper != nil {
		var err error
		if token, err = askHelper(ctx, helper, host); err != nil {
			return "", err
		}
	}
	if token == "" {
		return "", fmt.Errorf("no API token for %s%s\nrun `terraform login %[1]s`, or set TF_TOKEN_%[3]s",
			host, unreadable, strings.NewReplacer("-", "__", ".", "_").Replace(host))
	}
	return token, nil
}

func literalSettings(body hcl.Body) *settings.Settings {
	values, _ := new(scope).body(body)
	return &settings.Settings{Values: values}
}

func cliConfigDirs() []string {
	return []string{
		filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), settings.Path("", "~/.config")), "opentofu"),
		settings.Path("", "~/.terraform.d"),
	}
}

// cliConfigFiles lists the files that exist, with the one that outranks the others last.
func cliConfigFiles() []string {
	var files, logins []string
	for _, dir := range cliConfigDirs() {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); name == "credentials.tfrc.json" {
				logins = append(logins, filepath.Join(dir, name))
			} else if strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfrc") {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	main := []string{filepath.Join(cliConfigDirs()[0], "tofurc"), settings.Path("", "~/.terraformrc"), settings.Path("", "~/.tofurc")}
	if chosen := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); chosen != "" {
		files = append(logins, chosen)
	} else {
		files = slices.Concat(main, files, logins)
	}
	return slices.DeleteFunc(files, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

func readCLIConfig(path string) (hcl.Blocks, error) {
	body, err := parseFile(path)
	if err != nil {
		return nil, err
	}
	label := []string{"name"}
	return blocksIn(body, hcl.BlockHeaderSchema{Type: "credentials", LabelNames: label}, hcl.BlockHeaderSchema{Type: "credentials_helper", LabelNames: label})
}

// askHelper does not show what the helper prints, since that may be the token.
func askHelper(ctx context.Context, helper *hcl.Block, host string) (string, error) {
	name := "terraform-credentials-" + helper.Labels[0]
	var program string
	for _, dir := range cliConfigDirs() {
		for _, sub := range []string{runtime.GOOS + "_" + runtime.GOARCH, ""} {
			entries, _ := os.ReadDir(filepath.Join(dir, "plugins", sub))
			for _, entry := range entries {
				if entry.Name() == name || strings.HasPrefix(entry.Name(), name+"_v") {
					program = filepath.Join(dir, "plugins", sub, entry.Name())
				}
			}
		}
	}
	if program == "" {
		return "", fmt.Errorf("the credentials helper %s is not installed\nput it in ~/.terraform.d/plugins", name)
	}
	cmd := exec.CommandContext(ctx, program, append(literalSettings(helper.Body).Strings("args"), "get", host)...)
	cmd.WaitDelay = time.Second
	answer, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("the credentials helper failed: %w\nrun `%s get %s` to see why", cmp.Or(ctx.Err(), err), program, host)
	}
	return gjson.GetBytes(answer, "token").Str, nil
}
