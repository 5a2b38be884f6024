package wait

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
)

// listen starts servers on loopback that send a banner, or nothing if it is empty.
func listen(t testing.TB, count int, banner string, hop []string) (targets []*Target) {
	for i := range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				go func() {
					defer conn.Close()
					_, _ = io.WriteString(conn, banner)
					_, _ = io.Copy(io.Discard, conn)
				}()
			}
		}()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		targets = append(targets,
			&Target{Name: fmt.Sprint(i), Address: "127.0.0.1", Port: port, isSSH: true, program: "ssh", hop: hop})
	}
	return targets
}

const banner = "SSH-2.0-Test\r\n"

// bastion starts an sshd with its default limits, and returns the arguments that log in to it.
func bastion(t testing.TB) []string {
	key := filepath.Join(t.TempDir(), "key")
	testenv.NewKey(t, key)
	public, _ := os.ReadFile(key + ".pub")
	server := testenv.NewSSHD(t, string(public)).Start(t)
	return []string{
		"-F", os.DevNull, "-o", "UserKnownHostsFile=" + key + ".known", "-o", "StrictHostKeyChecking=accept-new",
		"-i", key, "-p", fmt.Sprint(server.Port), "--", server.Address,
	}
}

// waitFor ends the wait once the live hosts have answered.
func waitFor(t testing.TB, live, silent []*Target) {
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	answers := 0
	err := Wait(ctx, append(silent, live...), Options{Until: UntilPort, Progress: func(answered *Target) {
		if answered != nil {
			answers++
		}
		if answers == len(live) {
			stop()
		}
	}})
	if err != nil || answers != len(live) {
		t.Fatalf("%d of %d hosts answered: %v, %v", answers, len(live), err, live[0].Problem)
	}
}

func TestSilentHostsDoNotStarveLiveOnes(t *testing.T) {
	for name, hop := range map[string][]string{"direct": nil, "through a bastion": bastion(t)} {
		t.Run(name, func(t *testing.T) { waitFor(t, listen(t, 50, banner, hop), listen(t, 1500, "", hop)) })
	}
}
