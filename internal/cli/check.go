package cli

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"tf-inventory/internal/ansiblecfg"
	"tf-inventory/internal/config"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/shellwords"
	"tf-inventory/inventory"
)

func (c *command) check(ctx context.Context) error {
	request := c.request()
	request.ReportLocks = true // The check fails on a lock anyway, and says more than the error would.
	request.ForConnecting = true
	l, err := load.Inventory(ctx, request)
	if err != nil {
		return err
	}
	findings := slices.Concat(l.AboutSources, l.Check(), checkConfigFile(l.Config), checkAnsible(ansiblecfg.Load()))
	report := output.NewReport(len(l.Hosts), findings)
	if c.asJSON {
		err = output.JSON(c.out, report)
	} else {
		report.Write(c.out, c.style)
	}
	if err == nil && !report.OK {
		return errNotMet
	}
	return err
}

// checkConfigFile looks for what keeps Ansible from running the config, after which it carries on with no hosts.
func checkConfigFile(cfg *config.Config) []inventory.Finding {
	info, err := os.Stat(cfg.Path)
	if err != nil {
		return nil
	}
	var findings []inventory.Finding
	add := func(when bool, code string, advice bool, message string) {
		if when {
			findings = append(findings, inventory.Finding{Code: code, Subject: cfg.Path, Advice: advice, Message: cfg.Path + " " + message})
		}
	}
	line, quoted := cfg.FirstLine, shellwords.Quote(cfg.Path)
	words, runnable := strings.Fields(strings.TrimPrefix(line.Shebang, "#!")), info.Mode()&0o111 != 0
	usesEnv := len(words) > 1 && strings.HasSuffix(words[0], "/env")
	add(line.Shebang != "" && !runnable, "not_executable", false,
		"is not executable, so Ansible cannot run it\nchmod +x "+quoted+"; in git also: git update-index --chmod=+x "+quoted)
	add(line.Shebang == "" && runnable, "no_shebang", true,
		"is executable but has no #! line, so it cannot be given to Ansible's -i\nstart it with: #!/usr/bin/env tf-inventory")
	add(line.CRLF, "crlf_shebang", false,
		"has a CRLF #! line, so the system cannot run it\nsave it with LF line ends; in .gitattributes: *.terraform.yml text eol=lf")
	add(line.Encoded, "encoded_shebang", false,
		"has a byte-order mark or is UTF-16, so the system does not see its #! line\nsave it as UTF-8 with no byte-order mark")
	add(usesEnv && len(words) > 2 && !strings.HasPrefix(words[1], "-"), "shebang_flags", false,
		"has flags on its #! line, which Linux passes as one word\nwrite: #!/usr/bin/env -S "+strings.Join(words[min(1, len(words)):], " "))
	if usesEnv && len(words) == 2 {
		_, err := exec.LookPath(words[1])
		add(err != nil, "not_on_path", true, "runs "+words[1]+", which is not on PATH here\ninstall it there for Ansible")
	}
	return findings
}

func checkAnsible(settings ansiblecfg.Settings) []inventory.Finding {
	var findings []inventory.Finding
	if !settings.FailsOnBadInventory() {
		message := "any_unparsed_is_failed is off, so Ansible carries on with no hosts when the inventory fails\n"
		if settings.IgnoresLocalFile {
			message += "Ansible ignores the ansible.cfg here, because anyone may write to this folder; set ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true"
		} else {
			message += "in ansible.cfg, under [inventory], set any_unparsed_is_failed = true"
		}
		findings = append(findings, inventory.Finding{Code: "unparsed_not_failed", Subject: "ansible.cfg", Advice: true, Message: message})
	}
	return findings
}
