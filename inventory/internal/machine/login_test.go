package machine

import (
	"fmt"
	"testing"
)

func TestLogin(t *testing.T) {
	const header, key = "#cloud-config\n", "    ssh_authorized_keys: [ssh-rsa AAAA]\n"
	for name, c := range map[string]struct{ text, want string }{
		"key line":                 {"ubuntu:ssh-ed25519 AAAA me@example.com\n", "ubuntu"},
		"first of several":         {"\n  a.b:ecdsa-sha2-nistp256 AAAA\r\nc:ssh-rsa AAAA", "a.b"},
		"bare key first":           {"ssh-rsa AAAA note:x\nc:sk-ssh-ed25519@openssh.com AAAA", "c"},
		"prefix without a key":     {"ubuntu:~/.ssh/id_rsa.pub", ""},
		"option as login":          {"-oX:ssh-rsa AAAA", ""},
		"shell in the login":       {"a$(b)c:ssh-rsa AAAA", ""},
		"first user":               {header + "users:\n  - name: a\n  - name: b\n", "a"},
		"the user with a key":      {header + "users:\n  - default\n  - name: a\n  - name: b\n" + key, "b"},
		"dashed key list":          {header + "users:\n- name: a\n- name: b\n  ssh-authorized-keys: [x]\n", "b"},
		"mixed line ends":          {"#cloud-config\r\nusers:\r\n  - name: a\n    shell: /bin/sh\r\n", "a"},
		"indented":                 {header + "# note\n\n  users:\n  - name: a\n  runcmd: [\n", "a"},
		"indented, of another key": {header + " chpasswd:\n   users:\n   - name: a\n", ""},
		"from yamlencode":          {header + "\"packages\": []\n\"users\":\n- \"name\": \"a\"\n\"z\": 1\n", "a"},
		"from jsonencode":          {header + `{"packages":[],"users":["default",{"name":"a"}]}`, "a"},
		"byte order mark":          {"\ufeff" + header + "users:\n  - name: a\n", "a"},
		"flow style":               {header + "users: [\n  {name: a}\n]\n", "a"},
		"broken elsewhere": {
			"## template: jinja\n" + header + "users:\n  - name: a\n{% if x %}\nruncmd: [\n", "a",
		},
		"only the default":     {header + "users:\n  - name: default\n" + key, ""},
		"unexpanded name":      {header + "users:\n  - name: ${user}\n", ""},
		"users of another key": {header + "chpasswd:\n  users:\n    - name: a\n", ""},
		"users is no list":     {header + "users: a\n", ""},
		"broken users":         {header + "users:\n  - name: [\n", ""},
		"no header":            {"users:\n  - name: a\n    key: ssh-rsa AAAA\n", ""},
		"no users":             {header + "public: ssh-rsa AAAA\n", ""},
		"a key list's name":    {"ssh_authorized_keys: ssh-rsa AAAA\n", ""},
		"script":               {"#!/bin/sh\ncat <<E\nkey: ssh-rsa AAAA\nE\n", ""},
	} {
		var logins loginCache
		for range 2 { // the second answer comes from the cache
			if got := logins.find(c.text); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestTheNameInYandexsSSHKeysIsNoLogin(t *testing.T) {
	for _, c := range []struct{ name, image, want string }{
		{"alice", "", ""}, {"ubuntu", "", "ubuntu"}, {"alice", "ubuntu-2404-lts", "ubuntu"},
		{"ubuntu", "debian-12", "debian"}, {"ubuntu", "almalinux-9", ""}, {"almalinux", "almalinux-9", "almalinux"},
		{"cloud-user", "centos-stream-9", "cloud-user"}, {"ubuntu", "lemp", "ubuntu"},
	} {
		machines := find(t, resource("data.yandex_compute_image.i", `{"id":"fd8","family":"`+c.image+`"}`),
			resource("yandex_compute_instance.a", `{"metadata":{"ssh-keys":"`+c.name+`:ssh-rsa AAAA"},
				"boot_disk":[{"initialize_params":[{"image_id":"fd8"}]}]}`))
		if got := machines[0].User; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestOSLoginIgnoresTheKeysOfTheMetadata(t *testing.T) {
	const attributes = `{"metadata":{"enable-oslogin":%q,"ssh-keys":"ubuntu:ssh-rsa AAAA",
		"user-data":"#cloud-config\nusers: [{name: ops}]"}}`
	for enabled, want := range map[string][]facts{
		"TRUE": {{User: "ops"}, {}}, "false": {{User: "ubuntu"}, {User: "ops"}},
	} {
		text := fmt.Sprintf(attributes, enabled)
		machines := find(t, resource("google_compute_instance.a", text), resource("yandex_compute_instance.a", text))
		checkFacts(t, machines, want...)
	}
}
