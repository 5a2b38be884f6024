package plugin

import (
	"os/exec"
	"path/filepath"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/shellwords"
)

func checkRunBit(file configFile) finding.List {
	quoted := shellwords.Quote(file.path)
	if !file.hasRunBit {
		return finding.List{finding.New(finding.NotExecutable, file.path,
			file.path+" is not executable, so Ansible cannot run it",
			"chmod +x "+quoted+"; in git also: git update-index --chmod=+x "+quoted)}
	}
	// Given a path, LookPath asks the system whether this user may run the file, which counts the mount's options.
	absolute, _ := filepath.Abs(file.path)
	if _, err := exec.LookPath(absolute); err != nil {
		return finding.List{finding.New(finding.Noexec, file.path,
			file.path+" has a run bit, but is on a noexec mount or is only for another user to run",
			"move the project to another file system, or chmod a+x "+quoted)}
	}
	return nil
}

// checkShebang looks for what keeps the system from following the #! line.
func checkShebang(file configFile) finding.List {
	var findings finding.List
	if file.firstLine.CRLF {
		findings = append(findings, finding.New(finding.CRLFShebang, file.path,
			file.path+" has a CRLF #! line, so the system cannot run it",
			"save it with LF line ends; in .gitattributes: *.terraform.yml text eol=lf"))
	}
	if file.firstLine.Encoded {
		findings = append(findings, finding.New(finding.EncodedShebang, file.path,
			file.path+" has a byte-order mark or is UTF-16, so the system does not see its #! line",
			"save it as UTF-8 with no byte-order mark"))
	}
	return append(findings, checkCommand(file, "")...)
}

// checkCommand looks at the command on the #! line, which the plugin runs too. provided is a program that need not be
// on PATH.
func checkCommand(file configFile, provided string) finding.List {
	words := strings.Fields(strings.TrimPrefix(file.firstLine.Shebang, "#!"))
	if len(words) > 1 && strings.HasSuffix(words[0], "/env") {
		words = words[1:]
		if len(words) > 1 && !strings.HasPrefix(words[0], "-") {
			return finding.List{finding.New(finding.ShebangFlags, file.path,
				file.path+" has flags on its #! line, which Linux passes as one word",
				"write: #!/usr/bin/env -S "+strings.Join(words, " "))}
		}
		if words[0] == "-S" {
			words = words[1:]
		}
	}
	// After another option of env, or a variable, only env knows which word is the program.
	if len(words) == 0 || words[0] == provided || strings.HasPrefix(words[0], "-") || strings.Contains(words[0], "=") {
		return nil
	}
	return checkOnPath(file, words[0])
}

func checkOnPath(file configFile, program string) finding.List {
	if _, err := exec.LookPath(program); err == nil {
		return nil
	}
	return finding.List{finding.New(finding.NotOnPath, file.path,
		file.path+" runs "+program+", which is not on PATH here", "install it there for Ansible")}
}
