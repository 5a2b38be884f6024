package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/samber/lo"

	"tf-inventory/internal/adopt"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/terminal"
)

// initFrom writes the config that replaces an inventory, and then compares the two as --diff --exact does.
func (c *command) initFrom(path string, project adopt.Project, states load.States) error {
	old, err := adopt.ReadOld(c.from, project.Sources)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	result, err := adopt.From(project, old)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	built, err := c.tryAndWrite(path, result.Text, project)
	if err != nil {
		return fmt.Errorf("--from: no config can give what %s has: %w", old.Name, err)
	}
	c.warnOfFile(old.Inventory)
	c.warnOf(result.Findings.WithCode(finding.RuleGuessed))
	result.Findings.Add(c.leftBehind(old, project.Dir)...)
	changes := diff.PairWithFile(built.Inventory, built.Connections, old.Inventory).ExactChanges(result.Secrets)
	c.printAdoption(result, output.Comparison{Before: path, After: old.Name, Changes: changes})
	if err := c.printNextSteps(path, built, states); err != nil {
		return err
	}
	if len(changes)+len(result.Findings.WithCode(finding.NotCarriedOver)) > 0 {
		return errNotMet
	}
	return nil
}

// leftBehind names what lies with the old inventory, and would no longer count beside a config in dir.
func (c *command) leftBehind(old *adopt.Old, dir string) finding.List {
	var found finding.List
	for _, path := range lo.Uniq(lo.Map(c.from, func(name string, _ int) string { return dirWithVars(name) })) {
		if path != "" && !isSameDir(path, dir) && !isSameDir(path, ".") {
			found.Add(finding.New(finding.NotCarriedOver, path,
				"the group_vars/ and host_vars/ in "+path+" count only for an inventory there",
				"move the config beside them, or move them beside the config"))
		}
	}
	for _, path := range old.Skipped {
		found.Add(finding.New(finding.NotCarriedOver, path,
			path+" is a program or a plugin's config, so its hosts and groups were not read",
			"if the playbooks need them, give Ansible both that file and the config"))
	}
	return found
}

// dirForConfig returns the first directory of --from that has group_vars/ or host_vars/, and otherwise "".
func (c *command) dirForConfig() string {
	return cmp.Or(lo.Map(c.from, func(name string, _ int) string { return dirWithVars(name) })...)
}

func (c *command) printAdoption(result *adopt.Result, check output.Comparison) {
	fmt.Fprintln(c.out, "\nInferred:")
	rows := make([][]terminal.Cell, len(result.Inferred))
	for i, row := range result.Inferred {
		rows[i] = []terminal.Cell{{Text: row[0]}, {Text: row[1]}}
	}
	c.style.Rows(c.out, "  ", rows)
	if len(result.Limits) > 0 {
		fmt.Fprintln(c.out, "\n"+c.style.Paint(terminal.Yellow, "To edit when the fleet changes:"))
	}
	for _, limit := range result.Limits {
		fmt.Fprintln(c.out, c.style.Message(terminal.Cell{Text: "-"}, limit))
	}
	losses := result.Findings.WithCode(finding.NotCarriedOver)
	if len(losses) > 0 {
		fmt.Fprintln(c.out, "\n"+c.style.Paint(terminal.Yellow, "Not carried over:"))
	}
	for _, loss := range losses {
		fmt.Fprintln(c.out, c.style.Message(terminal.Cell{Text: "-"}, loss.Message))
	}
	if len(check.Changes) == 0 {
		verdict := "Checked: the hosts, groups, variables and order are those of " + check.After + "."
		fmt.Fprintln(c.out, "\n"+c.style.Paint(terminal.Green, verdict))
		return
	}
	fmt.Fprintln(c.out, "\n"+c.style.Paint(terminal.Yellow, "The two still differ:"))
	check.Write(c.out, c.style)
}

// dirWithVars returns the directory of an inventory if it has group_vars/ or host_vars/, and otherwise "".
// Ansible reads those only for an inventory beside them, so the config belongs there.
func dirWithVars(inventoryPath string) string {
	info, err := os.Stat(inventoryPath)
	if err != nil {
		return ""
	}
	dir := filepath.Dir(inventoryPath)
	if info.IsDir() {
		dir = filepath.Clean(inventoryPath)
	}
	for _, name := range []string{"group_vars", "host_vars"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

// modeOfConfig keeps a config private unless anyone may read the inventories that it was made from, since a secret with
// an ordinary name and form is copied. An inventory that only the state has counts as private.
func modeOfConfig(path string, from []string) fs.FileMode {
	isPublic := func(name string, permission fs.FileMode) bool {
		info, err := os.Stat(name)
		return err == nil && info.Mode()&permission != 0
	}
	for _, name := range from {
		files := []string{name}
		if inside, err := static.FilesIn(name); err == nil {
			files = append(files, inside...)
		}
		for _, file := range files {
			dir := filepath.Dir(file)
			if !isPublic(file, 0o004) || !isPublic(dir, 0o001) && !isSameDir(dir, filepath.Dir(path)) {
				return ownerOnly
			}
		}
	}
	return 0o755
}

func isSameDir(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
