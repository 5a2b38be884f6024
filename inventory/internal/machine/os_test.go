package machine

import (
	"testing"

	"tf-inventory/internal/secret"
)

func TestOSNamedIn(t *testing.T) {
	for want, texts := range map[string][]string{
		"linux": {
			"Linux", "ubuntu64Guest", "other5xLinux64Guest", "centosGuest", "rhel9_64Guest", "l26", "images:debian/12",
			"al2023-ami-2023.6", "projects/windows-team/global/images/rocky-9",
		},
		"windows": {"WINDOWS2022", "windows9Server64Guest", "win11", "w2k8", "Windows_Server-2022-English"},
		"": {
			"", "otherGuest64", "darwin21_64Guest", "FreeBSD 14", "win-win", "fd8rhel9alma", "golden",
			"ubuntu-for-windows-builds", "projects/linux-team/global/images/golden",
		},
	} {
		for _, text := range texts {
			if got := osNamedIn(text); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestTheConfigSetsFQDNAndOS(t *testing.T) {
	c := catalog(t, Override{Type: "aws_instance", Facts: rules("fqdn", "tags.Host", "os", "tags.System")})
	checkFacts(t, c.Find(stateOf(t,
		resource("aws_instance.a", `{"private_dns":"a.ec2.internal","tags":{"Host":"a","System":"Windows"}}`),
		resource("aws_instance.b", `{"ami":"ami-1"}`),
		resource("data.aws_ami.b", `{"id":"ami-1","platform":"windows"}`),
	), secret.Selection{}),
		facts{FQDN: "a", OS: "windows", Labels: map[string]string{"Host": "a", "System": "Windows"}}, facts{})
}
