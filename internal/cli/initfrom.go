package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tf-inventory/internal/adopt"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/output"
	"tf-inventory/internal/terminal"
)

// initFrom writes the config that replaces an inventory, and then compares the two as --diff --exact does.
func (c *command) initFrom(path string, project adopt.Project) error {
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
		return fmt.Errorf("--from: no config can give what %s has: %w", c.from, err)
	}
	c.warnOfFile(old.Inventory)
	c.warnOf(result.Findings.WithCode(finding.RuleGuessed))
	if dir := dirWithVars(c.from); dir != "" && !isSameDir(dir, project.Dir) && !isSameDir(dir, ".") {
		result.Findings.Add(finding.New(finding.NotCarriedOver, dir,
			"the group_vars/ and host_vars/ in "+dir+" count only for an inventory there",
			"move the config beside them, or move them beside the config"))
	}
	changes := diff.PairWithFile(built.Inventory, built.Connections, old.Inventory).ExactChanges(result.Secrets)
	c.printAdoption(result, output.Comparison{Before: path, After: c.from, Changes: changes})
	c.printNextSteps(path)
	if len(changes)+len(result.Findings.WithCode(finding.NotCarriedOver)) > 0 {
		return errNotMet
	}
	return nil
}

func (c *command) printAdoption(result *adopt.Result, check output.Comparison) {
	fmt.Fprintln(c.out, "\nInferred:")
	rows := make([][]terminal.Cell, len(result.Inferred))
	for i, row := range result.Inferred {
		rows[i] = []terminal.Cell{{Text: row[0]}, {Text: row[1]}}
	}
	c.style.Rows(c.out, "  ", rows)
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
	if _, err := os.Stat(inventoryPath); err != nil {
		return ""
	}
	dir := filepath.Dir(inventoryPath)
	for _, name := range []string{"group_vars", "host_vars"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

// modeOfConfig keeps a config private unless anyone may read the inventory that it was made from, since a secret with
// an ordinary name and form is copied. An inventory that only the state has counts as private.
func modeOfConfig(path, from string) fs.FileMode {
	isPublic := func(name string, permission fs.FileMode) bool {
		info, err := os.Stat(name)
		return err == nil && info.Mode()&permission != 0
	}
	dir := filepath.Dir(from)
	if from == "" || isPublic(from, 0o004) && (isPublic(dir, 0o001) || isSameDir(dir, filepath.Dir(path))) {
		return 0o755
	}
	return ownerOnly
}

func isSameDir(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
