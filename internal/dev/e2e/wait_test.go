package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
)

func TestWaitForLateServers(t *testing.T) {
	configs := map[string]string{"direct": "", "through the bastion": "bastion: gate\n" + acceptNewKeys}
	for name, config := range configs {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			key := s.installSSH()
			servers := site{testenv.NewSSHD(t, key), testenv.NewSSHD(t, key)}
			s.writeSite(servers, config)
			wait := s.start("tf-inventory", "--wait")
			wait.await("waiting for 2 of 2")
			servers.bastion.Start(t)
			wait.await("ready gate")
			s.lacks(wait.output(), "ready app")
			servers.app.Start(t)
			output := wait.exits(0)
			s.contains(output, "ready app", "ready: 2 hosts\n")
			s.lacks(output, "\x1b", "\r")
			s.leftNoChild()
		})
	}
}

func TestWaitSaysWhoDidNotAnswer(t *testing.T) {
	for name, c := range map[string]struct{ config, refused, silent string }{
		"direct": {"", "connection refused", "timed out: the port is open, but no SSH server answers"},
		"through the bastion": {
			"bastion: gate\n" + acceptNewKeys, "connection refused, behind the bastion",
			"timed out: the port is open, but no SSH server answers",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			key := s.installSSH()
			closed, mute := privateMachine("closed", testenv.NewSSHD(t, key)), s.silentMachine("mute")
			stopped := closed
			stopped.name, stopped.status = "asleep", "stopped"
			gate := publicMachine("gate", testenv.NewSSHD(t, key).Start(t))
			s.writeMachines(c.config, gate, closed, mute, stopped, machine{name: "nowhere", port: 22})

			output := s.exits(2, "tf-inventory", "--wait=5s", "--until=port")
			s.contains(output, "skipped asleep: it is stopped\n", "ready gate", "no answer from 3 of 4 hosts",
				fmt.Sprintf("closed\t%s:%d\t%s\n", closed.private, closed.port, c.refused),
				fmt.Sprintf("mute\t%s:%d\t%s\n", mute.private, mute.port, c.silent), "nowhere\t-\tno address\n")
			s.leftNoChild()
			limited := s.exits(0, "tf-inventory", "--wait", "--limit", "gate,status_stopped")
			s.contains(limited, "skipped asleep", "ready: 1 host\n")
			s.contains(s.exits(2, "tf-inventory", "--wait", "--limit", "all:!closed:!mute"),
				"not ready: 1 of 2 hosts")
		})
	}
}

func TestWaitSaysThatTheBastionRefusesTheKey(t *testing.T) {
	s := newSandbox(t)
	s.writeSite(s.twoHops("a key that the config does not name"), "bastion: gate\n"+acceptNewKeys)
	s.contains(s.exits(2, "tf-inventory", "--wait=8s", "--limit", "app"), "the bastion: ", "Permission denied")
}

// children returns the ids that the sandbox's ssh and other stand-ins have noted.
func (s *sandbox) children() []string {
	noted, _ := os.ReadFile(s.home + "/pids")
	return strings.Fields(string(noted))
}

// leftNoChild gives the system some time to clear away a ProxyCommand, for which no ssh waits.
func (s *sandbox) leftNoChild() {
	s.Helper()
	deadline := time.Now().Add(10 * time.Second)
	for _, text := range s.children() {
		pid, err := strconv.Atoi(text)
		s.must(err)
		for syscall.Kill(pid, 0) == nil && time.Now().Before(deadline) {
			time.Sleep(20 * time.Millisecond)
		}
		if syscall.Kill(pid, 0) == nil {
			s.Errorf("process %d is still there", pid)
		}
	}
}

// interrupt signals the program alone, so that its children end only if it ends them.
// What it was busy with would take an hour, far longer than the test waits.
func (p *process) interrupt() {
	p.s.Helper()
	p.s.must(p.cmd.Process.Signal(os.Interrupt))
	p.s.contains(p.exits(1), "tf-inventory: error: interrupted\n")
	p.s.leftNoChild()
}

func TestInterruptWhileWaiting(t *testing.T) {
	s := newSandbox(t)
	gate := testenv.NewSSHD(t, s.installSSH()).Start(t)
	s.writeMachines("bastion: gate\n"+acceptNewKeys, publicMachine("gate", gate), s.silentMachine("mute"))
	wait := s.start("tf-inventory", "--wait=1h")
	wait.until("ssh runs", func() bool { return len(s.children()) > 0 })
	wait.interrupt()
}

func TestInterruptWhileReading(t *testing.T) {
	t.Run("from a server", func(t *testing.T) {
		s := newSandbox(t)
		var asked atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			asked.Store(true)
			<-r.Context().Done()
		}))
		t.Cleanup(server.Close)
		read := s.start("tf-inventory", server.URL, "--list", "--timeout=1h")
		read.until("it asks the server", asked.Load)
		read.interrupt()
	})
	t.Run("from state pull", func(t *testing.T) {
		s := newSandbox(t)
		s.install("sleep")
		s.write(s.bin+"/terraform", "#!/bin/sh\necho $$ >>\"$HOME/pids\"\nexec sleep 3600\n")
		s.write(".terraform/terraform.tfstate", `{"version": 3, "backend": {"type": "made_up", "config": {}}}`)
		read := s.start("tf-inventory", "--list", "--timeout=1h")
		read.until("it runs terraform", func() bool { return len(s.children()) > 0 })
		read.interrupt()
	})
}
