package machine

import (
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"tf-inventory/internal/rawjson"
)

func TestKeyIdentity(t *testing.T) {
	identityOf := func(resourceType, attributes string) string {
		return find(t, resource(resourceType+".a", attributes, "id"))[0].KeyIdentity()
	}
	// Each case has a machine, the same one later, and its successor.
	for resourceType, c := range map[string][3]string{
		"aws_instance": {`{"id":"i-1","private_ip":"10.0.0.1"}`, `{"id":"i-1"}`,
			`{"id":"i-2","private_ip":"10.0.0.1"}`},
		"google_compute_instance": {
			`{"id":"p/a","instance_id":"1"}`, `{"id":"p/a","instance_id":"1","labels":{}}`,
			`{"id":"p/a","instance_id":"2"}`,
		},
		"azurerm_linux_virtual_machine": {
			`{"id":"/rg/a","virtual_machine_id":"1"}`, `{"id":"/RG/a","virtual_machine_id":"1"}`,
			`{"id":"/rg/a","virtual_machine_id":"2"}`,
		},
		"aws_lightsail_instance": {`{"id":"a","arn":"1"}`, `{"id":"a","arn":"1"}`, `{"id":"a","arn":"2"}`},
		"proxmox_vm_qemu": {
			`{"id":"pve1/qemu/100","smbios":[{"uuid":"1"}]}`, `{"id":"pve2/qemu/100","smbios":[{"uuid":"1"}]}`,
			`{"id":"pve1/qemu/100","smbios":[{"uuid":"2"}]}`,
		},
		"proxmox_virtual_environment_vm": {
			`{"id":"100","network_device":[{"mac_address":"A"}]}`,
			`{"id":"100","network_device":[{"mac_address":"a"},{"mac_address":"c"}]}`,
			`{"id":"100","network_device":[{"mac_address":"b"}]}`,
		},
		"lxd_instance": {
			`{"name":"a","mac_address":"1"}`, `{"name":"a","mac_address":"1"}`, `{"name":"a","mac_address":"2"}`,
		},
		"libvirt_domain": {`{"id":1,"uuid":"a"}`, `{"id":2,"uuid":"a"}`, `{"id":1,"uuid":"b"}`},
	} {
		first, later := identityOf(resourceType, c[0]), identityOf(resourceType, c[1])
		next := identityOf(resourceType, c[2])
		if first == "" || first != later || first == next {
			t.Errorf("%s: first %q, later %q, its successor %q", resourceType, first, later, next)
		}
	}
	if identityOf("hcloud_server", `{"id":"7"}`) == identityOf("digitalocean_droplet", `{"id":"7"}`) {
		t.Error("two clouds share an identity")
	}
	for _, attributes := range []string{`{"name":"a"}`, `{"id":"10.0.0.1"}`, `{"id":` + unknownJSON + `}`} {
		if got := identityOf("aws_instance", attributes); got != "" {
			t.Errorf("%s: got %q", attributes, got)
		}
	}
}

func newHostKey(t *testing.T) (public, private string) {
	t.Helper()
	_, key, _ := ed25519.GenerateKey(nil)
	signer, err := ssh.NewSignerFromKey(key)
	if err != nil {
		t.Fatal(err)
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))), string(pem.EncodeToMemory(block))
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	w.Close()
	return out.String()
}

func inMIME(headers, body string) string {
	return "Content-Type: multipart/mixed; boundary=\"B\"\nMIME-Version: 1.0\r\n\r\n" +
		"--B\r\nContent-Type: text/x-shellscript\r\n\r\n#!/bin/sh\r\n" +
		"--B\r\n" + headers + "\r\n\r\n" + body + "\r\n--B--\r\n"
}

