package store

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/state/backend/internal/child"
)

const maxHelperOutput = 1 << 20

// findToken looks where Terraform would: in TF_TOKEN_<host>, a credentials block, or a credentials helper.
func (h *cliHost) findToken(ctx context.Context, programs *child.Runner) (string, error) {
	token := cmp.Or(h.tokenFromEnvironment(), h.token)
	if token == "" && h.helper != nil {
		var err error
		token, err = h.helper.ask(ctx, programs, h.name)
		if err != nil {
			return "", err
		}
	}
	if token != "" {
		return token, nil
	}
	var reason string
	if h.unreadable != nil {
		reason = fmt.Sprintf(" (%v)", h.unreadable)
	}
	variable := "TF_TOKEN_" + strings.NewReplacer("-", "__", ".", "_").Replace(h.name)
	return "", fmt.Errorf("no API token for %s%s\nrun `terraform login %[1]s`, or set %[3]s", h.name, reason, variable)
}

func (h *cliHost) tokenFromEnvironment() string {
	decode := strings.NewReplacer("__", "-", "_", ".")
	for _, entry := range os.Environ() {
		name, token, _ := strings.Cut(entry, "=")
		encoded, isToken := strings.CutPrefix(name, "TF_TOKEN_")
		if isToken && token != "" && h.is(decode.Replace(encoded)) {
			return token
		}
	}
	return ""
}

// credentialsHelper is a credentials_helper block.
type credentialsHelper struct {
	name string
	args []string
}

// ask does not show what the helper prints, since that may be the token.
func (h *credentialsHelper) ask(ctx context.Context, programs *child.Runner, host string) (string, error) {
	name := "terraform-credentials-" + h.name
	program := findPlugin(name)
	if program == "" {
		return "", fmt.Errorf("the credentials helper %s is not installed\nput it in ~/.terraform.d/plugins", name)
	}
	answer, err := programs.Run(ctx, child.Command{
		Program: program,
		Args:    slices.Concat(h.args, []string{"get", host}),
		ReadOutput: func(stdout io.Reader) ([]byte, error) {
			return io.ReadAll(io.LimitReader(stdout, maxHelperOutput))
		},
	})
	if err != nil {
		return "", fmt.Errorf("the credentials helper failed: %w\nrun `%s get %s` to see why", err, program, host)
	}
	return gjson.GetBytes(answer, "token").Str, nil
}

// findPlugin returns "" if the plugin is not installed. Its file's name may end in a version.
func findPlugin(name string) string {
	var program string
	for _, dir := range cliConfigDirs() {
		for _, platform := range []string{runtime.GOOS + "_" + runtime.GOARCH, ""} {
			plugins := filepath.Join(dir, "plugins", platform)
			entries, _ := os.ReadDir(plugins)
			for _, entry := range entries {
				if entry.Name() == name || strings.HasPrefix(entry.Name(), name+"_v") {
					program = filepath.Join(plugins, entry.Name())
				}
			}
		}
	}
	return program
}
