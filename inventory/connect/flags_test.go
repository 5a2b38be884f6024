package connect

import (
	"strings"
	"testing"
)

func TestParseFlags(t *testing.T) {
	for line, want := range map[string]string{
		"-u ops site.yml":                     "ops ",
		"-uops --key-file=k":                  "ops k",
		"-bu ops --private k":                 "ops k",
		"--user=a --user b --private-key k":   "b k",
		"-a -ux -e -uy -m raw":                " ",
		"-luser --become-user root -- -u ops": " ",
		"-vvv -u":                             " ",
	} {
		flags := parseFlags(strings.Fields(line))
		if got := flags.last("--user") + " " + flags.last("--private-key"); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
