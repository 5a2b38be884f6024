package machine

import (
	"encoding/base64"
	"fmt"
	"testing"
)

func TestANetplanFileInUserData(t *testing.T) {
	const netplan = "{network: {version: 2, ethernets: {eth0: {addresses: [10.0.0.21/24]}}}}"
	userData := func(path, content string) string {
		return fmt.Sprintf("#cloud-config\n  write_files:\n  - path: %s\n    content: %q\n  runcmd: [\n", path, content)
	}
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	plain := userData("/etc/netplan/10.yaml", netplan)
	for text, want := range map[string]string{
		plain: "10.0.0.21", encode(plain): "10.0.0.21", userData("/etc/netplan/10.yaml", encode(netplan)): "10.0.0.21",
		userData("/etc/netplan/10.yaml.off", netplan): "", userData("/root/10.yaml", netplan): "",
	} {
		vm := resource("vsphere_virtual_machine.a", fmt.Sprintf(`{"extra_config":{"guestinfo.userdata":%q}}`, text))
		checkFacts(t, find(t, vm), facts{PrivateIP: want})
	}

	disk := resource("libvirt_cloudinit_disk.d", fmt.Sprintf(`{"id":"d","user_data":%q}`, plain))
	first := resource("libvirt_domain.a", `{"cloudinit":"d"}`)
	second := resource("libvirt_domain.b", `{"cloudinit":"d"}`)
	checkFacts(t, find(t, disk, first), facts{PrivateIP: "10.0.0.21"})
	checkFacts(t, find(t, disk, first, second), facts{}, facts{})
}

func TestANetplanFileInEncodedUserData(t *testing.T) {
	for _, document := range []string{
		"\"write_files\":\n- \"content\": |\n    network: {}\n  \"path\": \"/etc/netplan/a.yaml\"\n",
		`{"write_files":[{"content":"network: {}\n","path":"/etc/netplan/a.yaml"}]}`,
	} {
		if got := netplanFiles("#cloud-config\n" + document); len(got) != 1 || got[0] != "network: {}\n" {
			t.Errorf("%s: got %q", document, got)
		}
	}
}