func TestHostKeysInEachFormOfUserData(t *testing.T) {
	public, private := newHostKey(t)
	entry := "ssh_keys:\n  ed25519_private: " + rawjson.Quote(private) + "\n  ed25519_public: " + public + " root@a\n"
	config := "#cloud-config\n" + entry
	for name, c := range map[string]struct {
		userData string
		hasKey   bool
	}{
		"plain":      {config, true},
		"CRLF":       {strings.ReplaceAll(config, "\n", "\r\n"), true},
		"yamlencode": {"#cloud-config\n\"ssh_keys\":\n  \"ed25519_public\": |\n    " + public + "\n", true},
		"a template": {"## template: jinja\n" + config + "{% if x %}\nruncmd: [\n", true},
		"base64":     {inBase64(config), true},
		"gzip":       {inBase64(gzipped(config)), true},
		"MIME":       {inBase64(gzipped(inMIME("Content-Type: text/cloud-config", entry))), true},
		"an encoded part": {inMIME("Content-Type: text/plain\r\nContent-Transfer-Encoding: base64", inBase64(config)),
			true},

		"no header":           {entry, false},
		"a script":            {inMIME("Content-Type: text/x-shellscript", "#!/bin/sh\n"+entry), false},
		"a hash":              {"da39a3ee5e6b4b0d3255bfef95601890afd80709", false},
		"a user's key":        {"#cloud-config\nssh_authorized_keys: [" + public + "]\n", false},
		"a misplaced private": {"#cloud-config\nssh_keys:\n  ed25519_public: " + rawjson.Quote(private), false},
		"a cut key":           {"#cloud-config\nssh_keys:\n  ed25519_public: " + public[:40], false},
		"a huge file":         {inBase64(gzipped(strings.Repeat("\n", 2*maxUnpackedUserData) + config)), false},
	} {
		var want []string
		if c.hasKey {
			want = []string{public}
		}
		m := find(t, resource("aws_instance.a", `{"user_data":`+rawjson.Quote(c.userData)+`}`, "user_data"))[0]
		if got := m.HostKeys(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestHostKeysInEachPlace(t *testing.T) {
	public, _ := newHostKey(t)
	config := "#cloud-config\nssh_keys: {ed25519_public: " + public + "}"
	fill := strings.NewReplacer("PLAIN", rawjson.Quote(config), "ENCODED", rawjson.Quote(inBase64(config))).Replace
	machines := find(t,
		resource("aws_instance.a", fill(`{"user_data":PLAIN,"user_data_base64":ENCODED}`)),
		resource("azurerm_linux_virtual_machine.a", fill(`{"custom_data":ENCODED}`), "custom_data"),
		resource("cloudscale_server.a", `{"ssh_host_keys":["`+public+`"]}`),
		resource("libvirt_domain.a", `{"cloudinit":"d"}`),
		resource("libvirt_cloudinit_disk.a", fill(`{"id":"d","user_data":PLAIN}`), "user_data"),
		resource("vsphere_virtual_machine.a", fill(`{"extra_config":{"guestinfo.userdata":ENCODED}}`)),
		resource(group, fill(`{"instances":[{}],"instance_template":[{"metadata":{"user-data":PLAIN}}]}`),
			"instance_template"),
	)
	if len(machines) != 6 {
		t.Fatalf("%d machines", len(machines))
	}
	for _, m := range machines {
		if got := m.HostKeys(); !slices.Equal(got, []string{public}) {
			t.Errorf("%s: got %q", m.Resource.Type, got)
		}
	}
}

func FuzzHostKeysInUserData(f *testing.F) {
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	f.Add("#cloud-config\nssh_keys:\n  ed25519_private: x\n  ed25519_public: " + key + " comment\n")
	f.Add("Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/cloud-config\n\nssh_keys: {}\n--b--\n")
	f.Fuzz(func(t *testing.T, userData string) {
		attributes := `{"id":"1","user_data":` + rawjson.Quote(userData) + "}"
		for _, found := range find(t, resource("aws_instance.a", attributes))[0].HostKeys() {
			if publicKey(found) != found {
				t.Errorf("%q is more than a public key", found)
			}
		}
	})
}
