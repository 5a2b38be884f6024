package sshargs

import (
	"fmt"
	"slices"
	"testing"
)

func TestCutHop(t *testing.T) {
	for args, want := range map[string]string{
		`-o ProxyCommand="ssh -W %h:%p -q ops@gate"`:                   "ops gate   [] []",
		`-C -o 'ProxyCommand ssh ops@gate -p2200 -i ~/k -W [%h]:%p'`:   "ops gate 2200 ~/k [] [-C]",
		`-oproxycommand="/usr/bin/ssh -l ops gate nc %h %p"`:           "ops gate   [] []",
		`-o ProxyCommand="ssh -qW %h:%p -o BatchMode=yes gate" -o A=b`: " gate   [-o BatchMode=yes] [-o A=b]",
		`-J ops@[2001:db8::1]:2200`:                                    "ops 2001:db8::1 2200  [] []",
		`-o ProxyJump=a@b@gate`:                                        "a@b gate   [] []",
		`-J one,two`:                                                   "none",
		`-o ProxyJump=none`:                                            "none",
		`-o ProxyJump={{ gate }}`:                                      "none",
		`-o ProxyCommand="ssh -W %h:%p $GATE"`:                         "none",
		`-o ProxyCommand="ssh -W other:22 gate"`:                       "none",
		`-o ProxyCommand="gcloud compute start-iap-tunnel %h %p"`:      "none",
		`-o ProxyCommand="ssh -W %h:%p`:                                "none",
	} {
		got := "none"
		if hop, rest := CutHop(args); hop != nil {
			got = fmt.Sprintf(
				"%s %s %s %s %v %v",
				hop.User,
				hop.Host,
				hop.Port,
				hop.KeyFile,
				Words(hop.Options),
				Words(rest),
			)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`-qp22 -o ProxyCommand="ssh -W %h:%p a@b" -J c`)
	f.Fuzz(func(t *testing.T, args string) {
		_, options := CutHop(args)
		if slices.ContainsFunc(options, func(o Option) bool { return o.Flag == '-' || o.Flag > '~' }) {
			t.Skip("ssh has no such flag")
		}
		if again, _ := Parse(Words(options)); !slices.Equal(again, options) {
			t.Errorf("%v became %v", options, again)
		}
	})
}
