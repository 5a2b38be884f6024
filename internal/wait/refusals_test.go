package wait

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"
)

// triesWithin returns the seconds at which a login that is always refused is tried.
func triesWithin(t *testing.T, seconds int, isUncounted bool) (tries []int) {
	start := time.Now()
	deadline := start.Add(time.Duration(seconds) * time.Second)
	ctx, cancel := context.WithDeadline(t.Context(), deadline)
	defer cancel()
	var refused refusals
	for now := start; now.Before(deadline); now = refused.add(ctx, now, isUncounted) {
		tries = append(tries, int(now.Sub(start).Seconds()))
	}
	return tries
}

func TestTriesThatFail2banMayCountStayBelowItsLimit(t *testing.T) {
	for seconds, want := range map[int][]int{
		10:   {0, 2, 5, 8},
		60:   {0, 10, 30, 50},
		300:  {0, 15, 100, 290},
		600:  {0, 15, 100, 590},
		1200: {0, 15, 100, 292, 605, 620, 705, 897},
	} {
		if got := triesWithin(t, seconds, false); !slices.Equal(got, want) {
			t.Errorf("%d seconds: the tries are at %v, want %v", seconds, got, want)
		}
	}
}

func TestALateKeyOfAnImagesUserIsNoticedSoon(t *testing.T) {
	for _, seconds := range []int{10, 40, 300, 3600} {
		tries := append(triesWithin(t, seconds, true), seconds)
		for i := 1; i < len(tries); i++ {
			pause := tries[i] - tries[i-1]
			addsUpPenalties := i >= maxCounted && i < len(tries)-1 && pause < 5
			if pause > 15 || addsUpPenalties {
				t.Fatalf("%d seconds: the tries are at %v", seconds, tries)
			}
		}
	}
}

func TestWhichRefusalsFail2banDoesNotCount(t *testing.T) {
	const denied = "@10.0.0.5: Permission denied (publickey)."
	for _, c := range []struct {
		args, stderr string
		want         bool
	}{
		{`-o User="ubuntu"`, "ubuntu" + denied, true},
		{"-l root", "root" + denied, true},
		{"-p 22 -- ec2-user@10.0.0.5", "ec2-user" + denied, true},
		{`-o User="deploy"`, "deploy" + denied, false},
		{"-- 10.0.0.5", "root" + denied, false},
		{`-o User="admin" -J sysadmin@gate`, "sysadmin" + denied, false},
		{`-o User="ubuntu"`, "Received disconnect from 10.0.0.5 port 22:2: Too many authentication failures", false},
	} {
		if got := lacksOnlyKey(describeSSHError("ssh: ", c.stderr), strings.Fields(c.args)); got != c.want {
			t.Errorf("%s, %s: got %v", c.args, c.stderr, got)
		}
	}
}
