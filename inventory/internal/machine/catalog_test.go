package machine

import (
	"strings"
	"testing"

	"tf-inventory/internal/secret"
)

func rules(pairs ...string) []FactRule {
	var list []FactRule
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, FactRule{Fact: pairs[i], Expr: pairs[i+1], Origin: "test.yml:3"})
	}
	return list
}

func TestOverrides(t *testing.T) {
	for name, c := range map[string]struct {
		override  Override
		resources []string
		want      []facts
	}{
		"a type with only a name and an id": {
			Override{Type: "my_vm"}, []string{resource("my_vm.a", `{"id":7,"name":"a","public_ip":"203.0.113.1"}`)},
			[]facts{{ID: "7", Name: "a"}},
		},
		"a new type": {
			Override{Type: "my_vm",
				Facts: rules("name", "title", "private_ip", "nics[0].ips", "labels", "tags", "status", "power")},
			[]string{resource("my_vm.a",
				`{"title":"a","nics":[{"ips":["2001:db8::1","10.0.0.1"]}],"tags":{"n":1,"x":[]},"power":"ON"}`)},
			[]facts{{Name: "a", PrivateIP: "10.0.0.1", IPv6: "2001:db8::1", Labels: map[string]string{"n": "1"},
				Status: "running"}},
		},
		"a failing expression leaves the fact unknown": {
			Override{Type: "my_vm", Facts: rules("private_ip", "nics[0].ip")},
			[]string{resource("my_vm.a", `{"nics":null}`)}, []facts{{}},
		},
		"an amended address has no join": {
			Override{Type: "aws_instance", Facts: rules("public_ip", "public_dns")},
			[]string{
				resource("aws_instance.a", `{"id":"i-1","public_dns":"a.example.com","private_ip":"10.0.0.1"}`),
				resource("aws_eip.a", `{"instance":"i-1","public_ip":"203.0.113.1"}`),
			},
			[]facts{{ID: "i-1", PublicIP: "a.example.com", PrivateIP: "10.0.0.1",
				OtherNames: []string{"a.example.com"}}},
		},
		"a host name for a guest": {
			Override{Type: "proxmox_vm_qemu", Facts: rules("private_ip", "name ~ '.lan'")},
			[]string{resource("proxmox_vm_qemu.a", `{"name":"a"}`)}, []facts{{Name: "a", PrivateIP: "a.lan"}},
		},
		"an amended user has no fallback": {
			Override{Type: "yandex_compute_instance", Facts: rules("user", "labels.login")},
			[]string{resource("yandex_compute_instance.a", `{"metadata":{"ssh-keys":"ubuntu:ssh-rsa AAAA"}}`)},
			[]facts{{}},
		},
		"amended labels are the user's choice": {
			Override{Type: "vkcs_compute_instance", Facts: rules("labels", "metadata")},
			[]string{resource("vkcs_compute_instance.a", `{"metadata":{"script":"none"}}`)},
			[]facts{{Labels: map[string]string{"script": "none"}}},
		},
		"a dropped type": {Override{Type: "aws_instance", Drop: true}, []string{resource("aws_instance.a", "{}")}, nil},
		"a data source shares the row, but not the amendment": {
			Override{Type: "data.aws_instance", Facts: rules("name", "id")},
			[]string{resource("aws_instance.a", `{"id":"i-1"}`),
				resource("data.aws_instance.b", `{"id":"i-2","private_ip":"10.0.0.2"}`)},
			[]facts{{ID: "i-1"}, {ID: "i-2", Name: "i-2", PrivateIP: "10.0.0.2"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			checkFacts(t, catalog(t, c.override).Find(stateOf(t, c.resources...), secret.Selection{}), c.want...)
		})
	}
}

func TestBadOverrides(t *testing.T) {
	for want, bad := range map[string][]FactRule{
		`test.yml:3: resource_types.my_vm: unknown key "privat_ip"`: rules("privat_ip", "x"),
		"test.yml:3: resource_types.my_vm.name: ":                   rules("name", "a +"),
	} {
		_, err := NewCatalog([]Override{{Type: "my_vm", Facts: bad}})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWhyNot(t *testing.T) {
	c := catalog(t, Override{Type: "hcloud_server", Drop: true})
	for resourceType, want := range map[string]string{
		"hcloud_server":                 "resource_types drops this type",
		"docker_container":              "`docker_container: true`",
		"data.aws_instance":             "`data.aws_instance: true`",
		"data.aws_ami":                  "a data source",
		"aws_autoscaling_group":         "not in the state",
		"yandex_compute_instance_group": "no members",
		"aws_vpc":                       "not a machine type",
	} {
		s := stateOf(t, resource(resourceType+".a", `{"id":"1"}`))
		checkFacts(t, c.Find(s, secret.Selection{}))
		if got := c.WhyNot(&s.Resources[0], &s.Resources[0].Instances[0]); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", resourceType, got, want)
		}
	}
}

func TestCanBePublic(t *testing.T) {
	for resourceType, want := range map[string]bool{
		"aws_instance": true, "cloudstack_instance": true, "linode_instance": true, "libvirt_domain": false,
	} {
		if got := find(t, resource(resourceType+".a", "{}"))[0].CanBePublic(); got != want {
			t.Errorf("%s: got %t", resourceType, got)
		}
	}
}
