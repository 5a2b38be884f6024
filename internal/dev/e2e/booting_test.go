//go:build servers

package e2e

import (
	"fmt"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestWaitFollowsABoot(t *testing.T) {
	bothRoutes(t, func(s *sandbox, key string, write func(*testenv.SSHD, string)) {
		app := testenv.NewSSHD(s, "").Start(s)
		s.cloudInitRuns(app, "echo status: running")
		write(app, pinned)
		s.contains(s.run("tf-inventory", "--wait", "--until=port"), "ready app")

		wait := s.start("tf-inventory", "--wait")
		wait.await("Permission denied (publickey)")
		s.write(app.Dir+"/authorized_keys", key)
		wait.await("app (cloud-init is still running)")
		s.contains(s.run("tf-inventory", "--wait", "--until=login"), "ready app")

		// A reboot kills the shell that runs cloud-init.
		s.cloudInitRuns(app, "kill -KILL $PPID")
		wait.await("app (the connection was lost")
		s.lacks(wait.output(), "ready app")
		s.cloudInitRuns(app, "echo status: done")
		s.contains(wait.exits(0), "ready app")
		s.leftNoChild()
	})
}

func TestWaitOutlastsABastionThatBoots(t *testing.T) {
	s := newSandbox(t)
	key := s.installSSH()
	gate := testenv.NewSSHD(t, "").Start(t)
	// ssh runs this for each login that succeeds.
	s.write(s.home+"/.ssh/config", s.read(s.home+"/.ssh/config")+fmt.Sprintf(
		"Host %s\nPermitLocalCommand yes\nLocalCommand echo login >>%s\n", gate.Address, s.path("logins")))
	s.cloudInitRuns(gate, "echo status: running")
	machines := []machine{publicMachine("gate", gate)}
	for _, name := range []string{"a", "b", "c"} {
		machines = append(machines, privateMachine(name, testenv.NewSSHD(t, key, onlyThroughBastion).Start(t)))
	}
	s.writeMachines("bastion: gate\n"+pinned, machines...)
	wait := s.start("tf-inventory", "--wait")
	wait.await("the bastion: ")
	s.write(gate.Dir+"/authorized_keys", key)
	wait.await("waiting for 1 of 4")
	s.cloudInitRuns(gate, "echo status: done")
	s.contains(wait.exits(0), "Permission denied", "gate (cloud-init is still running)", "ready: 4 hosts")
	equal(s, "the logins to the bastion", s.read("logins"), "login\n")
}
