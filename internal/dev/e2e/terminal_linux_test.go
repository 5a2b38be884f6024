package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"tf-inventory/internal/dev/testenv"
)

// terminal is a program on a pseudo-terminal.
type terminal struct {
	*process
	keyboard *os.File
}

func (s *sandbox) startOnTerminal(program string, args ...string) terminal {
	s.Helper()
	return s.startOnTerminalOf(200, program, args...)
}

func (s *sandbox) startOnTerminalOf(columns uint16, program string, args ...string) terminal {
	s.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	fd := int(master.Fd())
	s.must(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	s.must(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 40, Col: columns}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	s.must(err)
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Stdin, cmd.SysProcAttr = slave, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return terminal{s.launch(cmd, master, slave), master}
}

func (t terminal) press(keys string) {
	t.s.Helper()
	_, err := t.keyboard.WriteString(keys)
	t.s.must(err)
}

func TestColourAndAlignment(t *testing.T) {
	s := newSandbox(t)
	s.copyExample("yandex")
	s = s.in("ansible")
	diff := []string{"--diff", "../hosts.ini"}
	coloured := s.startOnTerminal("tf-inventory", diff...).exits(2)
	s.contains(coloured, "\x1b[32m+ frontend-old added\x1b[0m", "    joins         env_production")
	s.lacks(s.startOnTerminal("tf-inventory", "--list").exits(0), "\x1b")
	s.contains(s.startOnTerminal("tf-inventory", "absent.tfstate").exits(1), "\x1b[31merror:\x1b[0m")

	plain := s.with("NO_COLOR=1").startOnTerminal("tf-inventory", diff...).exits(2)
	s.contains(plain, "    joins         env_production")
	s.lacks(plain, "\x1b")
	s.lacks(s.with("NO_COLOR=1").startOnTerminal("tf-inventory", "absent.tfstate").exits(1), "\x1b")
	s.lacks(s.with("TERM=dumb").startOnTerminal("tf-inventory", diff...).exits(2), "\x1b")
	s.lacks(s.exits(2, "tf-inventory", diff...), "\x1b")
}

func TestEveryModeFitsTheTerminal(t *testing.T) {
	s := newSandbox(t)
	s.copyExample("patroni")
	s = s.in("ansible").with("NO_COLOR=1")
	s.replace("../terraform/terraform.tfstate", `"ru-central1-d", "status": "running"`, `"x", "status": "stopped"`)
	s.write("other.ini", "192.0.2.11 port=1\n")
	modes := map[string]int{
		"--connect=auto": 0, "--explain": 0, "--explain=gate": 0, "--check": 0, "--graph": 0, "--help": 0, "--list": 0,
		"--diff=other.ini": 2, "--diff=absent.ini": 1, "--wait=soon": 1,
	}
	for _, columns := range []uint16{80, 120} {
		for mode, exit := range modes {
			for line := range strings.Lines(s.startOnTerminalOf(columns, "tf-inventory", mode).exits(exit)) {
				if len(strings.TrimRight(line, "\r\n")) > int(columns) && !strings.Contains(line, "ControlPath=") {
					t.Errorf("%s on %d columns: %s", mode, columns, line)
				}
			}
		}
	}
	s.contains(s.startOnTerminal("tf-inventory").exits(0), "192.0.2.11 via gate", "192.0.2.13 via gate (stopped)")
	s.contains(s.startOnTerminal("tf-inventory", "--limit=balancers").exits(0), "All 2 hosts are in balancers private")
	s.contains(s.startOnTerminal("tf-inventory", "--host=gate").exits(0), "{\r\n  \"ansible_host\": \"203.0.113.5\",")
	s.contains(s.run("tf-inventory", "--limit=balancers"), "192.0.2.21\t192.0.2.21\tbalancers private")
}

func TestWaitOnATerminal(t *testing.T) {
	s := newSandbox(t)
	key := s.installSSH()
	gate := testenv.NewSSHD(t, key)
	s.writeMachines("bastion: gate\n"+acceptNewKeys, publicMachine("gate", gate), s.silentMachine("mute"))
	wait := s.startOnTerminal("tf-inventory", "--wait=1h")
	wait.await(": gate (connection refused)")
	wait.await("\x1b[K\rwaiting for 2 of 2") // It is one line, written over.
	gate.Start(t)
	wait.await("\r\x1b[K\x1b[32mready\x1b[0m gate")
	wait.await("\rwaiting for 1 of 2")
	wait.press("\x03")
	s.contains(wait.exits(1), "\r\x1b[Ktf-inventory: \x1b[31merror:\x1b[0m interrupted")
	s.leftNoChild()
}

func TestCompletionInRealShells(t *testing.T) {
	const zshSetup = "autoload -U compinit; compinit -u -D; "
	for name, c := range map[string]struct{ shell, noProfile, setup string }{
		"bash":           {"bash", "--norc", `source <(tf-inventory --completion bash)`},
		"zsh":            {"zsh", "-f", zshSetup + `source <(tf-inventory --completion zsh)`},
		"zsh from fpath": {"zsh", "-f", `tf-inventory --completion zsh >~/_tf-inventory; fpath+=(~); ` + zshSetup},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.install(c.shell)
			s.install("tail", "cut", "grep")
			s.write("production.tfstate", "")
			s.writeMachines("", machine{name: "frontend", private: "127.0.0.1", port: 22})
			shell := s.startOnTerminal(c.shell, c.noProfile, "-i")
			shell.press(c.setup + "\n" + `tf-inventory() { echo "<$*>"; }; echo set$((1))` + "\n")
			shell.await("set1")
			for typed, want := range map[string]string{
				"--gr":          "<--graph>",
				"--ssh fro":     "<--ssh frontend>",
				"--export ss":   "<--export ssh-config>",
				"--connect=pri": "<--connect=private>",
				"--diff prod":   "<--diff production.tfstate>",
				"--state=prod":  "<--state=production.tfstate>",
				"prod":          "<production.tfstate>",
			} {
				shell.press("tf-inventory " + typed + "\t\n")
				shell.await(want)
			}
			shell.press("exit 0\n")
			s.lacks(shell.exits(0), "not found")
		})
	}
}
