package e2e

import (
	"testing"

	"github.com/yandex-cloud/go-genproto/yandex/cloud/compute/v1"

	"tf-inventory/internal/dev/fakeyandex"
	"tf-inventory/internal/dev/testenv"
)

// startCloud has one machine, the first of writeMachines.
func (s *sandbox) startCloud(public string) (cloud *fakeyandex.Server, moveTo func(public string)) {
	cloud = fakeyandex.Start(s)
	s.setenv("YC_ENDPOINT="+cloud.URL, "YC_SERVICE_ACCOUNT_KEY_FILE="+cloud.AuthorizedKey())
	moveTo = func(public string) {
		cloud.Change(func() {
			cloud.Instances = []*compute.Instance{fakeyandex.Instance("id0", "folder", "app", "", public)}
		})
	}
	moveTo(public)
	return cloud, moveTo
}

func TestAMachineThatMovesBehindTheStatesBack(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		key := s.installSSH()
		var before, after *testenv.SSHD
		s.Run("the first contact", func(t *testing.T) {
			before = testenv.NewSSHD(s, key).Start(t)
			s.writeMachines("host_keys: pin\n", publicMachine("app", before))
			s.reachesApp(site{app: before})
		})
		s.hangUp()
		// The machine starts again elsewhere, and a stranger that takes the same login gets its old address.
		stranger := testenv.NewSSHD(s, key)
		after = before.At(stranger.Address).Start(s)
		stranger.Port = before.Port
		stranger = stranger.At(before.Address).Start(s)
		s.startCloud(after.Address)

		s.write("site.yml", "- {hosts: all, gather_facts: false, tasks: [{raw: ': >$HOME/played'}]}")
		s.contains(s.exits(4, "ansible-playbook", "-i", configName, "site.yml"), "HAS CHANGED")
		s.contains(s.exits(2, "tf-inventory", "--wait"), "its host key has changed", "--live")
		s.with("TF_INVENTORY_LIVE=true").run("ansible-playbook", "-i", configName, "site.yml")
		s.read(after.Home + "/played")
		s.install("ls")
		equal(s, "what the stranger got", s.run("ls", stranger.Home), "")
	})
}

func TestStrictKeysOnAFreshRunner(t *testing.T) {
	s := newSandbox(t)
	s.installAnsible()
	app := testenv.NewSSHD(t, s.installSSH()).Start(t)
	cloud, _ := s.startCloud(app.Address)
	s.writeMachines("live: true\nhost_keys: strict\n", publicMachine("app", app))
	export := []string{"--export", "known-hosts", "--output", s.home + "/.ssh/known_hosts"}
	s.contains(s.exits(0, "tf-inventory", export...), "no host key is known for: app")
	s.everyWayGives(false, "before the console has the key")

	console := "password: Hunter2\n-----BEGIN SSH HOST KEY KEYS-----\n" + app.HostKey +
		"-----END SSH HOST KEY KEYS-----\n"
	cloud.Change(func() { cloud.Consoles = map[string]string{"id0": console} })
	s.run("tf-inventory", export...)
	s.lacks(s.read(s.home+"/.ssh/known_hosts"), "Hunter2")
	s.everyWayGives(true, "with the exported key")
}

func TestWaitAsksAgainForAnAddress(t *testing.T) {
	s := newSandbox(t)
	app := testenv.NewSSHD(t, s.installSSH()).Start(t)
	_, moveTo := s.startCloud("")
	s.writeMachines("live: true\n", machine{name: "app", port: app.Port})
	wait := s.start("tf-inventory", "--wait")
	wait.await("no final address yet for app")
	moveTo(app.Address)
	s.contains(wait.exits(0), "ready app")
}
